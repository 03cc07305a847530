#include "cli/command.h"
#include "compare/difference.h"
#include "image/writer.h"

#include <stdio.h>

typedef enum Metric { METRIC_MAX, METRIC_MEAN, METRIC_RMS, METRIC_FLIP, METRIC_COUNT } Metric;

static const char *const metric_names[] = {"max", "mean", "rms", "flip"};

typedef struct DiffCall {
    const char *paths[2];
    const char *heat_map; /* or NULL */
    Metric metric;
    double threshold;
    gboolean json;
} DiffCall;

static double metric_value(const Difference *difference, Metric metric)
{
    return (double[]){difference->largest, difference->mean, difference->rms, difference->flip}[metric];
}

static void print_text(const Difference *difference)
{
    const ImageSpec *spec = &difference->flip_map->spec;
    printf("max     %.6g", difference->largest);
    if (difference->largest > 0)
        printf(" at %d,%d", difference->largest_x, difference->largest_y);
    printf("\nmean    %.6g\nrms     %.6g\npsnr    %.2f dB\nflip    %.6g (perceptual)\n", difference->mean,
           difference->rms, difference->psnr, difference->flip);
    printf("pixels  %" G_GINT64_FORMAT " of %d differ\n", difference->pixels_differing, spec->width * spec->height);
    if (difference->ignores_alpha)
        puts("alpha   not compared, since only one image has it");
}

/* JSON has no infinity. */
static void print_member(const char *name, double value)
{
    if (isfinite(value))
        printf("\"%s\": %.9g, ", name, value);
    else
        printf("\"%s\": null, ", name);
}

static void print_json(const Difference *difference, bool passes)
{
    putchar('{');
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        print_member(metric_names[metric], metric_value(difference, metric));
    print_member("psnr", difference->psnr);
    printf("\"pixels\": %" G_GINT64_FORMAT ", \"pass\": %s}\n", difference->pixels_differing,
           passes ? "true" : "false");
}

static bool write_heat_map(const Difference *difference, const char *path, GError **error)
{
    g_autoptr(Image) heat = difference_heat_map(difference, error);
    return heat && image_write(heat, path, &(WriteOptions){.format = image_format_for_path(path, FORMAT_TIFF)}, error);
}

/* False, with no error, if the images are further apart than the threshold. */
static bool compare(const DiffCall *call, GError **error)
{
    g_autoptr(Image) a = image_read(call->paths[0], error);
    g_autoptr(Image) b = a ? image_read(call->paths[1], error) : NULL;
    g_auto(Difference) difference = {0};
    if (!b || !difference_measure(&difference, a, b, 0, error))
        return false;

    bool passes = metric_value(&difference, call->metric) <= call->threshold;
    if (call->json) {
        print_json(&difference, passes);
    } else {
        print_text(&difference);
        printf("%s: %s is %s the threshold of %g\n", passes ? "pass" : "fail", metric_names[call->metric],
               passes ? "within" : "past", call->threshold);
    }
    return (!call->heat_map || write_heat_map(&difference, call->heat_map, error)) && passes;
}

static int run(int argc, char **argv)
{
    DiffCall call = {0};
    g_auto(GStrv) files = NULL;
    g_autofree char *heat_map = NULL;
    g_autofree char *metric = NULL;
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &heat_map, "Write a heat map of the perceptual error", "FILE"},
        {"threshold", 0, 0, G_OPTION_ARG_DOUBLE, &call.threshold, "Exit with 1 past this, where 1 is white (0)", "X"},
        {"metric", 0, 0, G_OPTION_ARG_STRING, &metric, "What the threshold limits (max)", "max|mean|rms|flip"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &call.json, "Print the figures as one JSON object", NULL},
        {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, &files},
        {0},
    };
    if (!command_parse(&diff_command, flags, NULL, argc, argv))
        return EXIT_USAGE;
    if (!files || g_strv_length(files) != 2)
        return command_misuse(&diff_command, "name two images");
    if (!(call.threshold >= 0))
        return command_misuse(&diff_command, "the threshold must be 0 or more");
    while (metric && !g_str_equal(metric, metric_names[call.metric]))
        if (++call.metric == METRIC_COUNT)
            return command_misuse(&diff_command, "the metric is max, mean, rms or flip, not '%s'", metric);
    if (heat_map && image_format_for_path(heat_map, FORMAT_TIFF) == FORMAT_EXR)
        return command_misuse(&diff_command, "the heat map is a PNG, TIFF or JPEG file");
    call.paths[0] = files[0];
    call.paths[1] = files[1];
    call.heat_map = heat_map;

    g_autoptr(GError) error = NULL;
    if (compare(&call, &error))
        return EXIT_SUCCESS;
    if (error)
        fprintf(stderr, "ribtide diff: %s\n", error->message);
    return EXIT_FAILURE;
}

const Command diff_command = {
    .name = "diff",
    .arguments = "A B",
    .summary = "Measure how far apart two images are",
    .examples = "  ribtide diff before.tif after.tif -o heat.png\n"
                "  ribtide diff cpu.tif gl.tif --metric flip --threshold 0.02\n",
    .run = run,
};
