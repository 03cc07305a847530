#include "cli/command.h"
#include "cli/movie.h"
#include "cli/progress.h"
#include "cli/render_flags.h"
#include "cli/signals.h"
#include "cli/stats.h"

typedef struct Reporter {
    Progress *progress;
    void (*print_stats)(const FrameReport *report); /* or NULL */
    Movie *movie;                                   /* or NULL */
} Reporter;

static void show_progress(const BatchProgress *update, void *reporter)
{
    progress_update(((Reporter *)reporter)->progress, update);
}

static void show_frame(const FrameReport *report, void *data)
{
    const Reporter *reporter = data;
    progress_end_frame(reporter->progress, report);
    if (reporter->movie && !report->is_pass)
        movie_add_frame(reporter->movie, report->number, report->path, report->frame_rate);
    if (reporter->print_stats && report->device && report->outcome != FRAME_STOPPED)
        reporter->print_stats(report);
}

static int render(BatchOptions *options, ProgressStyle style, Reporter reporter)
{
    g_autoptr(Progress) progress = reporter.progress = progress_new(style);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(progress_print_message, progress);
    options->observer = (BatchObserver){style == PROGRESS_NONE ? NULL : show_progress, show_frame, &reporter};
    options->measure = reporter.print_stats;
    options->count_first = style > PROGRESS_BAR;
    options->cancel = signals_catch();

    const char *output = options->overrides.output;
    bool wants_movie = output && movie_is_named(output);
    g_autoptr(Movie) movie = reporter.movie = wants_movie ? movie_new(output, diagnostics) : NULL;
    if (wants_movie && !movie)
        return EXIT_FAILURE;
    if (movie)
        options->overrides.output = movie_frame_pattern(movie);

    BatchResult result = batch_run(options, diagnostics);
    if (result == BATCH_DONE && movie && !movie_finish(movie, diagnostics))
        result = BATCH_FAILED;
    if (result == BATCH_STOPPED)
        report_note(diagnostics, NOWHERE, "stopped; finished frames are kept, and --skip-existing renders the rest");
    if (result == BATCH_MISUSED)
        return EXIT_USAGE;
    return result == BATCH_DONE ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* GLib would take the word after a bare --stats for its value, although that is the scene. */
static void spell_out_stats(int argc, char **argv)
{
    for (int i = 1; i < argc && !g_str_equal(argv[i], "--"); i++)
        if (g_str_equal(argv[i], "--stats"))
            argv[i] = "--stats=text";
}

static int run(int argc, char **argv)
{
    g_autoptr(RenderFlags) flags = render_flags_new();
    g_autofree char *output = NULL, *progress = NULL, *stats = NULL;
    const GOptionEntry own_flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Write here; #### is the frame's number, and .mp4 or .gif makes a movie", "FILE"},
        {"progress", 0, 0, G_OPTION_ARG_STRING, &progress, "bar (default on a terminal), lines, alfred, openjd or none",
         "STYLE"},
        {"stats", 0, 0, G_OPTION_ARG_STRING, &stats, "Say where the time went; --stats alone gives text", "text|json"},
        {0},
    };
    spell_out_stats(argc, argv);
    if (!command_parse(&render_command, own_flags, render_flags_group(flags), argc, argv))
        return EXIT_USAGE;

    ProgressStyle style = progress_default_style();
    if (progress && !progress_style_from_name(progress, &style))
        return command_misuse(&render_command, "--progress takes bar, lines, alfred, openjd or none, not \"%s\"",
                              progress);
    if (stats && !g_str_equal(stats, "text") && !g_str_equal(stats, "json"))
        return command_misuse(&render_command, "--stats takes text or json, not \"%s\"", stats);
    if (output && (!*output || g_str_has_suffix(output, "/") || g_file_test(output, G_FILE_TEST_IS_DIR)))
        return command_misuse(&render_command, "--output takes a file's name, such as out/sea.####.tif, not \"%s\"",
                              output);

    Reporter reporter = {0};
    if (stats)
        reporter.print_stats = g_str_equal(stats, "json") ? stats_print_json : stats_print_text;
    BatchOptions options = render_flags_options(flags);
    options.overrides.output = output;
    int status = render(&options, style, reporter);
    signals_pass_on();
    return status;
}

const Command render_command = {
    .name = "render",
    .arguments = "[FILE...]",
    .summary = "Render .rib or .key files, or standard input",
    .examples = "  ribtide render scenes/ocean.rib\n"
                "  ribtide render scenes/ocean.rib --size 640x360 --samples 2 -o draft.png\n"
                "  ribtide render scenes/ocean.rib --set wave.Km=0.03 --use water=./my_water.c\n"
                "  ribtide render scenes/ocean.key --frames 1-100x5,120 -o out/sea.####.tif --skip-existing\n"
                "  ribtide render scenes/ocean.key -o sea.mp4\n"
                "  ./make_scene | ribtide render --stats\n",
    .run = run,
};
