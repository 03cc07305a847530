/* What each display shows, and how its values are exposed and quantised. */
#include "base/path.h"
#include "scene/state.h"

#include <string.h>

static const Quantization eight_bits = {.one = 255, .max = 255, .dither = 0.5F};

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
    const float *range = request_find_numbers(request, "quantize", 4),
                *dither = request_find_numbers(request, "dither", 1);
    const float *exposure = request_find_numbers(request, "exposure", 2);
    const char *compression = request_find_string(request, "compression");
    if (range)
        display->quantization = (Quantization){range[0], range[1], range[2], range[3], display->quantization.dither};
    if (dither)
        display->quantization.dither = dither[0];
    if (exposure) {
        display->gain = exposure[0];
        display->gamma = exposure[1];
    }
    if (compression)
        display->compression = compression;
}

static bool complete_display(Scene *scene, Display *display, const Request *request, GArray *extras)
{
    g_autoptr(GArray) channels = g_array_new(FALSE, FALSE, sizeof(DisplayChannel));
    ChannelList list = {.scene = scene, .channels = channels, .extras = extras};
    const char *mode = display_mode(display, request);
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

void channels_choose(Scene *scene)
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
