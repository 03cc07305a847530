#include "cli/command.h"
#include "cli/passes.h"
#include "cli/progress.h"
#include "cli/render_flags.h"
#include "cli/signals.h"
#include "cli/stats.h"
#include "output/movie.h"
#include "preview/feed.h"

typedef struct Reporter {
    Progress *progress;
    StatsPrinter *print_stats; /* or NULL */
    Movie *movie;              /* or NULL */
    PrivatePasses *passes;     /* or NULL */
    Feed *feed;                /* or NULL */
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

static void keep_passes_private(Diagnostics *diagnostics, void *reporter)
{
    ((Reporter *)reporter)->passes = private_passes_begin(diagnostics);
}

static void show_tile(const Frame *frame, const Display *display, const PixelTile *tile, void *reporter)
{
    feed_send(((Reporter *)reporter)->feed, frame, display, tile);
}

static int render(BatchOptions *options, ProgressStyle style, Reporter reporter)
{
    g_autoptr(Progress) progress = reporter.progress = progress_new(style);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(progress_print_message, progress);
    g_autoptr(Feed) feed = reporter.feed = feed_new();
    options->observer =
        (BatchObserver){style == PROGRESS_NONE ? NULL : show_progress, show_frame, &reporter, feed ? show_tile : NULL};
    options->measure = reporter.print_stats;
    options->count_first = style > PROGRESS_BAR;
    options->cancel = signals_catch();
    if (options->frames || options->skip_existing) /* The other frames may be under way elsewhere. */
        options->on_reused_passes = keep_passes_private;

    const char *output = options->overrides.output;
    bool wants_movie = output && movie_is_named(output);
    g_autoptr(Movie) movie = reporter.movie = wants_movie ? movie_new(output, diagnostics) : NULL;
    if (wants_movie && !movie)
        return EXIT_FAILURE;
    if (movie)
        options->overrides.output = movie_frame_pattern(movie);

    BatchResult result = batch_run(options, diagnostics);
    if (reporter.passes && !private_passes_end(reporter.passes, diagnostics))
        result = BATCH_FAILED;
    if (result == BATCH_DONE && movie && !movie_finish(movie, diagnostics))
        result = BATCH_FAILED;
    if (result == BATCH_STOPPED)
        report_note(diagnostics, NOWHERE, "stopped; finished frames are kept, and --skip-existing renders the rest");
    return exit_status_of(result);
}

static int run(int argc, char **argv)
{
    g_autoptr(RenderFlags) flags = render_flags_new();
    g_autofree char *output = NULL, *progress = NULL, *stats = NULL;
    const GOptionEntry own_flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Write here; #### is the frame's number, and .mp4 or .gif makes a movie", "FILE"},
        progress_flag(&progress),
        stats_flag(&stats, argc, argv),
        {0},
    };
    if (!command_parse(&render_command, own_flags, render_flags_group(flags), argc, argv))
        return EXIT_USAGE;

    ProgressStyle style = PROGRESS_NONE;
    Reporter reporter = {0};
    g_autoptr(GError) error = NULL;
    if (!progress_choose_style(progress, &style, &error) || !stats_choose_printer(stats, &reporter.print_stats, &error))
        return command_misuse(&render_command, "%s", error->message);
    if (output && !output_names_file(output))
        return command_misuse(&render_command, "--output takes a file's name, such as out/sea.####.tif, not \"%s\"",
                              output);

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
