/* The attributes other than shaders and transforms. */
#include "scene/state.h"

#include <string.h>

/* Without a Detail request, the finest model is chosen. */
static const float most_detail = 1e30F;

static void tell_shaders(Scene *scene, const char *name, float value)
{
    const NamedValue *old = settings_find(scene->state.look->settings, name);
    if (old && old->floats[0] == value)
        return;
    Look *look = look_edit(scene);
    look->settings = settings_add_floats(look->settings, name, &value, 1, scene_scope(scene)->arena);
}

static void set_shading_rate(Scene *scene, float rate)
{
    float override = scene->given.overrides.shading_rate;
    scene->state.attributes.shading_rate = override > 0 ? override : rate;
    tell_shaders(scene, "ShadingRate", scene->state.attributes.shading_rate);
}

void attributes_init(Scene *scene)
{
    Basis bezier = {.step = 3};
    basis_matrix_named("bezier", &bezier.matrix);
    Position camera = {.transform.matrix = matrix_identity()};
    scene->state = (GraphicsState){.position = camera,
                                   .origin = scope_copy(scene, &camera, sizeof camera),
                                   .attributes = {.color = {1, 1, 1},
                                                  .opacity = {1, 1, 1},
                                                  .texture_corners = {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
                                                  .two_sided = true,
                                                  .presence_high = 1},
                                   .look = ARENA_NEW(scene_scope(scene)->arena, Look, 1),
                                   .bases = scope_copy(scene, (Basis[]){bezier, bezier}, sizeof(Basis[2])),
                                   .detail = most_detail,
                                   .detail_range = {0, 0, INFINITY, INFINITY}};
    scene->default_bases = scene->state.bases;
    set_shading_rate(scene, 1);
    tell_shaders(scene, "Sides", 2);
    tell_shaders(scene, "Matte", 0);
}

static void read_color(Scene *scene, const Keys *keys, float rgb[3])
{
    if (!keys_check_alike(keys, scene->diagnostics))
        return;
    const Request *request = keys_at(keys, scene->options.camera.shutter[0], scene->scratch);
    const Argument *color = &request->arguments[0];
    const Argument *to_rgb = scene->options.color_samples ? &scene->options.color_samples->arguments[0] : NULL;
    int expected = to_rgb ? to_rgb->count / 3 : 3;
    if (color->count != expected) {
        scene_error(scene, color->where, "%s takes %d numbers, not %d", request_name(request), expected, color->count);
        return;
    }
    for (int channel = 0; channel < 3; channel++) {
        rgb[channel] = to_rgb ? 0 : color->floats[channel];
        for (int i = 0; to_rgb && i < expected; i++)
            rgb[channel] += color->floats[i] * to_rgb->floats[3 * i + channel];
    }
}

static void apply_shading_rate(Scene *scene, const Request *request)
{
    float rate = request_float(request, 0);
    if (rate >= FINEST_SHADING_RATE && rate <= COARSEST_SHADING_RATE)
        set_shading_rate(scene, rate);
    else
        scene_error(scene, request->where, "ShadingRate must be from %g to %.0f, not %g", FINEST_SHADING_RATE,
                    COARSEST_SHADING_RATE, rate);
}

static void set_sides(Scene *scene, const Request *request)
{
    int sides = request_int(request, 0);
    if (sides != 1 && sides != 2) {
        scene_error(scene, request->where, "Sides must be 1 or 2, not %d", sides);
        return;
    }
    scene->state.attributes.two_sided = sides == 2;
    tell_shaders(scene, "Sides", (float)sides);
}

/* Orientation is kept relative to object space, so that a later mirror leaves a surface's outside outside. */
static void set_orientation(Scene *scene, const Request *request)
{
    enum { OUTSIDE, INSIDE, LEFT_HANDED, RIGHT_HANDED };
    int orientation = scene_choose(scene, request, 0, WORDS("outside", "inside", "lh", "rh"));
    Matrix to_camera = spaces_at_shutter_open(scene, &scene->state.position.transform);
    int natural = matrix_determinant3(&to_camera) < 0 ? RIGHT_HANDED : LEFT_HANDED;
    scene->state.reversed = orientation != OUTSIDE && orientation != natural;
}

static bool read_basis(Scene *scene, const Request *request, int index, Basis *basis)
{
    const Argument *matrix = &request->arguments[index];
    basis->step = request_int(request, index + 1);
    if (basis->step < 1 || basis->step > 4) {
        scene_error(scene, matrix[1].where, "a basis steps by 1 to 4 control points, not %d", basis->step);
        return false;
    }
    if (!matrix->strings) {
        memcpy(basis->matrix.m, matrix->floats, sizeof basis->matrix.m);
        return true;
    }
    return basis_matrix_named(matrix->strings[0], &basis->matrix) ||
           scene_choose(scene, request, index, WORDS("bezier", "b-spline", "catmull-rom", "hermite", "power")) >= 0;
}

static void set_bases(Scene *scene, const Request *request)
{
    Basis bases[2];
    if (read_basis(scene, request, 0, &bases[0]) && read_basis(scene, request, 2, &bases[1]))
        scene->state.bases = scope_copy(scene, bases, sizeof bases);
}

Box box_from_bound(const float bound[6])
{
    Vec3 low = {bound[0], bound[2], bound[4]}, high = {bound[1], bound[3], bound[5]};
    return box_include((Box){low, low}, high);
}

float attributes_detail_of(Scene *scene, const float bound[6])
{
    if (!scene->world)
        return most_detail;
    Matrix to_camera = spaces_at_shutter_open(scene, &scene->state.position.transform);
    float area = camera_detail(&scene->world->frame->camera, box_from_bound(bound), &to_camera);
    return float_min(area * scene->options.relative_detail, most_detail);
}

/* A model that is fading in takes the samples that the one fading out has left. */
static void update_presence(GraphicsState *state)
{
    const float *range = state->detail_range;
    float detail = state->detail, low = 0, high = 1;
    if (detail < range[0] || (detail >= range[3] && range[3] < most_detail))
        high = 0;
    else if (detail < range[1])
        low = (range[1] - detail) / (range[1] - range[0]);
    else if (detail > range[2] && range[3] < most_detail)
        high = (range[3] - detail) / (range[3] - range[2]);
    state->attributes.presence_low = low;
    state->attributes.presence_high = high;
}

static void set_detail_range(Scene *scene, const Request *request)
{
    const float *range = request->numbers;
    if (range[0] > range[1] || range[1] > range[2] || range[2] > range[3]) {
        scene_error(scene, request->where, "the four numbers of DetailRange must be in rising order");
        return;
    }
    memcpy(scene->state.detail_range, range, sizeof scene->state.detail_range);
    update_presence(&scene->state);
}

/* Returns false if the renderer has no use for it. Displacement bounds are worked out from the shaders. */
static bool use_attribute(Scene *scene, const char *group, const NamedValue *value, Location where)
{
    bool is_string = value->type == VALUE_STRING;
    if (value->count && is_string && g_str_equal(group, "trimcurve") && g_str_equal(value->name, "sense")) {
        int sense = word_choose(value->strings[0], WORDS("inside", "outside"), "trim sense", scene->diagnostics, where);
        scene->state.keep_outside_trim = sense == 1;
        return true;
    }
    if (value->count && !is_string && g_str_equal(group, "visibility") && g_str_equal(value->name, "camera")) {
        scene->state.hidden = value->floats[0] == 0;
        return true;
    }
    return g_strv_contains(WORDS("user", "identifier", "displacementbound", "bound"), group);
}

static void set_attribute(Scene *scene, const Request *request)
{
    const char *group = request_string(request, 0);
    Look *look = look_edit(scene);
    for (int i = 0; i < request->parameter_count; i++) {
        const NamedValue *value = &request->parameters[i];
        look->settings = settings_add(look->settings, group, value, scene_scope(scene)->arena);
        if (!use_attribute(scene, group, value, request->sources[i].where))
            scene_warning(scene, request->where, "Attribute \"%s\" \"%s\" is for another renderer, and is ignored",
                          group, value->name);
    }
    if (g_str_equal(group, "user"))
        scope_note_strings(scene, request);
}

bool attributes_apply(Scene *scene, const Keys *keys)
{
    const Request *request = keys->requests[0];
    GraphicsState *state = &scene->state;
    switch (request->kind) {
    case RIB_COLOR: read_color(scene, keys, state->attributes.color); break;
    case RIB_OPACITY: read_color(scene, keys, state->attributes.opacity); break;
    case RIB_SHADING_RATE: apply_shading_rate(scene, request); break;
    case RIB_SIDES: set_sides(scene, request); break;
    case RIB_ORIENTATION: set_orientation(scene, request); break;
    case RIB_REVERSE_ORIENTATION: state->reversed = !state->reversed; break;
    case RIB_BASIS: set_bases(scene, request); break;
    case RIB_TRIM_CURVE: state->trim = scope_keep(scene, request); break;
    case RIB_DETAIL_RANGE: set_detail_range(scene, request); break;
    case RIB_ATTRIBUTE: set_attribute(scene, request); break;
    case RIB_TEXTURE_COORDINATES:
        memcpy(state->attributes.texture_corners, request->numbers, sizeof state->attributes.texture_corners);
        break;
    case RIB_SHADING_INTERPOLATION:
        state->attributes.smooth_shading = scene_choose(scene, request, 0, WORDS("constant", "smooth")) == 1;
        break;
    case RIB_MATTE:
        state->attributes.matte = request_int(request, 0) != 0;
        tell_shaders(scene, "Matte", state->attributes.matte);
        break;
    case RIB_DETAIL:
        state->detail = attributes_detail_of(scene, request->numbers);
        update_presence(state);
        break;
    default: return false;
    }
    return true;
}
