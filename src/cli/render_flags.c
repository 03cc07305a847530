#include "cli/render_flags.h"

#include "cli/command.h"
#include "scene/limits.h"

#include <string.h>

enum { MOST_THREADS = 1024 };

struct RenderFlags {
    BatchOptions options;
    FrameList *frames;
    GArray *parameters, *shaders;
    char **files;
    bool names_device;
    gboolean skip_existing, keep_going, allow_programs;
};

RenderFlags *render_flags_new(void)
{
    RenderFlags *flags = g_new0(RenderFlags, 1);
    flags->parameters = g_array_new(FALSE, FALSE, sizeof(ParameterOverride));
    flags->shaders = g_array_new(FALSE, FALSE, sizeof(ShaderOverride));
    return flags;
}

void render_flags_free(RenderFlags *flags)
{
    frame_list_free(flags->frames);
    g_array_unref(flags->parameters);
    g_array_unref(flags->shaders);
    g_strfreev(flags->files);
    g_free(flags);
}

static gboolean require(bool sound, const char *flag, const char *value, const char *need, GError **error)
{
    if (!sound)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s takes %s, not \"%s\"", flag, need, value);
    return sound;
}

static bool read_count(const char *text, int most, int *count)
{
    gint64 number = 0;
    bool sound = g_ascii_string_to_signed(text, 10, 1, most, &number, NULL);
    *count = (int)number;
    return sound;
}

static gboolean require_count(const char *flag, const char *value, int most, int *count, GError **error)
{
    g_autofree char *need = g_strdup_printf("a whole number from 1 to %d", most);
    return require(read_count(value, most, count), flag, value, need, error);
}

static gboolean take_threads(const char *flag, const char *value, RenderFlags *flags, GError **error)
{
    return require_count(flag, value, MOST_THREADS, &flags->options.threads, error);
}

static gboolean take_samples(const char *flag, const char *value, RenderFlags *flags, GError **error)
{
    return require_count(flag, value, MOST_PIXEL_SAMPLES, &flags->options.overrides.samples, error);
}

static gboolean take_frames(const char *flag G_GNUC_UNUSED, const char *value, RenderFlags *flags, GError **error)
{
    frame_list_free(flags->frames);
    flags->frames = frame_list_parse(value, error);
    return flags->frames != NULL;
}

static gboolean take_size(const char *flag, const char *value, RenderFlags *flags, GError **error)
{
    Overrides *overrides = &flags->options.overrides;
    g_auto(GStrv) sides = g_strsplit_set(value, "xX", -1);
    g_autofree char *need =
        g_strdup_printf("WIDTHxHEIGHT, at most %d a side and %d pixels in all", LONGEST_PICTURE_SIDE, MOST_PIXELS);
    return require(g_strv_length(sides) == 2 && read_count(sides[0], G_MAXINT, &overrides->width) &&
                       read_count(sides[1], G_MAXINT, &overrides->height) &&
                       picture_size_is_allowed(overrides->width, overrides->height),
                   flag, value, need, error);
}

static gboolean take_crop(const char *flag, const char *value, RenderFlags *flags, GError **error)
{
    float *crop = flags->options.overrides.crop;
    return require(parse_numbers(value, crop, 4) == 4 && crop[0] >= 0 && crop[0] < crop[1] && crop[1] <= 1 &&
                       crop[2] >= 0 && crop[2] < crop[3] && crop[3] <= 1,
                   flag, value, "X0,X1,Y0,Y1 as fractions of the picture, such as 0,0.5,0.25,1", error);
}

static gboolean take_shading_rate(const char *flag, const char *value, RenderFlags *flags, GError **error)
{
    float *rate = &flags->options.overrides.shading_rate;
    g_autofree char *need = g_strdup_printf("a number from %g to %.0f", FINEST_SHADING_RATE, COARSEST_SHADING_RATE);
    return require(parse_numbers(value, rate, 1) == 1 && *rate >= FINEST_SHADING_RATE && *rate <= COARSEST_SHADING_RATE,
                   flag, value, need, error);
}

static gboolean take_set(const char *flag, const char *value, RenderFlags *flags, GError **error)
{
    const char *equals = strchr(value, '='), *dot = equals ? g_strrstr_len(value, equals - value, ".") : NULL;
    if (!dot || dot == value || dot + 1 == equals)
        return require(false, flag, value, "SHADER.PARAMETER=VALUE", error);
    ParameterOverride override = {intern_span(value, dot), intern_span(dot + 1, equals), intern(equals + 1)};
    g_array_append_val(flags->parameters, override);
    return TRUE;
}

static gboolean take_use(const char *flag, const char *value, RenderFlags *flags, GError **error)
{
    const char *equals = strchr(value, '=');
    if (!equals || equals == value || !equals[1])
        return require(false, flag, value, "SHADER=OTHER", error);
    ShaderOverride override = shader_override_typed(intern_span(value, equals), equals + 1);
    g_array_append_val(flags->shaders, override);
    return TRUE;
}

static gboolean take_device(const char *flag, const char *value, RenderFlags *flags, GError **error)
{
    flags->names_device = true;
    flags->options.uses_gl = g_str_equal(value, "gl");
    return require(flags->options.uses_gl || g_str_equal(value, "cpu"), flag, value, "cpu or gl", error);
}

GOptionGroup *render_flags_group(RenderFlags *flags)
{
    const GOptionArg call = G_OPTION_ARG_CALLBACK;
    const GOptionFlags raw = G_OPTION_FLAG_FILENAME; /* as typed, whatever the locale */
    const GOptionEntry entries[] = {
        {"threads", 't', raw, call, take_threads, "Use this many threads (default: one for each processor)", "N"},
        {"frames", 'f', raw, call, take_frames, "Render only these frames, and the passes they need", "1-100x5,120"},
        {"size", 0, raw, call, take_size, "Change the size of the picture", "WxH"},
        {"crop", 0, raw, call, take_crop, "Render a part, in fractions from the left and the top", "X0,X1,Y0,Y1"},
        {"samples", 0, raw, call, take_samples, "Take N by N samples in each pixel", "N"},
        {"shading-rate", 0, raw, call, take_shading_rate, "Replace every ShadingRate", "R"},
        {"set", 0, raw, call, take_set, "Give a shader's parameter another value", "SHADER.PARAM=VALUE"},
        {"use", 0, raw, call, take_use, "Put another shader in place of one", "SHADER=OTHER"},
        {"device", 0, raw, call, take_device, "Render on the processor (default) or through OpenGL", "cpu|gl"},
        {"skip-existing", 0, 0, G_OPTION_ARG_NONE, &flags->skip_existing, "Pass over frames whose files exist", NULL},
        {"keep-going", 0, 0, G_OPTION_ARG_NONE, &flags->keep_going, "Render a faulty frame to NAME.failed.tif", NULL},
        {"allow-programs", 0, 0, G_OPTION_ARG_NONE, &flags->allow_programs, "Let the scene run programs", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->files, NULL, NULL},
        {0},
    };
    GOptionGroup *group = g_option_group_new("render", "", "", flags, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

bool render_flags_name_device(const RenderFlags *flags)
{
    return flags->names_device;
}

BatchOptions render_flags_options(const RenderFlags *flags)
{
    static const char *const standard_input[] = {"-", NULL};
    BatchOptions options = flags->options;
    options.files = flags->files ? (const char *const *)flags->files : standard_input;
    options.frames = flags->frames;
    options.overrides.parameters = (const ParameterOverride *)flags->parameters->data;
    options.overrides.parameter_count = (int)flags->parameters->len;
    options.overrides.shaders = (const ShaderOverride *)flags->shaders->data;
    options.overrides.shader_count = (int)flags->shaders->len;
    options.skip_existing = flags->skip_existing;
    options.keep_going = flags->keep_going;
    options.allow_programs = flags->allow_programs;
    return options;
}

bool output_names_file(const char *output)
{
    return *output && !g_str_has_suffix(output, "/") && !g_file_test(output, G_FILE_TEST_IS_DIR);
}

int exit_status_of(BatchResult result)
{
    if (result == BATCH_MISUSED)
        return EXIT_USAGE;
    return result == BATCH_DONE ? EXIT_SUCCESS : EXIT_FAILURE;
}
