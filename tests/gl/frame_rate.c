/* Times the frames of an animation without passes, from reading each to having its pixels in memory. */
#include "base/process.h"
#include "batch/source.h"
#include "image/writer.h"

#include <stdio.h>
#include <string.h>

typedef struct Bench {
    GlRenderer *renderer;
    GlQuality quality;
    ReyesOptions options;
    Diagnostics *diagnostics;
    ShaderLibrary *shaders;
    float *pixels;
    int width, height;
    bool failed;
} Bench;

static void keep(const PixelTile *tile, void *data)
{
    const Bench *bench = data;
    size_t size = sizeof(float) * (size_t)(tile->rect.x_end - tile->rect.x_min);
    for (long c = 0; c <= CHANNEL_ALPHA && tile->planes[c]; c++)
        for (long y = tile->rect.y_min; y < tile->rect.y_end; y++)
            memcpy(bench->pixels + (c * bench->height + y) * bench->width + tile->rect.x_min,
                   tile->planes[c] + (y - tile->rect.y_min) * tile->row_stride, size);
}

static void draw(G_GNUC_UNUSED const SceneStep *step, Frame *built, void *data)
{
    Bench *bench = data;
    g_autoptr(Frame) frame = built;
    bench->failed |= !frame || !shader_library_wait(bench->shaders, bench->diagnostics);
    if (bench->failed)
        return;
    bench->width = frame->camera.width;
    bench->height = frame->camera.height;
    bench->pixels = g_renew(float, bench->pixels, (size_t)4 * (size_t)bench->width * (size_t)bench->height);
    bench->failed =
        gl_render(bench->renderer, frame, &bench->options, bench->quality, bench->diagnostics) != OUTCOME_DRAWN;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double milliseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static void report_stages(const ReyesStats *stats)
{
    static const char *const names[] = {"split", "dice", "displace", "shade", "sample", "filter", "output", "wait"};
    printf("last frame: %" G_GINT64_FORMAT " grids, %" G_GINT64_FORMAT " micropolygons;", stats->grids,
           stats->micropolygons_diced);
    for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
        printf(" %s %.2f", names[k], 1e3 * stats->seconds[k]);
    printf(" ms\n");
}

static void time_frames(Bench *bench, const Source *source, const SceneOptions *scene, int count)
{
    double start = milliseconds(CLOCK_MONOTONIC);
    source_play(source, 0, scene, bench->diagnostics);
    printf("%s: first frame %.0f ms\n", gl_renderer_name(bench->renderer), milliseconds(CLOCK_MONOTONIC) - start);

    g_autofree double *times = g_new0(double, count);
    double sum = 0, processor = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    for (int k = 0; k < count && !bench->failed; sum += times[k++]) {
        start = milliseconds(CLOCK_MONOTONIC);
        source_play(source, k % source_reel_count(source), scene, bench->diagnostics);
        times[k] = milliseconds(CLOCK_MONOTONIC) - start;
    }
    processor = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - processor;
    qsort(times, (size_t)count, sizeof *times, ascending);
    printf("%d frames of %dx%d: mean %.2f ms (%.1f a second), median %.2f, worst %.2f; processor time %.1f ms each\n",
           count, bench->width, bench->height, sum / count, 1e3 * count / sum, times[count / 2], times[count - 1],
           processor / count);

    ReyesStats stats = {0};
    bench->options.stats = &stats;
    source_play(source, (count - 1) % source_reel_count(source), scene, bench->diagnostics);
    bench->options.stats = NULL;
    report_stages(&stats);
}

static bool write_last(const Bench *bench, const char *path, GError **error)
{
    g_autoptr(Image) image =
        image_new(&(ImageSpec){.width = bench->width, .height = bench->height, .channels = 3}, error);
    g_autofree float *row = g_new(float, 3 * (size_t)bench->width);
    for (long y = 0; image && y < bench->height; y++) {
        for (long k = 0; k < 3L * bench->width; k++)
            row[k] = bench->pixels[(k % 3 * bench->height + y) * bench->width + k / 3];
        image_set_row(image, (int)y, row);
    }
    return image && image_write(image, path, &(WriteOptions){.format = FORMAT_PNG}, error);
}

int main(int argc, char **argv)
{
    process_prepare();
    gboolean draft = FALSE;
    double coarseness = 1;
    int count = 100, threads = (int)g_get_num_processors();
    g_autofree char *output = NULL;
    Overrides overrides = {0};
    const GOptionEntry flags[] = {
        {"draft", 0, 0, G_OPTION_ARG_NONE, &draft, "As a preview that moves", NULL},
        {"coarseness", 0, 0, G_OPTION_ARG_DOUBLE, &coarseness, "Multiplies the shading rate", "X"},
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &output, "Write the last frame here as PNG", "FILE"},
        {"count", 0, 0, G_OPTION_ARG_INT, &count, "How many frames to time", "N"},
        {"threads", 0, 0, G_OPTION_ARG_INT, &threads, "For splitting and packing", "N"},
        {"width", 0, 0, G_OPTION_ARG_INT, &overrides.width, "Of the picture", "N"},
        {"height", 0, 0, G_OPTION_ARG_INT, &overrides.height, "Of the picture", "N"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("FILE");
    g_option_context_add_main_entries(context, flags, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GlRenderer) renderer =
        g_option_context_parse(context, &argc, &argv, &error) ? gl_renderer_new(&error) : NULL;
    if (!renderer || argc != 2 || count < 1) {
        g_printerr("%s\n", error ? error->message : "name one scene, and at least one frame");
        return 2;
    }

    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    g_autoptr(ShaderLibrary) shaders = shader_library_new();
    g_autoptr(TextureStore) textures = texture_store_new(0);
    g_autoptr(Source) source = source_new(&(BatchOptions){.files = (const char *[]){argv[1], NULL}}, true, diagnostics);
    Bench bench = {
        .renderer = renderer,
        .quality = {(float)coarseness, draft, false},
        .options = {.threads = threads, .deliver = keep, .data = &bench},
        .diagnostics = diagnostics,
        .shaders = shaders,
    };
    SceneOptions scene = {.shaders = shaders,
                          .textures = textures,
                          .overrides = overrides,
                          .listener = {.end_world = draw, .data = &bench}};
    if (source)
        time_frames(&bench, source, &scene, count);
    if (output && bench.pixels && !write_last(&bench, output, &error))
        g_printerr("%s\n", error->message);
    g_free(bench.pixels);
    return !source || bench.failed || error;
}
