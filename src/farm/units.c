/* A unit's file has one line, "PHASE SLURM-JOB SECONDS", and then any message. */
#include "farm/units.h"

#include "batch/bands.h"
#include "compare/result.h"

#include <glib/gstdio.h>

static const char *const phase_names[] = {"waiting", "begun", "done", "failed"};

bool job_is_comparison(const Job *job)
{
    return job->variants && *job->variants;
}

bool job_has_assembly(const Job *job)
{
    return job->crops || job->result;
}

int unit_count(const Job *job)
{
    return (int)(job_is_comparison(job) ? g_strv_length(job->variants) : job->pictures->len * MAX(job->crops, 1));
}

const char *unit_noun(const Job *job)
{
    if (job_is_comparison(job))
        return "variant";
    return job->crops ? "crop" : "frame";
}

const JobPicture *unit_picture(const Job *job, int unit)
{
    return &g_array_index(job->pictures, JobPicture, unit / MAX(job->crops, 1));
}

int unit_crop(const Job *job, int unit)
{
    return job->crops ? unit % job->crops + 1 : 0;
}

const char *job_crop_folder(const Job *job)
{
    return job_path(job, "crops");
}

static char *state_name(int unit)
{
    return unit == UNIT_ASSEMBLY ? g_strdup("state/assembly") : g_strdup_printf("state/%d", unit);
}

static char *state_path(const Job *job, int unit)
{
    g_autofree char *name = state_name(unit);
    return g_build_filename(job->folder, name, NULL);
}

static UnitState read_state(const Job *job, int unit)
{
    g_autofree char *path = state_path(job, unit), *text = NULL;
    g_auto(GStrv) words = g_file_get_contents(path, &text, NULL, NULL) ? g_strsplit_set(text, " \n", 4) : NULL;
    for (UnitPhase phase = 0; words && g_strv_length(words) == 4 && phase < G_N_ELEMENTS(phase_names); phase++)
        if (g_str_equal(words[0], phase_names[phase]))
            return (UnitState){.phase = phase,
                               .slurm_job = (int)g_ascii_strtoll(words[1], NULL, 10),
                               .seconds = g_ascii_strtod(words[2], NULL),
                               .message = intern(words[3])};
    return (UnitState){.phase = UNIT_WAITING};
}

static bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool assembly_exists(const Job *job)
{
    for (guint i = 0; job->crops && i < job->pictures->len; i++)
        if (!exists(g_array_index(job->pictures, JobPicture, i).path))
            return false;
    return !job->result || exists(job->result);
}

/* Crops, and frames that only a movie needs, are removed once they have been assembled. */
static bool product_exists(const Job *job, int unit)
{
    if (unit == UNIT_ASSEMBLY)
        return assembly_exists(job);
    if (job_is_comparison(job)) {
        g_autoptr(Result) result = result_read(job->output, unit + 1);
        return result != NULL;
    }
    const char *picture = unit_picture(job, unit)->path;
    g_autofree char *crop = job->crops ? band_path(job_crop_folder(job), picture, unit_crop(job, unit)) : NULL;
    if (exists(crop ? crop : picture))
        return true;
    return (job->crops || job->drops_frames) && read_state(job, UNIT_ASSEMBLY).phase == UNIT_DONE &&
           assembly_exists(job);
}

UnitState unit_state(const Job *job, int unit)
{
    UnitState state = read_state(job, unit);
    return state.phase == UNIT_DONE && !product_exists(job, unit) ? (UnitState){.phase = UNIT_WAITING} : state;
}

bool unit_set_state(const Job *job, int unit, const UnitState *state, GError **error)
{
    g_autofree char *name = state_name(unit);
    g_autofree char *text = g_strdup_printf("%s %d %.4f\n%s", phase_names[state->phase], state->slurm_job,
                                            state->seconds, state->message ? state->message : "");
    return job_put(job, name, text, error);
}

void unit_reset(const Job *job, int unit)
{
    g_autofree char *path = state_path(job, unit);
    g_unlink(path);
}
