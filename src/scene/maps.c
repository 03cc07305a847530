#include "scene/maps.h"

#include "base/search_path.h"
#include "base/snapshot.h"
#include "base/words.h"
#include "scene/filters.h"
#include "scene/limits.h"

static bool read_wrap(const Request *request, int index, WrapMode *mode, Diagnostics *diagnostics)
{
    const char *name = request_string(request, index);
    *mode = wrap_mode_from_name(name);
    return word_choose(name, WORDS("periodic", "clamp", "black"), "wrap mode", diagnostics,
                       request->arguments[index].where) >= 0;
}

/* The filter and its widths are the last three arguments. */
static bool read_filter(const Request *request, MakeOptions *options, Diagnostics *diagnostics)
{
    int index = request->argument_count - 3;
    options->filter = filter_named(request_string(request, index), diagnostics, request->arguments[index].where);
    for (int axis = 0; axis < 2; axis++) {
        float width = options->filter_width[axis] = request_float(request, index + 1 + axis);
        if (width < 0 || width > WIDEST_FILTER) {
            report_error(diagnostics, request->arguments[index + 1 + axis].where,
                         "a filter's width must be from 0 to %d, not %g", WIDEST_FILTER, width);
            return false;
        }
    }
    return options->filter;
}

bool map_recipe_read(const Request *request, MapRecipe *recipe, Diagnostics *diagnostics)
{
    int picture_count = request->kind == RIB_MAKE_CUBE_FACE_ENVIRONMENT ? 6 : 1;
    *recipe = (MapRecipe){.map = path_for_writing(request_string(request, picture_count)), .where = request->where};
    for (int i = 0; i < picture_count; i++)
        recipe->pictures[i] = request_string(request, i);

    switch (request->kind) {
    case RIB_MAKE_SHADOW: recipe->kind = MAP_SHADOW; return true;
    case RIB_MAKE_LAT_LONG_ENVIRONMENT: recipe->kind = MAP_LATLONG; break;
    case RIB_MAKE_CUBE_FACE_ENVIRONMENT:
        recipe->kind = MAP_CUBE;
        recipe->degrees = request_float(request, 7);
        break;
    default:
        if (!read_wrap(request, 2, &recipe->options.wrap[0], diagnostics) ||
            !read_wrap(request, 3, &recipe->options.wrap[1], diagnostics))
            return false;
    }
    return read_filter(request, &recipe->options, diagnostics);
}

bool map_recipe_equal(const MapRecipe *a, const MapRecipe *b)
{
    for (int axis = 0; axis < 2; axis++)
        if (a->options.wrap[axis] != b->options.wrap[axis] ||
            a->options.filter_width[axis] != b->options.filter_width[axis])
            return false;
    return a->kind == b->kind && a->map == b->map && a->degrees == b->degrees &&
           a->options.filter == b->options.filter && g_strv_equal(a->pictures, b->pictures);
}

static bool make(const MapRecipe *recipe, const char *const *pictures, const MakeOptions *options, GError **error)
{
    const char *map = snapshot_pass_path(recipe->map);
    switch (recipe->kind) {
    case MAP_SHADOW: return make_shadow(pictures[0], map, options, error);
    case MAP_LATLONG: return make_latlong_environment(pictures[0], map, options, error);
    case MAP_CUBE: return make_cube_environment(pictures, map, recipe->degrees, options, error);
    default: return make_texture(pictures[0], map, options, error);
    }
}

bool map_recipe_run(const MapRecipe *recipe, const char *const *folders, int threads, Diagnostics *diagnostics)
{
    const char *pictures[G_N_ELEMENTS(recipe->pictures)] = {0};
    for (int i = 0; recipe->pictures[i]; i++) {
        pictures[i] = search_path_find(folders, recipe->pictures[i]);
        if (!pictures[i]) {
            report_error(diagnostics, recipe->where, "cannot find the picture \"%s\"", recipe->pictures[i]);
            return false;
        }
        pictures[i] = snapshot_path(pictures[i]);
    }
    MakeOptions options = recipe->options;
    options.threads = threads;
    g_autoptr(GError) error = NULL;
    if (make(recipe, pictures, &options, &error))
        return true;
    report_error(diagnostics, recipe->where, "%s", error->message);
    return false;
}
