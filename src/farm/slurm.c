#include "farm/slurm.h"

#include "base/error.h"

#include <string.h>

static void add_word(GStrvBuilder *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void add_word(GStrvBuilder *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(command, word);
}

/* People keep filters in variables such as SQUEUE_STATES, which would hide part of the job. */
static GStrv unfiltered_environment(void)
{
    GStrv environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_") ||
            g_str_equal(*name, "SBATCH_ARRAY_INX") || g_str_equal(*name, "SBATCH_WAIT"))
            environment = g_environ_unsetenv(environment, *name);
    return environment;
}

/* Returns what the program printed, or NULL after an error. */
static char *run(GStrvBuilder *builder, GError **error)
{
    g_auto(GStrv) command = g_strv_builder_end(builder), environment = unfiltered_environment();
    g_autofree char *output = NULL, *complaints = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaints, &status,
                      error)) {
        g_prefix_error(error, "a farm needs Slurm, and on one machine 'ribtide render' needs nothing: ");
        return NULL;
    }
    if (g_spawn_check_wait_status(status, NULL))
        return g_steal_pointer(&output);
    fail_because(error, "%s failed: %s", command[0], g_strstrip(complaints));
    return NULL;
}

static GStrvBuilder *command_for(const Job *job, const char *program)
{
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, program);
    if (job->cluster)
        add_word(command, "--clusters=%s", job->cluster);
    return command;
}

static int number_in(const char *text)
{
    return text ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
}

static int matched_number(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return number_in(text);
}

bool slurm_check_flags(char *const *sbatch_flags, GError **error)
{
    for (; *sbatch_flags; sbatch_flags++)
        if (g_regex_match_simple("^(-[aDeoW]|--(array|chdir|error|output|test-only|wait|wrap)(=|$))", *sbatch_flags,
                                 G_REGEX_RAW, 0))
            return fail_because(
                error,
                "sbatch cannot be given %s, since Ribtide arranges the array, the logs and the waiting; "
                "see --chunk, --at-once and 'ribtide farm status --wait'",
                *sbatch_flags);
    return true;
}

int slurm_array_limit(GError **error)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "scontrol", "show", "config", NULL);
    g_autofree char *settings = run(command, error);
    if (!settings)
        return 0;
    g_autoptr(GRegex) pattern = g_regex_new("\\b(?:MaxArraySize *= *|max_array_tasks=)(\\d+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int limit = G_MAXINT;
    for (g_regex_match(pattern, settings, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        limit = MIN(limit, matched_number(match, 1));
    if (!limit)
        fail_because(error, "this cluster has job arrays turned off");
    return limit;
}

/*
 * The script opens the log itself, and this adds what Slurm has to say, such as that time ran out. A pattern cannot
 * spell a backslash and an id at once.
 */
static char *log_pattern(const Job *job, const char *id)
{
    if (strchr(job->folder, '\\'))
        return g_strdup("/dev/null");
    g_autoptr(GString) folder = g_string_new(job->folder);
    g_string_replace(folder, "%", "%%", 0);
    return g_strdup_printf("%s/logs/%s.log", folder->str, id);
}

/* The last of two flags wins, so the user's may replace only those before them. */
int slurm_submit(Job *job, const Submission *submission, GError **error)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *name = g_path_get_basename(job->folder);
    g_strv_builder_add_many(command, "sbatch", "--job-name", name, "--nodes=1", NULL);
    g_strv_builder_addv(command, (const char **)job->sbatch_flags);
    g_autofree char *log = log_pattern(job, submission->tasks ? "%A_%a" : "%j");
    g_strv_builder_add_many(command, "--parsable", "--open-mode=append", "--chdir", job->folder, "--output", log, NULL);
    if (job->cluster)
        add_word(command, "--clusters=%s", job->cluster);
    if (submission->tasks && job->at_once)
        add_word(command, "--array=0-%d%%%d", submission->tasks - 1, job->at_once);
    else if (submission->tasks)
        add_word(command, "--array=0-%d", submission->tasks - 1);
    if (submission->after)
        add_word(command, "--dependency=afterany:%d", submission->after);
    g_strv_builder_add_many(command, job_path(job, "run.sh"), submission->verb, NULL);
    add_word(command, "%d", submission->number);

    g_autofree char *answer = run(command, error); /* "ID" or "ID;CLUSTER" */
    if (answer && strchr(answer, ';'))
        job->cluster = intern(g_strstrip(strchr(answer, ';') + 1));
    if (answer && !number_in(answer))
        fail_because(error, "sbatch named no job, but said: %s", answer);
    return number_in(answer);
}

GArray *slurm_queue(const Job *job, GError **error)
{
    g_autoptr(GStrvBuilder) command = command_for(job, "squeue");
    g_strv_builder_add_many(command, "--all", "--noheader", "--user", job->user, "--format=%A %F %T %r\t%Z", NULL);
    g_autofree char *listing = run(command, error);
    if (!listing)
        return NULL;

    g_autofree char *ending = g_strconcat("\t", job->folder, "\n", NULL);
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(QueueEntry));
    g_autoptr(GRegex) pattern =
        g_regex_new("^(\\d+) (\\d+) (\\w+) ([^\t\n]*)", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, listing, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *state = g_match_info_fetch(match, 3), *reason = g_match_info_fetch(match, 4);
        int end = 0;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        QueueEntry entry = {.id = matched_number(match, 1),
                            .array = matched_number(match, 2),
                            .is_running = g_str_equal(state, "RUNNING"),
                            .reason = intern(reason)};
        if (strncmp(listing + end, ending, strlen(ending)) == 0)
            g_array_append_val(entries, entry);
    }
    return entries;
}

bool slurm_cancel(const Job *job, int id, GError **error)
{
    g_autoptr(GStrvBuilder) command = command_for(job, "scancel");
    g_strv_builder_add(command, "--quiet");
    add_word(command, "%d", id);
    g_autofree char *answer = run(command, error);
    return answer != NULL;
}

int slurm_own_id(void)
{
    return number_in(g_getenv("SLURM_JOB_ID"));
}

int slurm_own_index(void)
{
    return number_in(g_getenv("SLURM_ARRAY_TASK_ID"));
}

int slurm_own_processors(void)
{
    return number_in(g_getenv("SLURM_CPUS_ON_NODE"));
}
