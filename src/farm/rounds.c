#include "farm/rounds.h"

#include "base/error.h"
#include "base/path.h"
#include "base/snapshot.h"
#include "farm/slurm.h"
#include "farm/units.h"

#include <glib/gstdio.h>

/* Slurm takes a second or so to start a task, and sites limit how many one user may queue. */
enum { USUAL_TASKS = 100 };

enum { CANCEL_POLLS = 120, CANCEL_POLL_MICROSECONDS = 500000 };

static int divide_up(int number, int by)
{
    return (number - 1) / by + 1;
}

static GArray *unfinished_units(const Job *job, bool with_failed)
{
    GArray *units = g_array_new(FALSE, FALSE, sizeof(int));
    for (int unit = 0, count = unit_count(job); unit < count; unit++) {
        UnitPhase phase = unit_state(job, unit).phase;
        if (phase != UNIT_DONE && (with_failed || phase != UNIT_FAILED))
            g_array_append_val(units, unit);
    }
    return units;
}

/* Returns the number of the round, or 0 after an error. */
static int write_round(const Job *job, const GArray *units, int chunk, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < units->len; i++)
        g_string_append_printf(list, "%d%c", g_array_index(units, int, i),
                               (i + 1) % chunk && i + 1 < units->len ? ' ' : '\n');
    int round = 1;
    while (g_file_test(job_path(job, "rounds/%d", round), G_FILE_TEST_EXISTS))
        round++;
    g_autofree char *name = g_strdup_printf("rounds/%d", round);
    return job_put(job, name, list->str, error) ? round : 0;
}

GArray *round_task_units(const Job *job, int round, int task, GError **error)
{
    g_autofree char *list = NULL;
    if (!g_file_get_contents(job_path(job, "rounds/%d", round), &list, NULL, error))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    g_auto(GStrv) words = g_strsplit((guint)task < g_strv_length(lines) ? lines[task] : "", " ", -1);
    g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(int));
    int last = unit_count(job) - 1;
    for (char **word = words; *word; word++) {
        gint64 unit = 0;
        if (!g_ascii_string_to_signed(*word, 10, 0, last, &unit, error))
            return NULL;
        g_array_append_vals(units, &(int){(int)unit}, 1);
    }
    return g_steal_pointer(&units);
}

static bool submit_array(Job *job, const GArray *units, int chunk, Round *round, GError **error)
{
    int limit = slurm_array_limit(error);
    if (!limit)
        return false;
    round->units = (int)units->len;
    chunk = MAX(chunk ? chunk : divide_up(round->units, USUAL_TASKS), divide_up(round->units, limit));
    round->tasks = divide_up(round->units, chunk);

    for (guint i = 0; i < units->len; i++)
        unit_reset(job, g_array_index(units, int, i));
    int number = write_round(job, units, chunk, error);
    if (number)
        round->slurm_job =
            slurm_submit(job, &(Submission){.tasks = round->tasks, .verb = "work", .number = number}, error);
    return round->slurm_job != 0;
}

static int submit_closing(Job *job, int after, int retries, GError **error)
{
    return slurm_submit(job, &(Submission){.after = after, .verb = "close", .number = retries}, error);
}

static bool submit_round(Job *job, const GArray *units, int chunk, int retries, Round *round, GError **error)
{
    unit_reset(job, UNIT_ASSEMBLY);
    if (units->len && !submit_array(job, units, chunk, round, error))
        return false;
    int closing = submit_closing(job, round->slurm_job, retries, error);
    if (!closing && round->slurm_job)
        slurm_cancel(job, round->slurm_job, NULL);
    if (!round->slurm_job)
        round->slurm_job = closing;
    return closing != 0;
}

bool round_start(Job *job, Round *round, GError **error)
{
    *round = (Round){0};
    g_unlink(job_path(job, "cancelled"));
    g_autoptr(GArray) units = unfinished_units(job, true);
    if (!units->len && (!job_has_assembly(job) || unit_state(job, UNIT_ASSEMBLY).phase == UNIT_DONE))
        return true;
    return submit_round(job, units, job->chunk, job->retries, round, error) && job_write(job, error);
}

static bool give_up(const Job *job, int unit, const char *cause, GError **error)
{
    g_autofree char *message = g_strdup_printf("its task was lost, and %s; see %s", cause, job_path(job, "logs"));
    return unit_set_state(job, unit, &(UnitState){.phase = UNIT_FAILED, .message = message}, error);
}

/* Retries go in small chunks, so that a frame that kills its task, or a tight time limit, costs no other frame. */
static bool retry(Job *job, const GArray *lost, int retries, bool *submitted, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    *submitted = retries && submit_round(job, lost, job->chunk == 1, retries - 1, &(Round){0}, &refusal);
    g_autofree char *cause = refusal ? g_strdup_printf("a retry was refused: %s", refusal->message)
                                     : g_strdup_printf("no retry is left of %d", job->retries);
    for (guint i = 0; !*submitted && i < lost->len; i++)
        if (!give_up(job, g_array_index(lost, int, i), cause, error))
            return false;
    return true;
}

/* The assembly may be lost too, so another closing job stands by until it ends. */
static bool assemble_guarded(Job *job, int retries, Assembler *assemble, GError **error)
{
    int standby = retries ? submit_closing(job, slurm_own_id(), retries - 1, NULL) : 0;
    unit_set_state(job, UNIT_ASSEMBLY, &(UnitState){.phase = UNIT_BEGUN, .slurm_job = slurm_own_id()}, NULL);
    g_autoptr(GError) failure = NULL;
    bool assembled = assemble(job, &failure);
    UnitState state = {.phase = assembled ? UNIT_DONE : UNIT_FAILED, .message = failure ? failure->message : NULL};
    if (!unit_set_state(job, UNIT_ASSEMBLY, &state, error))
        return false;
    if (standby)
        slurm_cancel(job, standby, NULL);
    if (assembled)
        remove_tree(job_crop_folder(job));
    return assembled || fail_because(error, "%s", state.message);
}

bool round_close(Job *job, int retries, Assembler *assemble, GError **error)
{
    remove_tree(job_path(job, "passes"));
    if (job_is_cancelled(job))
        return true;
    g_autoptr(GArray) lost = unfinished_units(job, false);
    bool submitted = false;
    if (lost->len && !retry(job, lost, retries, &submitted, error))
        return false;
    if (submitted)
        return true;

    /* A report can show a variant as failed, but a movie or a picture can have no gap. */
    g_autoptr(GArray) failed = unfinished_units(job, true);
    if (job_has_assembly(job) && (!failed->len || job_is_comparison(job)) &&
        !unit_phase_is_final(unit_state(job, UNIT_ASSEMBLY).phase) && !assemble_guarded(job, retries, assemble, error))
        return false;
    return !failed->len || fail_because(error, "%u of %d %ss failed", failed->len, unit_count(job), unit_noun(job));
}

bool job_is_cancelled(const Job *job)
{
    return g_file_test(job_path(job, "cancelled"), G_FILE_TEST_EXISTS);
}

/* The mark keeps a closing job from retrying. One that was already past it adds entries, which the next look finds. */
bool job_cancel(const Job *job, GError **error)
{
    job_put(job, "cancelled", "", NULL); /* A full disk is a good reason to cancel. */
    for (int poll = 0; poll < CANCEL_POLLS; poll++) {
        g_autoptr(GArray) queue = slurm_queue(job, error);
        if (!queue || !queue->len)
            return queue != NULL;
        g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
        for (guint i = 0; i < queue->len; i++) {
            int array = g_array_index(queue, QueueEntry, i).array;
            if (g_hash_table_add(told, GINT_TO_POINTER(array)) && !slurm_cancel(job, array, error))
                return false;
        }
        g_usleep(CANCEL_POLL_MICROSECONDS);
    }
    return fail_because(error, "the job is cancelled, but Slurm has not yet ended all its tasks");
}
