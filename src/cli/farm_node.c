/* What runs on a node: a task of an array, or the job that closes a round. */
#include "base/error.h"
#include "base/path.h"
#include "cli/farm.h"

#include "base/snapshot.h"
#include "cli/progress.h"
#include "cli/render_flags.h"
#include "cli/signals.h"
#include "compare/result.h"
#include "farm/pack.h"
#include "farm/rounds.h"
#include "farm/slurm.h"
#include "farm/units.h"
#include "output/movie.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/wait.h>

enum { LONGEST_MESSAGE = 2000 }; /* The log has the rest. */

/* Writes the log, and keeps the errors for the unit that they fail. */
typedef struct Logbook {
    Progress *progress;
    GString *errors;
} Logbook;

typedef struct NodeWorker {
    const Job *job;
    Logbook logbook;
    const atomic_bool *cancel;
    GHashTable *unbegun, *unwritten; /* from a picture's path to its unit */
    gint64 last_end;
    bool failed;
} NodeWorker;

static void logbook_init(Logbook *logbook)
{
    *logbook = (Logbook){.progress = progress_new(PROGRESS_LINES), .errors = g_string_new(NULL)};
}

static void logbook_clear(Logbook *logbook)
{
    progress_free(logbook->progress);
    g_string_free(logbook->errors, TRUE);
}

static void logbook_note(Severity severity, const char *message, void *data)
{
    Logbook *logbook = data;
    progress_print_message(severity, message, logbook->progress);
    if (severity == SEVERITY_ERROR && logbook->errors->len < LONGEST_MESSAGE)
        g_string_append_printf(logbook->errors, "%s\n", message);
}

static const char *logbook_errors(const Logbook *logbook)
{
    return logbook->errors->len ? intern(logbook->errors->str) : "see the job's logs";
}

/* A unit that cannot be recorded, as on a full disk, counts as lost. */
static void record(NodeWorker *worker, int unit, UnitPhase phase)
{
    UnitState state = {.phase = phase, .slurm_job = slurm_own_id()};
    gint64 now = g_get_monotonic_time();
    if (phase == UNIT_DONE)
        state.seconds = (double)(now - worker->last_end) / G_USEC_PER_SEC;
    if (phase == UNIT_FAILED)
        state.message = logbook_errors(&worker->logbook);
    if (unit_phase_is_final(phase))
        worker->last_end = now;
    g_autoptr(GError) error = NULL;
    if (!unit_set_state(worker->job, unit, &state, &error))
        farm_report(error);
    worker->failed |= phase == UNIT_FAILED || error;
}

static void record_frame(NodeWorker *worker, GHashTable *units, const FrameReport *report, UnitPhase phase)
{
    void *unit = NULL;
    if (!report->is_pass && g_hash_table_steal_extended(units, report->path, NULL, &unit))
        record(worker, GPOINTER_TO_INT(unit), phase);
}

static void note_progress(const BatchProgress *update, void *data)
{
    NodeWorker *worker = data;
    progress_update(worker->logbook.progress, update);
    if (update->frame_share < 1)
        record_frame(worker, worker->unbegun, update->frame, UNIT_BEGUN);
}

static void note_frame(const FrameReport *report, void *data)
{
    NodeWorker *worker = data;
    progress_end_frame(worker->logbook.progress, report);
    if (report->outcome == FRAME_WRITTEN)
        record_frame(worker, worker->unwritten, report, UNIT_DONE);
}

/* Renders these units' frames as the job's arguments say. `wishes` gives the bands, the observer and the stop. */
static bool run_batch(const Job *job, const int *units, int count, const BatchOptions *wishes, Logbook *logbook)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GString) frames = g_string_new("--frames=");
    for (int i = 0; i < count; i++)
        g_string_append_printf(frames, "%s%d", i ? "," : "", unit_picture(job, units[i])->number);
    g_strv_builder_add(builder, "render");
    g_strv_builder_addv(builder, (const char **)job->arguments);
    g_strv_builder_add(builder, frames->str);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char **argv = g_memdup2(arguments, (g_strv_length(arguments) + 1) * sizeof *argv); /* it is shuffled */

    g_autoptr(RenderFlags) flags = render_flags_new();
    if (!command_parse(&render_command, (GOptionEntry[]){{0}}, render_flags_group(flags), (int)g_strv_length(argv),
                       argv))
        return false;
    BatchOptions options = render_flags_options(flags);
    options.overrides.output = job->output;
    options.skip_existing = false;
    options.threads = options.threads ? options.threads : slurm_own_processors();
    options.bands = wishes->bands;
    options.uses_gl &= !bands_are_joined(&options.bands);
    options.observer = wishes->observer;
    options.cancel = wishes->cancel;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(logbook_note, logbook);
    return batch_run(&options, diagnostics) == BATCH_DONE;
}

/* Whole frames, or else one crop. Leaves in `units` those that it did not write, and returns how many they are. */
static int render_pictures(NodeWorker *worker, int *units, int count)
{
    const Job *job = worker->job;
    g_autoptr(GHashTable) unbegun = worker->unbegun = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unwritten = worker->unwritten = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < count; i++) {
        g_hash_table_insert(unbegun, (char *)unit_picture(job, units[i])->path, GINT_TO_POINTER(units[i]));
        g_hash_table_insert(unwritten, (char *)unit_picture(job, units[i])->path, GINT_TO_POINTER(units[i]));
    }
    record(worker, units[0], UNIT_BEGUN);
    run_batch(job, units, count,
              &(BatchOptions){.bands = {job_crop_folder(job), job->crops, unit_crop(job, units[0])},
                              .observer = {.progress = note_progress, .frame_ended = note_frame, .data = worker},
                              .cancel = worker->cancel},
              &worker->logbook);
    int left = 0;
    for (int i = 0; i < count; i++)
        if (g_hash_table_contains(unwritten, unit_picture(job, units[i])->path))
            units[left++] = units[i];
    return left;
}

/* Runs one step of `ribtide compare`, and returns its wait status, or -1. */
static int run_compare(const Job *job, const char *step)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *threads = g_strdup_printf("--threads=%d", MAX(slurm_own_processors(), 1));
    g_strv_builder_add_many(builder, job_path(job, "ribtide"), "compare", step, threads, "--progress=lines", "--output",
                            job->output, NULL);
    for (char **axis = job->axes; *axis; axis++)
        g_strv_builder_add_many(builder, "--vary", *axis, NULL);
    g_strv_builder_addv(builder, (const char **)job->arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    int status = -1;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, &error))
        farm_report(error);
    return status;
}

/* A variant that a signal ends is left as lost. */
static void render_variant(NodeWorker *worker, int unit)
{
    g_autofree char *step = g_strdup_printf("--variant=%d", unit + 1);
    record(worker, unit, UNIT_BEGUN);
    int status = run_compare(worker->job, step);
    g_autoptr(Result) result = result_read(worker->job->output, unit + 1);
    if (result && result->error)
        g_string_assign(worker->logbook.errors, result->error);
    if (WIFEXITED(status))
        record(worker, unit, status == 0 ? UNIT_DONE : UNIT_FAILED);
}

static void render_alone(NodeWorker *worker, int unit)
{
    g_string_truncate(worker->logbook.errors, 0);
    if (job_is_comparison(worker->job))
        render_variant(worker, unit);
    else if (render_pictures(worker, &unit, 1) && !*worker->cancel)
        record(worker, unit, UNIT_FAILED);
}

/* Slurm may start a task afresh after a node fails, so some of its units may be over already. */
static bool work(const Job *job, GArray *units)
{
    NodeWorker worker = {.job = job, .cancel = signals_catch(), .last_end = g_get_monotonic_time()};
    logbook_init(&worker.logbook);
    for (guint i = units->len; i-- > 0;)
        if (unit_phase_is_final(unit_state(job, g_array_index(units, int, i)).phase))
            g_array_remove_index(units, i);

    /* The frames of a batch overlap and share their messages, so one that fails is tried again for a cause of its own.
     */
    int count = (int)units->len;
    if (count > 1 && !job->crops && !job_is_comparison(job))
        count = render_pictures(&worker, (int *)units->data, count);
    for (int i = 0; i < count && !*worker.cancel; i++)
        render_alone(&worker, g_array_index(units, int, i));
    logbook_clear(&worker.logbook);
    return !worker.failed;
}

static const char *passes_folder(const Job *job)
{
    return job_path(job, "passes/%d", slurm_own_id());
}

/* Takes the arguments FOLDER and NUMBER, and stands where the job was submitted, seeing the files as they were then. */
static Job *enter_job(int argc, char **argv, int *number, GError **error)
{
    gint64 value = 0;
    if (argc != 3 || !slurm_own_id() || !g_ascii_string_to_signed(argv[2], 10, 0, G_MAXINT, &value, NULL)) {
        fail_because(error, "this is for a job's own script to run");
        return NULL;
    }
    *number = (int)value;
    g_autoptr(Job) job = job_read(argv[1], error);
    if (!job)
        return NULL;
    if (g_chdir(job->home) != 0) {
        fail_because(error, "%s cannot reach \"%s\": %s", g_get_host_name(), job->home, g_strerror(errno));
        return NULL;
    }
    g_setenv("PWD", job->home, TRUE); /* so that paths are spelt as they were, through any link */
    g_setenv(PASSES_VARIABLE, passes_folder(job), TRUE);
    job_enter_snapshot(job);
    return g_steal_pointer(&job);
}

static int run_work(int argc, char **argv)
{
    int round = 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job = enter_job(argc, argv, &round, &error);
    g_autoptr(GArray) units = job ? round_task_units(job, round, slurm_own_index(), &error) : NULL;
    if (!units)
        return farm_report(error);
    g_printerr("round %d, task %d, on %s with %d processors\n", round, slurm_own_index(), g_get_host_name(),
               slurm_own_processors());
    bool succeeded = job_is_cancelled(job) || work(job, units);
    remove_tree(passes_folder(job));
    signals_pass_on();
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static bool make_movie(const Job *job, Logbook *logbook)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(logbook_note, logbook);
    g_autoptr(Movie) movie = movie_new(job->result, diagnostics);
    for (int unit = 0; movie && unit < unit_count(job); unit++)
        movie_add_frame(movie, unit_picture(job, unit)->number, unit_picture(job, unit)->path, job->frame_rate);
    return movie && movie_finish(movie, diagnostics);
}

static bool join_crops(const Job *job, Logbook *logbook)
{
    g_autofree int *units = g_new(int, job->pictures->len);
    for (guint i = 0; i < job->pictures->len; i++)
        units[i] = (int)i * job->crops;
    return run_batch(job, units, (int)job->pictures->len,
                     &(BatchOptions){.bands = {.folder = job_crop_folder(job), .count = job->crops}}, logbook);
}

/* Its exit status tells of failed variants too, so the page is the proof. */
static bool make_report(const Job *job)
{
    g_unlink(job->result);
    run_compare(job, "--assemble");
    return g_file_test(job->result, G_FILE_TEST_IS_REGULAR);
}

static bool assemble(const Job *job, GError **error)
{
    Logbook logbook;
    logbook_init(&logbook);
    bool made = false;
    if (job_is_comparison(job))
        made = make_report(job);
    else
        made = job->crops ? join_crops(job, &logbook) : make_movie(job, &logbook);
    if (!made)
        fail_because(error, "%s", logbook_errors(&logbook));
    logbook_clear(&logbook);
    return made;
}

static int run_close(int argc, char **argv)
{
    int retries = 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job = enter_job(argc, argv, &retries, &error);
    return job && round_close(job, retries, assemble, &error) ? EXIT_SUCCESS : farm_report(error);
}

const Command farm_work_command = {.name = "farm work", .run = run_work};
const Command farm_close_command = {.name = "farm close", .run = run_close};
