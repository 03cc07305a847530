#include "cli/farm.h"

#include "base/diagnostics.h"
#include "base/error.h"
#include "base/path.h"
#include "base/words.h"
#include "cli/progress.h"
#include "farm/rounds.h"
#include "farm/slurm.h"
#include "farm/status.h"
#include "farm/units.h"

#include <stdio.h>

#define JOB_SUFFIX ".farm"

/* Each look costs Slurm's controller a little, so a long wait looks ever less often. */
enum { FIRST_PAUSE_MICROSECONDS = 200000, LONGEST_PAUSE_MICROSECONDS = 30000000 };

static const Command status_command, resume_command, cancel_command;

int farm_report(const GError *error)
{
    fprintf(stderr, "ribtide farm: %s\n", error->message);
    return EXIT_FAILURE;
}

char **farm_take_sbatch_flags(const Command *command, int *argc, char **argv)
{
    int own = 0;
    while (own < *argc && !g_str_equal(argv[own], "--"))
        own++;
    g_auto(GStrv) flags = g_strdupv(argv + MIN(own + 1, *argc));
    argv[ *argc = own] = NULL;
    g_autoptr(GError) error = NULL;
    if (slurm_check_flags(flags, &error))
        return g_steal_pointer(&flags);
    command_misuse(command, "%s", error->message);
    return NULL;
}

char *farm_folder_for_scene(const char *scene)
{
    return g_strconcat(path_scene_stem(scene), JOB_SUFFIX, NULL);
}

static void print_hint(const Job *job, const char *verb, const char *purpose)
{
    g_autofree char *folder = word_for_shell(progress_short_path(job->folder));
    printf("To %s: ribtide farm %s %s\n", purpose, verb, folder);
}

int farm_start(Job *job)
{
    Round round;
    g_autoptr(GError) error = NULL;
    if (!round_start(job, &round, &error)) {
        farm_report(error);
        print_hint(job, "resume", "try again, with any new flags for sbatch after --");
        return EXIT_FAILURE;
    }
    if (!round.slurm_job) {
        puts("Nothing is missing, so nothing was submitted.");
        return EXIT_SUCCESS;
    }
    if (round.units)
        printf("Submitted %d %s%s in %d task%s as Slurm job %d.\n", round.units, unit_noun(job),
               round.units == 1 ? "" : "s", round.tasks, round.tasks == 1 ? "" : "s", round.slurm_job);
    else
        printf("Submitted the assembly as Slurm job %d.\n", round.slurm_job);
    print_hint(job, "status", "follow it");
    return EXIT_SUCCESS;
}

/* The only job in the current folder, or NULL after reporting a wrong call. */
static char *only_job(const Command *command)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GDir) here = g_dir_open(".", 0, NULL);
    for (const char *name; here && (name = g_dir_read_name(here));)
        if (job_is_in(name))
            g_strv_builder_add(builder, name);
    g_auto(GStrv) jobs = g_strv_builder_end(builder);
    if (g_strv_length(jobs) == 1)
        return g_strdup(jobs[0]);
    g_autofree char *list = g_strjoinv(", ", jobs);
    command_misuse(command, "name a job's folder; the current folder holds %s", *list ? list : "none");
    return NULL;
}

/* Reads the flags and then the job, named by its folder or its scene. NULL after reporting a wrong call. */
static Job *take_job(const Command *command, const GOptionEntry *flag, int argc, char **argv)
{
    g_auto(GStrv) names = NULL;
    const GOptionEntry flags[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &names, NULL, NULL},
        flag ? *flag : (GOptionEntry){0},
        {0},
    };
    if (!command_parse(command, flags, NULL, argc, argv))
        return NULL;
    if (names && names[1]) {
        command_misuse(command, "name one job");
        return NULL;
    }
    bool names_scene = names && g_file_test(names[0], G_FILE_TEST_IS_REGULAR);
    g_autofree char *folder = names_scene ? farm_folder_for_scene(names[0]) : NULL;
    if (!folder)
        folder = names ? g_strdup(names[0]) : only_job(command);
    g_autoptr(GError) error = NULL;
    Job *job = folder ? job_read(folder, &error) : NULL;
    if (error)
        command_misuse(command, "%s", error->message);
    return job;
}

static int run_status(int argc, char **argv)
{
    gboolean waits = FALSE;
    const GOptionEntry wait = {"wait", 'w', 0, G_OPTION_ARG_NONE, &waits, "First wait for the job to end", NULL};
    g_autoptr(Job) job = take_job(&status_command, &wait, argc, argv);
    if (!job)
        return EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) queue = slurm_queue(job, &error);
    for (gulong pause = FIRST_PAUSE_MICROSECONDS; waits && queue && queue->len; pause += pause / 16) {
        g_usleep(pause = MIN(pause, LONGEST_PAUSE_MICROSECONDS));
        g_array_unref(queue);
        queue = slurm_queue(job, &error);
    }
    if (!queue)
        return farm_report(error);

    JobCondition condition;
    g_autofree char *text = job_status(job, queue, &condition);
    printf("%s: %s", progress_short_path(job->folder), text);
    if (condition == JOB_ACTIVE || condition == JOB_FINISHED)
        return EXIT_SUCCESS;
    print_hint(job, "resume", "render what is missing");
    return EXIT_FAILURE;
}

static int run_resume(int argc, char **argv)
{
    g_auto(GStrv) sbatch_flags = farm_take_sbatch_flags(&resume_command, &argc, argv);
    g_autoptr(Job) job = sbatch_flags ? take_job(&resume_command, NULL, argc, argv) : NULL;
    if (!job)
        return EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) queue = slurm_queue(job, &error);
    if (queue && queue->len)
        fail_because(&error, "the job is still in Slurm's queue; wait for it, or cancel it first");
    if (error)
        return farm_report(error);

    job->user = intern(g_get_user_name());
    if (*sbatch_flags) {
        g_strfreev(job->sbatch_flags);
        job->sbatch_flags = g_steal_pointer(&sbatch_flags);
        job->cluster = NULL;
    }
    return job_write(job, &error) ? farm_start(job) : farm_report(error);
}

static int run_cancel(int argc, char **argv)
{
    g_autoptr(Job) job = take_job(&cancel_command, NULL, argc, argv);
    if (!job)
        return EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    if (!job_cancel(job, &error))
        return farm_report(error);
    puts("The job has stopped. What it finished is kept.");
    print_hint(job, "resume", "go on");
    return EXIT_SUCCESS;
}

static const Command status_command = {
    .name = "farm status",
    .arguments = "[JOB]",
    .summary = "Show what is done, running and failed, and the time left",
    .examples = "  ribtide farm status ocean.farm\n"
                "  ribtide farm status --wait && echo finished\n",
    .run = run_status,
};

static const Command resume_command = {
    .name = "farm resume",
    .arguments = "[JOB] [-- SBATCH-FLAG...]",
    .summary = "Render what is missing or failed, from the scene as it was submitted",
    .examples = "  ribtide farm resume ocean.farm\n"
                "  ribtide farm resume ocean.farm -- --partition=render --mem=16G\n",
    .run = run_resume,
};

static const Command cancel_command = {
    .name = "farm cancel",
    .arguments = "[JOB]",
    .summary = "Stop a job, and keep its finished frames",
    .examples = "  ribtide farm cancel ocean.farm\n",
    .run = run_cancel,
};

static const char *verb_of(const Command *command)
{
    return command->name + strlen("farm ");
}

static int run(int argc, char **argv)
{
    enum { VERBS_FOR_PEOPLE = 4 };
    const Command *const verbs[] = {&farm_submit_command, &status_command,    &resume_command,
                                    &cancel_command,      &farm_work_command, &farm_close_command};
    const char *verb = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        if (g_str_equal(verb, verb_of(verbs[i])))
            return verbs[i]->run(argc - 1, argv + 1);
    if (!g_str_equal(verb, "--help") && !g_str_equal(verb, "-h"))
        return command_misuse(&farm_command, "the first word must be submit, status, resume or cancel");

    printf("Usage:\n  ribtide farm %s\n\n%s\n\nCommands:\n", farm_command.arguments, farm_command.summary);
    for (int i = 0; i < VERBS_FOR_PEOPLE; i++)
        printf("  %-7s %s\n", verb_of(verbs[i]), verbs[i]->summary);
    printf("\nExamples:\n%s", farm_command.examples);
    return EXIT_SUCCESS;
}

const Command farm_command = {
    .name = "farm",
    .arguments = "submit|status|resume|cancel [ARGUMENT...]",
    .summary = "Render on a Slurm cluster",
    .examples = "  ribtide farm submit scenes/ocean.key -o sea.mp4 -- --partition=render --cpus-per-task=16\n"
                "  ribtide farm status ocean.farm\n"
                "  ribtide farm submit --help\n",
    .run = run,
};
