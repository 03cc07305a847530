#include "cli/stats.h"

#include "cli/command.h"

#include "cli/progress.h"
#include "shading/binding.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

static const char *const stage_names[STAGE_COUNT] = {
    [STAGE_SPLIT] = "split",   [STAGE_DICE] = "dice",     [STAGE_DISPLACE] = "displace", [STAGE_SHADE] = "shade",
    [STAGE_SAMPLE] = "sample", [STAGE_FILTER] = "filter", [STAGE_OUTPUT] = "output",     [STAGE_WAIT] = "wait"};

static double mebibytes(size_t bytes)
{
    return (double)bytes / (1 << 20);
}

static size_t peak_memory(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss << 10;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static int64_t micropolygons_culled(const ReyesStats *stats)
{
    return stats->micropolygons_diced - stats->micropolygons_shaded;
}

static void append_times(GString *text, const FrameReport *report)
{
    const double *seconds = report->stats.seconds;
    double total = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        total += seconds[stage];
    g_string_append(text, g_str_equal(report->device, "gl")
                              ? "  stages: split and wait on the CPU, the rest on the GPU\n"
                              : "  stages, summed over threads\n");
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        g_string_append_printf(text, "    %-20s %8.3f s %5.1f%%\n", stage_names[stage], seconds[stage],
                               100 * ratio(seconds[stage], total));
    g_string_append(text, "  shaders\n");
    for (guint i = 0; i < report->shader_times->len; i++) {
        const ShaderTime *shader = &g_array_index(report->shader_times, ShaderTime, i);
        g_string_append_printf(text, "    %-20s %8.3f s %5.1f%%  %" PRId64 " points, %.1f ns each\n", shader->name,
                               shader->seconds, 100 * ratio(shader->seconds, total), shader->points,
                               1e9 * ratio(shader->seconds, (double)shader->points));
    }
}

static void stats_print_text(const FrameReport *report)
{
    const ReyesStats *stats = &report->stats;
    const TextureStats *textures = &report->textures;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "frame %d: %s, %dx%d, %d primitives, on %s with %d thread%s\n", report->number,
                    progress_short_path(report->path), report->width, report->height, report->primitive_count,
                    report->device, report->threads, report->threads == 1 ? "" : "s");
    g_string_append_printf(text, "  time           %.3f s to read, %.3f s to compile, render and write\n",
                           report->read_seconds, report->render_seconds);
    append_times(text, report);
    g_string_append_printf(
        text,
        "  micropolygons  %" PRId64 " shaded and %" PRId64 " culled, in %" PRId64 " grids; mean area %.2f pixels\n",
        stats->micropolygons_shaded, micropolygons_culled(stats), stats->grids, stats->mean_micropolygon_area);
    if (stats->sample_tests) /* OpenGL does not count them */
        g_string_append_printf(text, "  samples        %" PRId64 " hits, %.1f tests for each\n", stats->sample_hits,
                               ratio((double)stats->sample_tests, (double)stats->sample_hits));
    g_string_append_printf(text,
                           "  texture cache  %" PRId64 " files, %" PRId64 " tiles loaded, %" PRId64
                           " dropped; peak %.1f of %.0f MiB\n",
                           textures->files_opened, textures->tiles_loaded, textures->tiles_dropped,
                           mebibytes(textures->peak_bytes), mebibytes(textures->limit));
    g_string_append_printf(text, "  peak memory    %.1f MiB\n", mebibytes(peak_memory()));
    fputs(text->str, stdout);
    fflush(stdout);
}

static void append_key(GString *json, const char *key)
{
    bool first = json->str[json->len - 1] == '{';
    g_string_append_printf(json, "%s\"%s\": ", first ? "" : ", ", key);
}

static void append_string(GString *json, const char *key, const char *value)
{
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    append_key(json, key);
    g_string_append_c(json, '"');
    for (const unsigned char *c = (const unsigned char *)valid; *c; c++)
        g_string_append_printf(json, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    g_string_append_c(json, '"');
}

static void append_count(GString *json, const char *key, int64_t value)
{
    append_key(json, key);
    g_string_append_printf(json, "%" PRId64, value);
}

static void append_number(GString *json, const char *key, double value)
{
    append_key(json, key);
    g_string_append_printf(json, "%.6f", isfinite(value) ? value : 0);
}

static void append_json_times(GString *json, const FrameReport *report)
{
    append_number(json, "seconds", report->read_seconds + report->render_seconds);
    append_number(json, "read_seconds", report->read_seconds);
    append_number(json, "render_seconds", report->render_seconds);
    g_string_append(json, ", \"stage_seconds\": {");
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        append_number(json, stage_names[stage], report->stats.seconds[stage]);
    g_string_append(json, "}, \"shaders\": [");
    for (guint i = 0; i < report->shader_times->len; i++) {
        const ShaderTime *shader = &g_array_index(report->shader_times, ShaderTime, i);
        g_string_append(json, i ? ", {" : "{");
        append_string(json, "name", shader->name);
        append_number(json, "seconds", shader->seconds);
        append_count(json, "points", shader->points);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, ']');
}

void stats_print_json(const FrameReport *report)
{
    const ReyesStats *stats = &report->stats;
    g_autoptr(GString) json = g_string_new("{");
    append_count(json, "frame", report->number);
    append_string(json, "file", progress_short_path(report->path));
    append_string(json, "status", report->outcome == FRAME_WRITTEN ? "written" : "failed");
    append_string(json, "kind", report->is_pass ? "pass" : "picture");
    append_string(json, "device", report->device);
    append_count(json, "width", report->width);
    append_count(json, "height", report->height);
    append_count(json, "threads", report->threads);
    append_count(json, "primitives", report->primitive_count);
    append_json_times(json, report);
    append_count(json, "grids", stats->grids);
    append_count(json, "micropolygons_shaded", stats->micropolygons_shaded);
    append_count(json, "micropolygons_culled", micropolygons_culled(stats));
    append_number(json, "mean_micropolygon_area", stats->mean_micropolygon_area);
    append_count(json, "sample_tests", stats->sample_tests);
    append_count(json, "sample_hits", stats->sample_hits);
    append_count(json, "texture_files", report->textures.files_opened);
    append_count(json, "texture_tiles_loaded", report->textures.tiles_loaded);
    append_count(json, "texture_tiles_dropped", report->textures.tiles_dropped);
    append_count(json, "texture_peak_bytes", (int64_t)report->textures.peak_bytes);
    append_count(json, "peak_memory_bytes", (int64_t)peak_memory());
    printf("%s}\n", json->str);
    fflush(stdout);
}

GOptionEntry stats_flag(char **name, int argc, char **argv)
{
    for (int i = 1; i < argc && !g_str_equal(argv[i], "--"); i++)
        if (g_str_equal(argv[i], "--stats"))
            argv[i] = "--stats=text";
    return (GOptionEntry){"stats", .arg = G_OPTION_ARG_STRING, name,
                          "Say where the time went; --stats alone gives text", "text|json"};
}

bool stats_choose_printer(const char *name, StatsPrinter **printer, GError **error)
{
    *printer = g_strcmp0(name, "text") == 0 ? stats_print_text : g_strcmp0(name, "json") == 0 ? stats_print_json : NULL;
    if (name && !*printer)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--stats takes text or json, not \"%s\"", name);
    if (*printer == stats_print_json)
        command_reserve_output();
    return !name || *printer;
}
