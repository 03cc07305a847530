#include "batch/source.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/render_flags.h"
#include "cli/signals.h"
#include "cli/stats.h"
#include "compare/report.h"

#include <stdio.h>

typedef struct Call {
    char **vary;
    char *folder, *progress_name, *stats_name, *only;
    gboolean assemble;

    Progress *progress;
    StatsPrinter *print_stats; /* or NULL */
} Call;

static void call_clear(Call *call)
{
    g_strfreev(call->vary);
    g_free(call->folder);
    g_free(call->progress_name);
    g_free(call->stats_name);
    g_free(call->only);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

static void show_progress(const BatchProgress *update, void *call)
{
    progress_update(((Call *)call)->progress, update);
}

static void show_frame(const FrameReport *report, void *data)
{
    const Call *call = data;
    progress_end_frame(call->progress, report);
    if (call->print_stats && report->device && report->outcome != FRAME_STOPPED)
        call->print_stats(report);
}

static BatchResult assemble(const Comparison *comparison, const Call *call, Diagnostics *diagnostics)
{
    g_autoptr(Report) report = report_new(comparison);
    g_autoptr(GError) error = NULL;
    if (!report || !report_write(report, &error)) {
        if (error)
            report_error(diagnostics, NOWHERE, "%s", error->message);
        return BATCH_STOPPED;
    }

    bool any_failed = false;
    for (const ReportEntry *entry = report->entries; entry < report->entries + report->count; entry++) {
        if (entry->result->error && diagnostics_error_count(diagnostics) == 0)
            report_note(diagnostics, NOWHERE, "variant %d failed: %s", entry->variant->number, entry->result->error);
        any_failed |= entry->result->error != NULL;
    }
    if (call->print_stats != stats_print_json) {
        g_autofree char *table = report_table(report), *page = g_build_filename(comparison->folder, "index.html", NULL);
        progress_clear(call->progress);
        printf("%s\nOpen %s in a browser; sheet.png and results.csv are beside it.\n", table, page);
    }
    return any_failed ? BATCH_FAILED : BATCH_DONE;
}

/* `only` is the one variant to render, or 0 for all of them and the report. */
static BatchResult compare(const Comparison *comparison, const Call *call, int only, Diagnostics *diagnostics)
{
    if (call->assemble)
        return assemble(comparison, call, diagnostics);
    if (only)
        return comparison_render(comparison, only, only, diagnostics);

    BatchResult check = variants_check(comparison->variants, &comparison->options, diagnostics);
    if (check != BATCH_DONE)
        return check;
    if (comparison_render(comparison, 1, comparison->variants->count, diagnostics) == BATCH_STOPPED)
        return BATCH_STOPPED;
    return assemble(comparison, call, diagnostics);
}

/* What is left without the command's own flags and those that leave the pictures as they are. */
static GStrv render_words(char **argv, const GOptionEntry *own_flags)
{
    g_autofree char *threads = NULL;
    gboolean skip_existing = false;
    const GOptionEntry neutral_flags[] = {
        {"threads", 't', .arg = G_OPTION_ARG_FILENAME, .arg_data = &threads},
        {"skip-existing", .arg = G_OPTION_ARG_NONE, .arg_data = &skip_existing},
        {0},
    };
    g_auto(GStrv) rest = command_strip_flags(own_flags, argv);
    g_auto(GStrv) call = command_strip_flags(neutral_flags, rest);
    return g_strdupv(call + 1);
}

/* The cause of a wrong call, or NULL. */
static const char *find_misuse(const Call *call, const BatchOptions *options)
{
    for (const char *const *file = options->files; *file; file++)
        if (source_is_pipe(*file))
            return "name a scene file; it is read once for each variant, so it cannot come from a pipe";
    if (!call->vary)
        return "say what to compare, as in --vary wave.Km=0.1,0.2 or --vary water=water,./mine.c";
    if (call->only && call->assemble)
        return "--variant and --assemble are separate steps";
    if (call->folder && (!*call->folder || g_file_test(call->folder, G_FILE_TEST_IS_REGULAR)))
        return "--output takes a folder's name";
    return NULL;
}

static int run_call(Call *call, BatchOptions options, const char *const *words)
{
    ProgressStyle style = PROGRESS_NONE;
    g_autoptr(GError) error = NULL;
    g_autoptr(Variants) variants = variants_new((const char *const *)call->vary, &options.overrides, &error);
    if (!variants || !progress_choose_style(call->progress_name, &style, &error) ||
        !stats_choose_printer(call->stats_name, &call->print_stats, &error))
        return command_misuse(&compare_command, "%s", error->message);
    gint64 only = 0;
    if (call->only && !g_ascii_string_to_signed(call->only, 10, 1, variants->count, &only, NULL))
        return command_misuse(&compare_command, "--variant takes a number from 1 to %d, not \"%s\"", variants->count,
                              call->only);

    g_autoptr(Progress) progress = call->progress = progress_new(style);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(progress_print_message, progress);
    options.observer = (BatchObserver){
        .progress = style == PROGRESS_NONE ? NULL : show_progress, .frame_ended = show_frame, .data = call};
    options.cancel = signals_catch();
    Comparison comparison = {variants, call->folder ? call->folder : "comparison", options, words};
    BatchResult result = compare(&comparison, call, (int)only, diagnostics);
    if (*options.cancel)
        report_note(diagnostics, NOWHERE, "stopped; finished variants are kept, and --skip-existing renders the rest");
    return exit_status_of(result);
}

static int run(int argc, char **argv)
{
    g_auto(Call) call = {0};
    g_autoptr(RenderFlags) flags = render_flags_new();
    const GOptionEntry own_flags[] = {
        {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call.vary,
         "Try each value, as in 1,2,5 or 0..1/5 or [1,0,0],#00ff00; SHADER=X,Y tries shaders", "SHADER.PARAM=VALUES"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &call.folder, "Write into this folder (comparison)", "FOLDER"},
        {"variant", 0, 0, G_OPTION_ARG_STRING, &call.only, "Render only this variant, and write no report", "N"},
        {"assemble", 0, 0, G_OPTION_ARG_NONE, &call.assemble, "Only write the report, from what is there", NULL},
        progress_flag(&call.progress_name),
        stats_flag(&call.stats_name, argc, argv),
        {0},
    };
    g_auto(GStrv) words = render_words(argv, own_flags);
    call_clear(&call);
    call = (Call){0};
    if (!command_parse(&compare_command, own_flags, render_flags_group(flags), argc, argv))
        return EXIT_USAGE;

    BatchOptions options = render_flags_options(flags);
    const char *misuse = find_misuse(&call, &options);
    if (misuse)
        return command_misuse(&compare_command, "%s", misuse);
    int status = run_call(&call, options, (const char *const *)words);
    signals_pass_on();
    return status;
}

const Command compare_command = {
    .name = "compare",
    .arguments = "FILE... --vary NAME=VALUES...",
    .summary = "Render variants of a scene's shaders, and show them side by side with their costs",
    .examples = "  ribtide compare scenes/ocean.key --frames 40 --vary wave.Km=0.1,0.25,0.4 -o look\n"
                "  ribtide compare scenes/ocean.key --frames 1-24 --size 640x360 --vary water=water,./my_water.c\n"
                "  ribtide compare scenes/ocean.rib --vary wave.chop=0..1/4 --vary 'water.deep=[0,0,0.02],#001008'\n",
    .run = run,
};
