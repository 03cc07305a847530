/* From Display, DisplayChannel and Quantize requests to the files of a frame. */
#include "base/path.h"
#include "scene/state.h"

#include <string.h>

static const Quantization eight_bits = {.one = 255, .max = 255, .dither = 0.5F};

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

/* The parameter's numbers, or NULL if it is absent or has not that many. */
static const float *find_numbers(const Request *request, const char *name, int count)
{
    const NamedValue *value = request ? request_find(request, name) : NULL;
    return value && value->type != VALUE_STRING && value->count == count ? value->floats : NULL;
}

static bool check_parameters(Scene *scene, const Request *request)
{
    const float *range = find_numbers(request, "quantize", 4), *exposure = find_numbers(request, "exposure", 2);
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

static const char *mode_of(const Display *display, const Request *request)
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
        world->step.depth_only &= g_str_equal(mode_of(&frame->displays[i], world->display_requests[i]), "z");
    }
}

/* Channels */

typedef struct ChannelList {
    Scene *scene;
    GArray *channels;          /* of DisplayChannel, for one display */
    GArray *extras;            /* of ExtraChannel, for the whole frame */
    const Request *definition; /* the DisplayChannel request of the first that has one */
} ChannelList;

static const char *last_word(const char *text)
{
    const char *space = strrchr(text, ' ');
    return space ? space + 1 : text;
}

static const Request *find_named(const RequestList *list, const char *name)
{
    for (; list; list = list->older)
        if (g_str_equal(last_word(request_string(list->request, 0)), name))
            return list->request;
    return NULL;
}

static int width_in_shaders(Scene *scene, const char *name)
{
    int width = 0;
    for (int i = 0; i < scene->scope_count; i++) {
        GHashTableIter iterator;
        g_hash_table_iter_init(&iterator, scene->scopes[i].shaders);
        for (void *shader = NULL; g_hash_table_iter_next(&iterator, &shader, NULL);) {
            const ShaderParameter *parameter = shader_find_parameter(shader, name);
            if (parameter && parameter->output && parameter->type != VALUE_STRING)
                width = MAX(width, value_type_width(parameter->type) * parameter->array_length);
        }
    }
    return width;
}

/* The width is 0 if nothing says what the variable is. */
static ExtraChannel resolve_variable(Scene *scene, const char *spelling)
{
    ExtraChannel extra = {.name = intern(last_word(spelling))};
    NamedValue declared;
    if (g_strv_contains(WORDS("P", "N", "Ng", "I", "E", "Cs", "Os", "Oi", "dPdu", "dPdv", "dPdtime"), extra.name))
        extra.width = 3;
    else if (g_strv_contains(WORDS("u", "v", "s", "t", "du", "dv"), extra.name))
        extra.width = 1;
    else
        extra.width = width_in_shaders(scene, extra.name);
    if (!extra.width && rib_reader_resolve(scene->reader, spelling, &declared) && declared.type != VALUE_STRING)
        extra = (ExtraChannel){declared.name, named_value_width(&declared)};
    return extra;
}

static int first_plane(GArray *extras, ExtraChannel wanted)
{
    int plane = CHANNEL_FIRST_EXTRA;
    for (guint i = 0; i < extras->len; i++) {
        const ExtraChannel *extra = &g_array_index(extras, ExtraChannel, i);
        if (extra->name == wanted.name && extra->width == wanted.width)
            return plane;
        plane += extra->width;
    }
    g_array_append_val(extras, wanted);
    return plane;
}

static bool add_variable(ChannelList *list, const char *spelling)
{
    const Request *definition = find_named(list->scene->options.channels, spelling);
    ExtraChannel extra = resolve_variable(list->scene, definition ? request_string(definition, 0) : spelling);
    if (extra.width < 1 || extra.width > MOST_CHANNELS)
        return false;
    if (!list->definition)
        list->definition = definition;
    int plane = first_plane(list->extras, extra);
    for (int i = 0; i < extra.width; i++) {
        g_autofree char *name = extra.width == 1   ? g_strdup(extra.name)
                                : extra.width == 3 ? g_strdup_printf("%s.%c", extra.name, "xyz"[i])
                                                   : g_strdup_printf("%s.%d", extra.name, i);
        DisplayChannel channel = {.source = plane + i, .name = intern(name)};
        g_array_append_val(list->channels, channel);
    }
    return true;
}

static bool add_channels(ChannelList *list, const char *word)
{
    static const char letters[] = "rgbaz";
    static const char *const names[] = {"R", "G", "B", "A", "Z"};
    if (g_str_equal(last_word(word), "Ci"))
        word = "rgb";
    if (!g_strv_contains(WORDS("rgb", "rgba", "rgbz", "rgbaz", "a", "az", "z"), last_word(word)))
        return add_variable(list, word);
    for (const char *letter = last_word(word); *letter; letter++) {
        int source = (int)(strchr(letters, *letter) - letters);
        DisplayChannel channel = {.source = source, .name = names[source], .exposed = source < CHANNEL_ALPHA};
        g_array_append_val(list->channels, channel);
    }
    return true;
}

static bool read_mode(ChannelList *list, const char *mode, Location where)
{
    g_auto(GStrv) words = g_strsplit(mode, ",", MOST_CHANNELS + 1);
    for (char **word = words; *word; word++)
        if (!add_channels(list, g_strstrip(*word))) {
            scene_error(list->scene, where,
                        "Display cannot show \"%s\": it takes \"rgb\", \"rgba\", \"z\" and the like, a global such as "
                        "\"N\", or the name of a shader's output",
                        *word);
            return false;
        }
    bool fits = list->channels->len >= 1 && list->channels->len <= MOST_CHANNELS;
    if (!fits)
        scene_error(list->scene, where, "a display takes from 1 to %d channels", MOST_CHANNELS);
    return fits;
}

static bool shows(const Display *display, int first, int last)
{
    for (int i = 0; i < display->channel_count; i++)
        if (display->channels[i].source >= first && display->channels[i].source <= last)
            return true;
    return false;
}

/* A file has one kind of sample, so depth or data beside colour makes it all floats. */
static Quantization scene_quantization(const Scene *scene, const Display *display, const char *mode)
{
    bool plain = !shows(display, CHANNEL_DEPTH, G_MAXINT);
    const Request *request = find_named(scene->options.quantizers, last_word(mode));
    if (plain)
        request = find_named(scene->options.quantizers, "rgba");
    if (plain && !request)
        request = find_named(scene->options.quantizers, "rgb");
    if (!request)
        return plain ? eight_bits : (Quantization){0};
    const float *numbers = request->numbers;
    return (Quantization){.one = numbers[0], .min = numbers[1], .max = numbers[2], .dither = numbers[3]};
}

static void take_parameters(Display *display, const Request *request)
{
    const float *range = find_numbers(request, "quantize", 4), *dither = find_numbers(request, "dither", 1);
    const float *exposure = find_numbers(request, "exposure", 2);
    const NamedValue *compression = request ? request_find(request, "compression") : NULL;
    if (range)
        display->quantization = (Quantization){range[0], range[1], range[2], range[3], display->quantization.dither};
    if (dither)
        display->quantization.dither = dither[0];
    if (exposure) {
        display->gain = exposure[0];
        display->gamma = exposure[1];
    }
    if (compression && compression->type == VALUE_STRING && compression->count)
        display->compression = compression->strings[0];
}

static bool complete_display(Scene *scene, Display *display, const Request *request, GArray *extras)
{
    g_autoptr(GArray) channels = g_array_new(FALSE, FALSE, sizeof(DisplayChannel));
    ChannelList list = {.scene = scene, .channels = channels, .extras = extras};
    const char *mode = mode_of(display, request);
    if (!read_mode(&list, mode, request ? request->arguments[2].where : display->where))
        return false;
    display->channels = arena_copy(scene->world->frame->arena, channels->data, channels->len * sizeof(DisplayChannel));
    display->channel_count = (int)channels->len;
    display->gain = scene->options.gain;
    display->gamma = scene->options.gamma;
    display->quantization = scene_quantization(scene, display, mode);
    take_parameters(display, list.definition);
    take_parameters(display, request);
    if (display->format >= DISPLAY_EXR)
        display->quantization = (Quantization){0};
    return true;
}

void displays_choose_channels(Scene *scene)
{
    World *world = scene->world;
    Frame *frame = world->frame;
    g_autoptr(GArray) extras = g_array_new(FALSE, FALSE, sizeof(ExtraChannel));
    for (int i = 0; i < frame->display_count; i++) {
        Display *display = &world->displays[i];
        if (!complete_display(scene, display, world->display_requests[i], extras))
            complete_display(scene, display, NULL, extras);
        frame->wants_color |= shows(display, CHANNEL_RED, CHANNEL_ALPHA);
        frame->wants_depth |= shows(display, CHANNEL_DEPTH, CHANNEL_DEPTH);
    }
    frame->extra_channels = arena_copy(frame->arena, extras->data, extras->len * sizeof(ExtraChannel));
    frame->extra_channel_count = (int)extras->len;
}
