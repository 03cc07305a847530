#include "compare/result.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/pending_file.h"
#include "shading/binding.h"

#include <glib/gstdio.h>
#include <string.h>

enum { MOST_ERROR_BYTES = 2000 };

static const char group[] = "variant", figures_name[] = "figures.ini";
static const char picture_name[] = "####.tif", stand_in_name[] = "####.failed.tif", preview_name[] = "####.png";

Result *result_new(const char *command)
{
    Result result = {.command = g_utf8_make_valid(command, -1), .frames = g_array_new(FALSE, FALSE, sizeof(int))};
    return g_memdup2(&result, sizeof result);
}

void result_free(Result *result)
{
    if (!result)
        return;
    g_free(result->command);
    g_free(result->error);
    g_array_unref(result->frames);
    g_free(result);
}

/* Files */

static char *variant_path(const char *folder, int number, const char *name)
{
    return g_strdup_printf("%s/variant-%d/%s", folder, number, name);
}

static char *frame_path(const char *folder, int number, const char *name, int frame)
{
    g_autofree char *pattern = variant_path(folder, number, name);
    return path_numbered(pattern, frame);
}

char *result_picture(const char *folder, int number, int frame)
{
    for (const char *const *name = (const char *[]){picture_name, stand_in_name, NULL}; *name; name++) {
        g_autofree char *path = frame_path(folder, number, *name, frame);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

char *result_preview(const char *folder, int number, int frame)
{
    return frame_path(folder, number, preview_name, frame);
}

bool result_remove(const char *folder, int number)
{
    g_autofree char *home = variant_path(folder, number, ""), *figures = variant_path(folder, number, figures_name);
    g_autoptr(GDir) listing = g_dir_open(home, 0, NULL);
    if (!listing)
        return false;
    g_unlink(figures);
    for (const char *name = NULL; (name = g_dir_read_name(listing));) {
        g_autofree char *path = variant_path(folder, number, name);
        if (g_regex_match_simple("^-?[0-9]{3,}\\.(tif|failed\\.tif|png)$", name, G_REGEX_RAW, 0))
            g_unlink(path);
    }
    g_rmdir(home);
    return true;
}

static bool result_write(const Result *result, const char *folder, int number, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_string(file, group, "command", result->command);
    if (result->error)
        g_key_file_set_string(file, group, "error", result->error);
    if (result->frames->len)
        g_key_file_set_integer_list(file, group, "frames", &g_array_index(result->frames, int, 0), result->frames->len);
    g_key_file_set_double(file, group, "frame_rate", result->frame_rate);
    g_key_file_set_double(file, group, "seconds", result->seconds);
    g_key_file_set_double(file, group, "shader_seconds", result->shader_seconds);
    g_key_file_set_int64(file, group, "micropolygons", result->micropolygons);
    g_autofree char *path = variant_path(folder, number, figures_name), *text = g_key_file_to_data(file, NULL, NULL);
    return pending_file_write(path, text, strlen(text), error);
}

Result *result_read(const char *folder, int number)
{
    g_autofree char *path = variant_path(folder, number, figures_name);
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
    g_autofree char *command = g_key_file_get_string(file, group, "command", NULL);
    if (!command)
        return NULL;

    Result *result = result_new(command);
    gsize count = 0;
    g_autofree int *frames = g_key_file_get_integer_list(file, group, "frames", &count, NULL);
    g_array_append_vals(result->frames, frames, (guint)count);
    result->error = g_key_file_get_string(file, group, "error", NULL);
    result->frame_rate = g_key_file_get_double(file, group, "frame_rate", NULL);
    result->seconds = g_key_file_get_double(file, group, "seconds", NULL);
    result->shader_seconds = g_key_file_get_double(file, group, "shader_seconds", NULL);
    result->micropolygons = g_key_file_get_int64(file, group, "micropolygons", NULL);
    return result;
}

/* Rendering */

/* Stands between a batch and those who listen to it. */
typedef struct Recorder {
    Result *result;
    GString *errors;
    const BatchOptions *options;
    Diagnostics *diagnostics;
} Recorder;

static void record_message(Severity severity, const char *message, void *data)
{
    const Recorder *recorder = data;
    if (severity == SEVERITY_ERROR && recorder->errors->len < MOST_ERROR_BYTES)
        g_string_append_printf(recorder->errors, "%s%s", recorder->errors->len ? "\n" : "", message);
    diagnostics_forward(recorder->diagnostics, severity, message);
}

static void pass_progress_on(const BatchProgress *progress, void *data)
{
    const BatchObserver *observer = &((Recorder *)data)->options->observer;
    observer->progress(progress, observer->data);
}

static void record_frame(const FrameReport *report, void *data)
{
    const Recorder *recorder = data;
    Result *result = recorder->result;
    result->frame_rate = report->frame_rate;
    result->micropolygons += report->stats.micropolygons_shaded;
    for (guint i = 0; report->shader_times && i < report->shader_times->len; i++)
        result->shader_seconds += g_array_index(report->shader_times, ShaderTime, i).seconds;
    if (g_strcmp0(report->device, "gl") == 0)
        result->shader_seconds = NAN;
    if (!report->is_pass && (report->outcome == FRAME_WRITTEN || (report->device && recorder->options->keep_going)))
        g_array_append_val(result->frames, report->number);

    const BatchObserver *observer = &recorder->options->observer;
    if (observer->frame_ended)
        observer->frame_ended(report, observer->data);
}

static BatchResult run_batch(Recorder *recorder, const char *pattern)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(record_message, recorder);
    BatchOptions options = *recorder->options;
    options.overrides.output = pattern;
    options.overrides.output_alone = true;
    options.skip_existing = false;
    options.measure = true;
    options.observer = (BatchObserver){
        .progress = options.observer.progress ? pass_progress_on : NULL, .frame_ended = record_frame, .data = recorder};

    gint64 began = g_get_monotonic_time();
    BatchResult outcome = batch_run(&options, diagnostics);
    recorder->result->seconds = seconds_since(began);
    return outcome;
}

int frame_number_compare(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

Result *result_render(const char *folder, int number, const char *command, const BatchOptions *options,
                      Diagnostics *diagnostics)
{
    result_remove(folder, number);
    g_autoptr(Result) result = result_new(command);
    g_autoptr(GString) errors = g_string_new(NULL);
    g_autofree char *pattern = variant_path(folder, number, picture_name);
    BatchResult outcome = run_batch(&(Recorder){result, errors, options, diagnostics}, pattern);
    if (outcome == BATCH_STOPPED)
        return NULL;
    if (outcome != BATCH_DONE || result->frames->len == 0)
        result->error = g_utf8_make_valid(errors->len ? errors->str : "the scene makes no picture", -1);
    g_array_sort(result->frames, frame_number_compare);

    g_autoptr(GError) error = NULL;
    if (result_write(result, folder, number, &error))
        return g_steal_pointer(&result);
    report_error(diagnostics, NOWHERE, "%s", error->message);
    return NULL;
}
