#include "farm/status.h"

#include "farm/rounds.h"
#include "farm/slurm.h"
#include "farm/units.h"

typedef struct Tally {
    GArray *units[UNIT_FAILED + 1]; /* for each phase; only those that are truly running count as begun */
    GPtrArray *messages;            /* of the failed units, in their order */
    double seconds;
    int timed;
} Tally;

/* For any job of the queue if `id` is 0. */
static int count_running(const GArray *queue, int id)
{
    int count = 0;
    for (const QueueEntry *entry = (QueueEntry *)queue->data; entry && entry < (QueueEntry *)queue->data + queue->len;
         entry++)
        count += entry->is_running && (!id || entry->id == id);
    return count;
}

static UnitState true_state(const Job *job, int unit, const GArray *queue)
{
    UnitState state = unit_state(job, unit);
    if (state.phase == UNIT_BEGUN && !count_running(queue, state.slurm_job))
        state.phase = UNIT_WAITING;
    return state;
}

static Tally tally_take(const Job *job, const GArray *queue)
{
    Tally tally = {.messages = g_ptr_array_new()};
    for (size_t phase = 0; phase < G_N_ELEMENTS(tally.units); phase++)
        tally.units[phase] = g_array_new(FALSE, FALSE, sizeof(int));
    for (int unit = 0, count = unit_count(job); unit < count; unit++) {
        UnitState state = true_state(job, unit, queue);
        g_array_append_val(tally.units[state.phase], unit);
        if (state.phase == UNIT_FAILED)
            g_ptr_array_add(tally.messages, (char *)state.message);
        tally.seconds += state.seconds;
        tally.timed += state.seconds > 0;
    }
    return tally;
}

static void tally_clear(Tally *tally)
{
    for (size_t phase = 0; phase < G_N_ELEMENTS(tally->units); phase++)
        g_array_unref(tally->units[phase]);
    g_ptr_array_unref(tally->messages);
}

static gint64 shown_number(const Job *job, const GArray *units, guint index)
{
    int unit = g_array_index(units, int, index);
    return job->crops || job_is_comparison(job) ? unit + 1 : unit_picture(job, unit)->number;
}

/* As --frames takes them. */
static void append_ranges(GString *text, const Job *job, const GArray *units)
{
    for (guint first = 0, last = 0; first < units->len; first = ++last) {
        while (last + 1 < units->len && shown_number(job, units, last + 1) == shown_number(job, units, last) + 1)
            last++;
        g_string_append_printf(text, "%s%" G_GINT64_FORMAT, first ? "," : "", shown_number(job, units, first));
        if (last > first)
            g_string_append_printf(text, "-%" G_GINT64_FORMAT, shown_number(job, units, last));
    }
}

static void append_counts(GString *text, const Job *job, const Tally *tally)
{
    static const char *const names[] = {"waiting", "running", "done", "failed"};
    static const UnitPhase order[] = {UNIT_DONE, UNIT_BEGUN, UNIT_WAITING, UNIT_FAILED};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        const GArray *units = tally->units[order[i]];
        g_string_append_printf(text, "  %-8s %5u%s", names[order[i]], units->len, units->len ? "  " : "");
        append_ranges(text, job, units);
        g_string_append_c(text, '\n');
    }
}

static void append_time_left(GString *text, const Tally *tally, int running_tasks)
{
    double units = tally->units[UNIT_WAITING]->len + tally->units[UNIT_BEGUN]->len / 2.0;
    if (units == 0)
        return;
    if (!tally->timed) {
        g_string_append(text, "  time left: not known yet\n");
        return;
    }
    long seconds = (long)(units * tally->seconds / tally->timed / MAX(running_tasks, 1)) + 1;
    g_string_append_printf(text, "  time left: about %ld:%02ld:%02ld%s\n", seconds / 3600, seconds / 60 % 60,
                           seconds % 60, running_tasks ? "" : " of work, once Slurm starts a task");
}

/* Slurm takes a job that asks for more than any node has, and holds it for ever. */
static void append_hindrance(GString *text, const GArray *queue)
{
    for (guint i = 0; i < queue->len; i++) {
        const QueueEntry *entry = &g_array_index(queue, QueueEntry, i);
        if (!entry->is_running && !g_strv_contains((const char *[]){"None", "Dependency", NULL}, entry->reason)) {
            g_string_append_printf(text, "  Slurm's reason for waiting: %s\n", entry->reason);
            return;
        }
    }
}

static void append_message(GString *text, const char *message)
{
    g_autoptr(GString) indented = g_string_new(message);
    g_string_replace(indented, "\n", "\n  ", 0);
    g_string_append_printf(text, " failed:\n  %s\n", g_strchomp(indented->str));
}

/* One mistake often fails many frames, and is shown once for each run of them. */
static void append_failures(GString *text, const Job *job, const Tally *tally)
{
    for (guint first = 0, end = 0; first < tally->messages->len; first = end) {
        const char *message = tally->messages->pdata[first];
        while (end < tally->messages->len && tally->messages->pdata[end] == message)
            end++;
        g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(int));
        g_array_append_vals(units, &g_array_index(tally->units[UNIT_FAILED], int, first), end - first);
        g_string_append_printf(text, "%s%s ", unit_noun(job), units->len > 1 ? "s" : "");
        append_ranges(text, job, units);
        if (job_is_comparison(job) && units->len == 1)
            g_string_append_printf(text, " (%s)", job->variants[g_array_index(units, int, 0)]);
        append_message(text, message);
    }
}

static JobCondition judge(const Job *job, const Tally *tally, UnitPhase assembly, const GArray *queue)
{
    if (queue->len)
        return JOB_ACTIVE;
    if ((int)tally->units[UNIT_DONE]->len == unit_count(job) && assembly == UNIT_DONE)
        return JOB_FINISHED;
    if (job_is_cancelled(job))
        return JOB_CANCELLED;
    return tally->messages->len || assembly == UNIT_FAILED ? JOB_FAILED : JOB_STALLED;
}

char *job_status(const Job *job, const GArray *queue, JobCondition *condition)
{
    static const char *const conditions[] = {"in progress", "finished", "failed", "cancelled", "incomplete"};
    static const char *const assembly_phases[] = {"to be made", "being made", "made", "not made"};
    Tally tally = tally_take(job, queue);
    UnitState assembly =
        job_has_assembly(job) ? true_state(job, UNIT_ASSEMBLY, queue) : (UnitState){.phase = UNIT_DONE};
    *condition = judge(job, &tally, assembly.phase, queue);

    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %u of %d %ss done\n", conditions[*condition], tally.units[UNIT_DONE]->len,
                    unit_count(job), unit_noun(job));
    append_counts(text, job, &tally);
    if (*condition == JOB_ACTIVE)
        append_time_left(text, &tally, count_running(queue, 0));
    append_hindrance(text, queue);
    if (job_has_assembly(job))
        g_string_append_printf(text, "  %s: %s%s\n", assembly_phases[assembly.phase],
                               job->result ? job->result : unit_picture(job, 0)->path,
                               job->crops && job->pictures->len > 1 ? " and the rest" : "");
    append_failures(text, job, &tally);
    if (assembly.phase == UNIT_FAILED)
        append_message(g_string_append(text, "the assembly"), assembly.message);
    tally_clear(&tally);
    return g_string_free(text, FALSE);
}
