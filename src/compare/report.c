#include "compare/report.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/pending_file.h"
#include "compare/difference.h"
#include "image/writer.h"

#include <stdlib.h>
#include <string.h>

/* One frame of all variants. Only a few pictures are in memory at once, however many there are. */
typedef struct Lineup {
    Report *report;
    int frame, threads_each;
    const Image *reference; /* or NULL */
} Lineup;

static bool show_picture(const Lineup *lineup, ReportEntry *entry, const Image *picture, GError **error)
{
    const Comparison *comparison = lineup->report->comparison;
    g_autoptr(Image) preview = image_to_rgb8(picture, error);
    g_autofree char *path = result_preview(comparison->folder, entry->variant->number, lineup->frame);
    if (!preview || !image_write(preview, path, &(WriteOptions){.format = FORMAT_PNG}, error))
        return false;
    if (lineup->frame != lineup->report->sheet_frame)
        return true;
    entry->thumbnail = sheet_thumbnail(comparison->variants, preview, error);
    return entry->thumbnail != NULL;
}

static bool measure_picture(const Lineup *lineup, ReportEntry *entry, const Image *picture, GError **error)
{
    if (entry->result->error || picture == lineup->reference)
        return true;
    if (!lineup->reference) {
        entry->flip = NAN;
        return true;
    }
    g_auto(Difference) difference = {0};
    if (!difference_measure(&difference, lineup->reference, picture, lineup->threads_each, error))
        return false;
    double share = 1.0 / entry->result->frames->len;
    entry->flip += difference.flip * share;
    entry->rms = sqrt(entry->rms * entry->rms + difference.rms * difference.rms * share);
    entry->largest = MAX(entry->largest, difference.largest);
    return true;
}

static void fail_entry(ReportEntry *entry, const GError *error)
{
    if (error && !entry->result->error)
        entry->result->error = g_utf8_make_valid(error->message, -1);
}

/* NULL if the variant has no such frame, or if it cannot be read, which fails the variant. */
static Image *read_picture(const Report *report, ReportEntry *entry, int frame)
{
    const GArray *frames = entry->result->frames;
    if (!frames->len || !bsearch(&frame, frames->data, frames->len, sizeof frame, frame_number_compare))
        return NULL;
    g_autofree char *path = result_picture(report->comparison->folder, entry->variant->number, frame);
    g_autoptr(GError) error = NULL;
    Image *picture = path ? image_read(path, &error) : NULL;
    if (!path)
        fail_because(&error, "the picture of frame %d is gone", frame);
    fail_entry(entry, error);
    return picture;
}

static void study_picture(int index, void *data)
{
    const Lineup *lineup = data;
    ReportEntry *entry = &lineup->report->entries[index];
    bool is_reference = entry == lineup->report->reference;
    g_autoptr(Image) own = is_reference ? NULL : read_picture(lineup->report, entry, lineup->frame);
    const Image *picture = is_reference ? lineup->reference : own;
    g_autoptr(GError) error = NULL;
    if (picture && !(show_picture(lineup, entry, picture, &error) && measure_picture(lineup, entry, picture, &error)))
        fail_entry(entry, error);
}

static void study_frame(Report *report, int frame)
{
    int threads = parallel_thread_count(report->comparison->options.threads);
    g_autoptr(Image) reference = report->reference ? read_picture(report, report->reference, frame) : NULL;
    if (reference && reference->spec.pixel_aspect > 0)
        report->pixel_aspect = reference->spec.pixel_aspect;
    Lineup lineup = {report, frame, MAX(1, threads / MAX(1, report->count - 1)), reference};
    parallel_for(report->count, threads, study_picture, &lineup);
}

/* What another comparison left in the folder counts as missing. */
static Result *find_result(const Comparison *comparison, const Variant *variant)
{
    g_autofree char *command = comparison_command(comparison, variant);
    g_autoptr(Result) found = result_read(comparison->folder, variant->number);
    if (found && g_str_equal(found->command, command))
        return g_steal_pointer(&found);
    Result *missing = result_new(command);
    missing->error = g_strdup(found ? "it was rendered with other flags" : "it has not been rendered");
    return missing;
}

static void add_frames(Report *report, const Result *result)
{
    GArray *frames = g_array_append_vals(report->frames, result->frames->data, result->frames->len);
    g_array_sort(frames, frame_number_compare);
    guint kept = 0;
    for (guint i = 0; i < frames->len; i++)
        if (kept == 0 || g_array_index(frames, int, i) != g_array_index(frames, int, kept - 1))
            g_array_index(frames, int, kept++) = g_array_index(frames, int, i);
    g_array_set_size(frames, kept);
    report->frame_rate = MAX(report->frame_rate, result->frame_rate);
}

Report *report_new(const Comparison *comparison)
{
    const Variants *variants = comparison->variants;
    Report *report = g_new(Report, 1);
    *report = (Report){.comparison = comparison,
                       .entries = g_new0(ReportEntry, variants->count),
                       .count = variants->count,
                       .frames = g_array_new(FALSE, FALSE, sizeof(int)),
                       .pixel_aspect = 1};
    for (int i = 0; i < report->count; i++) {
        report->entries[i] = (ReportEntry){&variants->all[i], .result = find_result(comparison, &variants->all[i])};
        add_frames(report, report->entries[i].result);
        if (!report->reference && !report->entries[i].result->error)
            report->reference = &report->entries[i];
    }
    if (report->frames->len)
        report->sheet_frame = g_array_index(report->frames, int, (report->frames->len - 1) / 2);

    const atomic_bool *cancel = comparison->options.cancel;
    for (guint i = 0; i < report->frames->len; i++) {
        if (cancel && *cancel) {
            report_free(report);
            return NULL;
        }
        study_frame(report, g_array_index(report->frames, int, i));
    }
    for (ReportEntry *entry = report->entries; entry < report->entries + report->count; entry++)
        if (entry->result->error || isnan(entry->flip))
            entry->flip = entry->rms = entry->largest = NAN;
    return report;
}

void report_free(Report *report)
{
    if (!report)
        return;
    for (int i = 0; i < report->count; i++) {
        result_free(report->entries[i].result);
        image_free(report->entries[i].thumbnail);
    }
    g_free(report->entries);
    g_array_unref(report->frames);
    g_free(report);
}

static bool write_text(const Report *report, const char *name, char *(*form)(const Report *), GError **error)
{
    g_autofree char *path = g_build_filename(report->comparison->folder, name, NULL), *text = form(report);
    return pending_file_write(path, text, strlen(text), error);
}

bool report_write(const Report *report, GError **error)
{
    const char *folder = report->comparison->folder;
    for (int stale = report->count + 1; result_remove(folder, stale);)
        stale++;
    if (!write_text(report, "results.csv", report_csv, error) || !write_text(report, "index.html", report_page, error))
        return false;
    g_autoptr(Image) sheet = report_sheet(report, error);
    g_autofree char *path = g_build_filename(folder, "sheet.png", NULL);
    return sheet && image_write(sheet, path, &(WriteOptions){.format = FORMAT_PNG}, error);
}
