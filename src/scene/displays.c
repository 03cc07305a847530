/* From Display, DisplayChannel and Quantize requests to the files of a frame. */
#include "base/path.h"
#include "scene/state.h"

#include <string.h>

static const RequestList *list_prepend(Scene *scene, const RequestList *list, const Request *request)
{
    return scope_copy(scene, &(RequestList){scope_keep(scene, request), list}, sizeof *list);
}

static int list_length(const RequestList *list)
{
    int length = 0;
    for (; list; list = list->older)
        length++;
    return length;
}

static bool check_parameters(Scene *scene, const Request *request)
{
    const float *range = request_find_numbers(request, "quantize", 4),
                *exposure = request_find_numbers(request, "exposure", 2);
    const char *need = NULL;
    if (request_find(request, "quantize") && !(range && range[2] <= range[3]))
        need = "\"quantize\" takes zero, one, min and max, with min at most max";
    if (request_find(request, "exposure") && !(exposure && exposure[0] >= 0 && exposure[1] > 0))
        need = "\"exposure\" takes a gain that is not negative, and a gamma above 0";
    if (need)
        scene_error(scene, request->where, "%s", need);
    return !need;
}

static bool opens_window(const Request *request)
{
    return request && g_strv_contains(WORDS("framebuffer", "it", "zframebuffer", "idisplay", "x11", "windows", "piqsl"),
                                      request_string(request, 1));
}

static void add_display(Scene *scene, const Request *request)
{
    const char *driver = request_string(request, 1);
    const RequestList *others = request_string(request, 0)[0] == '+' ? scene->options.displays : NULL;
    if (!opens_window(request) &&
        !g_strv_contains(
            WORDS("file", "tiff", "tif", "zfile", "shadow", "png", "jpeg", "jpg", "exr", "openexr", "texture"), driver))
        scene_warning(scene, request->arguments[1].where, "there is no \"%s\" display driver; using \"file\"", driver);
    if (list_length(others) == MOST_DISPLAYS)
        scene_error(scene, request->where, "a frame may have only %d displays", MOST_DISPLAYS);
    else if (check_parameters(scene, request))
        scene->options.displays = list_prepend(scene, others, request);
}

static void add_quantizer(Scene *scene, const Request *request)
{
    const float *numbers = request->numbers;
    if (numbers[0] < 0 || (numbers[0] > 0 && numbers[1] >= numbers[2]) || numbers[3] < 0)
        scene_error(scene, request->where,
                    "Quantize takes one, min, max and dither, with min below max, and one and dither not negative");
    else
        scene->options.quantizers = list_prepend(scene, scene->options.quantizers, request);
}

bool displays_apply(Scene *scene, const Request *request)
{
    switch (request->kind) {
    case RIB_DISPLAY: add_display(scene, request); break;
    case RIB_QUANTIZE: add_quantizer(scene, request); break;
    case RIB_DISPLAY_CHANNEL:
        if (check_parameters(scene, request))
            scene->options.channels = list_prepend(scene, scene->options.channels, request);
        break;
    default: return false;
    }
    return true;
}

/* Files */

static DisplayFormat choose_format(const char *path, const char *driver)
{
    if (g_str_equal(driver, "zfile"))
        return DISPLAY_DEPTH;
    if (g_str_equal(driver, "shadow"))
        return DISPLAY_SHADOW;
    return (DisplayFormat)image_format_for_path(path, image_format_named(driver, FORMAT_TIFF));
}

/* scenes/sea.rib.gz gives sea.tif. */
static const char *default_path(const Scene *scene)
{
    const char *name = "-";
    for (const char *const *file = scene->given.files; file && *file; file++)
        name = path_scene_stem(*file);
    return intern_and_free(g_strconcat(g_str_equal(name, "-") ? "ribtide" : name, ".tif", NULL));
}

static Display describe(const Scene *scene, const Request *request)
{
    const Frame *frame = scene->world->frame;
    if (!request)
        return (Display){.path = default_path(scene), .where = frame->where};
    const char *name = request_string(request, 0);
    name += name[0] == '+';
    const char *path = *name ? path_for_writing(name) : default_path(scene);
    if (strstr(path, "##"))
        path = intern_and_free(path_numbered(path, frame->number));
    return (Display){.path = path,
                     .format = choose_format(path, request_string(request, 1)),
                     .wants_window = opens_window(request),
                     .where = request->where};
}

const char *display_mode(const Display *display, const Request *request)
{
    if (display_is_depth_file(display))
        return "z";
    return request ? request_string(request, 2) : "rgba";
}

/* Scenes often send one name to both a file and a window. The file's request says what is written. */
static void add_or_merge(Scene *scene, Display *displays, const Request *request)
{
    World *world = scene->world;
    Display display = describe(scene, request);
    int index = 0;
    while (index < world->frame->display_count && path_absolute(displays[index].path) != path_absolute(display.path))
        index++;
    if (index == world->frame->display_count) {
        world->frame->display_count++;
    } else if (display.wants_window) {
        displays[index].wants_window = true;
        return;
    } else if (opens_window(world->display_requests[index])) {
        display.wants_window = true;
    } else {
        scene_error(scene, display.where, "two displays write \"%s\"", display.path);
    }
    displays[index] = display;
    world->display_requests[index] = request;
}

static void warn_of_foreign_format(Scene *scene, const Display *display)
{
    const char *dot = strrchr(display->path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    if (g_strv_contains(WORDS("avi", "bmp", "dpx", "gif", "hdr", "mp4", "mpg", "ppm", "psd", "tga", "webp"), extension))
        scene_warning(scene, display->where,
                      "a display cannot be .%s, so the file is not in that format; use .tif, .png, .jpg or .exr",
                      extension);
}

static void override_output(Scene *scene, Display *first)
{
    const Overrides *overrides = &scene->given.overrides;
    first->path = intern_and_free(path_numbered(overrides->output, scene->world->frame->number));
    if (!display_is_depth_file(first))
        first->format = choose_format(first->path, "file");
    first->wants_window = false;
    if (overrides->output_alone)
        scene->world->frame->display_count = 1;
}

/* Settles the files, which the listener needs at WorldBegin. Their channels can wait for the shaders. */
void displays_describe(Scene *scene, bool as_picture)
{
    World *world = scene->world;
    Frame *frame = world->frame;
    const Request *requests[MOST_DISPLAYS] = {0};
    int count = MAX(1, list_length(scene->options.displays)), unfilled = count;
    for (const RequestList *list = scene->options.displays; list; list = list->older)
        requests[--unfilled] = list->request;

    frame->displays = world->displays = ARENA_NEW(frame->arena, Display, count);
    frame->display_count = 0;
    for (int i = 0; i < count; i++)
        add_or_merge(scene, world->displays, requests[i]);
    if (as_picture && scene->given.overrides.output)
        override_output(scene, world->displays);

    const char **writes = ARENA_NEW(scene_scope(scene)->arena, const char *, count + 1);
    world->step.writes = writes;
    world->step.depth_only = true;
    for (int i = 0; i < frame->display_count; i++) {
        warn_of_foreign_format(scene, &frame->displays[i]);
        writes[i] = path_absolute(frame->displays[i].path);
        world->step.depth_only &= g_str_equal(display_mode(&frame->displays[i], world->display_requests[i]), "z");
    }
}
