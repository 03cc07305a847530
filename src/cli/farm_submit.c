#include "base/error.h"
#include "base/path.h"
#include "cli/farm.h"

#include "base/snapshot.h"
#include "cli/render_flags.h"
#include "cli/signals.h"
#include "compare/result.h"
#include "compare/variants.h"
#include "farm/pack.h"
#include "farm/slurm.h"
#include "farm/units.h"
#include "output/movie.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

enum { USUAL_RETRIES = 2, MOST_RETRIES = 100, MOST_CROPS = 10000 };

typedef struct Wishes {
    char *output, *folder, *movie;
    char **vary;
    int chunk, crops, at_once, retries;
} Wishes;

static void wishes_clear(Wishes *wishes)
{
    g_free(wishes->output);
    g_free(wishes->folder);
    g_free(wishes->movie);
    g_strfreev(wishes->vary);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wishes, wishes_clear)

/* Leaves the job the arguments that its tasks must read again. */
static bool read_flags(Wishes *wishes, RenderFlags *render_flags, Job *job, int argc, char **argv)
{
    const GOptionArg name = G_OPTION_ARG_FILENAME, count = G_OPTION_ARG_INT;
    const GOptionEntry flags[] = {
        {"output", 'o', 0, name, &wishes->output, "As for render; with --vary, the report's folder", "FILE"},
        {"movie", 0, 0, name, &wishes->movie, "Keep the frames, and make a movie of them too", "FILE"},
        {"crops", 0, 0, count, &wishes->crops, "Split each frame among N tasks, and join their crops", "N"},
        {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &wishes->vary, "As for compare: spread its variants", "NAME=A,B"},
        {"chunk", 0, 0, count, &wishes->chunk, "Give each task N frames (default: make at most 100 tasks)", "N"},
        {"at-once", 0, 0, count, &wishes->at_once, "Run at most N tasks together", "N"},
        {"retries", 0, 0, count, &wishes->retries, "Retry lost work N times (default: 2)", "N"},
        {"job", 0, 0, name, &wishes->folder, "Keep the snapshot and the logs here (default: SCENE.farm)", "FOLDER"},
        {0},
    };
    g_auto(GStrv) call = command_strip_flags(flags, argv);
    job->arguments = g_strdupv(call + 1);
    return command_parse(&farm_submit_command, flags, render_flags_group(render_flags), argc, argv);
}

static const char *find_misuse(const Wishes *wishes, const BatchOptions *options)
{
    bool output_is_movie = wishes->output && !wishes->vary && movie_is_named(wishes->output);
    for (const char *const *file = options->files; *file; file++)
        if (source_is_pipe(*file))
            return "name a scene file; nodes cannot read a pipe";
    if (wishes->chunk < 0 || wishes->at_once < 0)
        return "--chunk and --at-once take a number from 1 up";
    if (wishes->crops < 0 || wishes->crops > MOST_CROPS)
        return "--crops takes a number from 1 to 10000";
    if (wishes->retries < 0 || wishes->retries > MOST_RETRIES)
        return "--retries takes a number from 0 to 100";
    if (wishes->movie && !movie_is_named(wishes->movie))
        return "--movie takes a name such as sea.mp4 or sea.gif";
    if (output_is_movie + !!wishes->movie + !!wishes->crops + !!wishes->vary > 1)
        return "a job makes one of a movie, --crops or --vary";
    if (wishes->vary && wishes->output && (!*wishes->output || g_file_test(wishes->output, G_FILE_TEST_IS_REGULAR)))
        return "with --vary, --output takes a folder's name";
    if (wishes->output && !wishes->vary && !output_names_file(wishes->output))
        return "--output takes a file's name, such as out/sea.####.tif";
    return NULL;
}

/* An earlier job's folder may be replaced once Slurm is done with it. Anything else of that name is the user's. */
static bool check_folder(const char *folder, GError **error)
{
    if (!job_is_in(folder)) {
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
        return !g_file_test(folder, G_FILE_TEST_EXISTS) || (listing && !g_dir_read_name(listing)) ||
               fail_because(error, "\"%s\" exists, and is not a farm job; name another folder with --job", folder);
    }
    g_autoptr(Job) earlier = job_read(folder, error);
    g_autoptr(GArray) queue = earlier ? slurm_queue(earlier, error) : NULL;
    if (queue && queue->len)
        return fail_because(error,
                            "the job in \"%s\" is still in Slurm's queue; cancel it, or give this one its own folder "
                            "with --job and its own pictures",
                            folder);
    return queue != NULL;
}

static BatchResult pack_pictures(Job *job, const Wishes *wishes, BatchOptions options, Diagnostics *diagnostics)
{
    job->drops_frames = wishes->output && movie_is_named(wishes->output);
    const char *movie_path = job->drops_frames ? wishes->output : wishes->movie;
    g_autoptr(Movie) movie = movie_path ? movie_new(movie_path, diagnostics) : NULL;
    if (movie_path && !movie)
        return BATCH_FAILED;
    job->result = movie ? path_absolute(movie_path) : NULL;
    options.overrides.output = job->drops_frames ? movie_frame_pattern(movie) : wishes->output;
    return job_pack_scene(job, &options, 1, diagnostics);
}

static BatchResult pack_comparison(Job *job, const Wishes *wishes, BatchOptions options, Diagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Variants) variants = variants_new((const char *const *)wishes->vary, &options.overrides, &error);
    if (!variants) {
        command_misuse(&farm_submit_command, "%s", error->message);
        return BATCH_MISUSED;
    }
    BatchResult check = variants_check(variants, &options, diagnostics);
    if (check != BATCH_DONE)
        return check;

    job->output = path_absolute(wishes->output ? wishes->output : "comparison");
    g_autofree char *page = g_build_filename(job->output, "index.html", NULL);
    job->result = intern(page);
    job->axes = g_strdupv(wishes->vary);
    job->variants = g_new0(char *, variants->count + 1);
    g_autofree BatchOptions *batches = g_new(BatchOptions, variants->count);
    for (int i = 0; i < variants->count; i++) {
        job->variants[i] = g_strdup(variants->all[i].label);
        batches[i] = options;
        batches[i].overrides = variants->all[i].overrides;
    }
    return job_pack_scene(job, batches, variants->count, diagnostics);
}

/* The job is put together under another name, so that a typo leaves an earlier job as it was. */
static int pack(Job *job, const char *folder, const Wishes *wishes, const BatchOptions *options)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    BatchResult result = (wishes->vary ? pack_comparison : pack_pictures)(job, wishes, *options, diagnostics);
    if (result != BATCH_DONE)
        return exit_status_of(result);
    if (!unit_count(job))
        return EXIT_SUCCESS;

    g_autoptr(GError) error = NULL;
    if (!job_pack_program(job, folder, &error) || !job_write(job, &error) || !check_folder(folder, &error))
        return farm_report(error);
    remove_tree(folder);
    if (g_rename(job->folder, folder) != 0 &&
        !fail_because(&error, "cannot make \"%s\": %s", folder, g_strerror(errno)))
        return farm_report(error);
    job->folder = intern(folder);

    /* An earlier comparison's pictures must not stand in for a variant that gets lost. */
    for (int unit = 0; job_is_comparison(job) && !options->skip_existing && unit < unit_count(job); unit++)
        result_remove(job->output, unit + 1);
    return EXIT_SUCCESS;
}

/* With every link resolved, which is how the other verbs will know it. The folder need not exist. */
static char *real_folder(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(path_absolute(folder));
    g_mkdir_with_parents(parent, 0777);
    g_autofree char *name = g_path_get_basename(path_absolute(folder)), *real_parent = realpath(parent, NULL);
    char *real = realpath(folder, NULL);
    return real ? real : g_build_filename(real_parent ? real_parent : parent, name, NULL);
}

static int submit(Job *job, const Wishes *wishes, BatchOptions *options)
{
    g_autofree char *usual = farm_folder_for_scene(options->files[g_strv_length((char **)options->files) - 1]);
    g_autofree char *folder = real_folder(wishes->folder ? wishes->folder : usual);
    g_autofree char *draft = g_strconcat(folder, ".XXXXXX", NULL);
    g_autoptr(GError) error = NULL;
    if (!check_folder(folder, &error))
        return farm_report(error);
    if (!g_mkdtemp_full(draft, 0777) && !fail_because(&error, "cannot make \"%s\": %s", folder, g_strerror(errno)))
        return farm_report(error);

    job->folder = intern(draft);
    options->cancel = signals_catch();
    int status = pack(job, folder, wishes, options);
    remove_tree(draft);
    signals_pass_on();
    if (status == EXIT_SUCCESS && !unit_count(job))
        puts("There is no picture to render, so nothing was submitted.");
    return status == EXIT_SUCCESS && unit_count(job) ? farm_start(job) : status;
}

static int run(int argc, char **argv)
{
    g_autoptr(Job) job = job_new();
    g_auto(Wishes) wishes = {.retries = USUAL_RETRIES};
    g_autoptr(RenderFlags) render_flags = render_flags_new();
    job->sbatch_flags = farm_take_sbatch_flags(&farm_submit_command, &argc, argv);
    if (!job->sbatch_flags || !read_flags(&wishes, render_flags, job, argc, argv))
        return EXIT_USAGE;
    BatchOptions options = render_flags_options(render_flags);
    const char *misuse = find_misuse(&wishes, &options);
    if (misuse)
        return command_misuse(&farm_submit_command, "%s", misuse);

    job->home = path_absolute(".");
    job->user = intern(g_get_user_name());
    job->crops = wishes.crops;
    job->chunk = wishes.chunk || !wishes.crops ? wishes.chunk : 1;
    job->at_once = wishes.at_once;
    job->retries = wishes.retries;
    return submit(job, &wishes, &options);
}

const Command farm_submit_command = {
    .name = "farm submit",
    .arguments = "FILE... [-- SBATCH-FLAG...]",
    .summary = "Check a scene, take a snapshot of it, and render that as a Slurm job array",
    .examples = "  ribtide farm submit scenes/ocean.key -o sea.mp4 -- --partition=render --cpus-per-task=16\n"
                "  ribtide farm submit scenes/ocean.key --frames 1-96 --chunk 8 -o out/sea.####.tif --movie sea.mp4\n"
                "  ribtide farm submit scenes/ocean.rib --size 16000x9000 --crops 64 -o poster.tif\n"
                "  ribtide farm submit scenes/ocean.key --frames 40 --vary wave.Km=0.01,0.03,0.1 -o look\n",
    .run = run,
};
