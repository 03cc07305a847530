#include "farm/pack.h"

#include "base/error.h"
#include "base/search_path.h"
#include "base/snapshot.h"
#include "farm/units.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

enum { SKETCH_SHADING_RATE = 64 };

static const char *snapshot_folder(const Job *job)
{
    return job_path(job, "snapshot");
}

void job_enter_snapshot(const Job *job)
{
    g_setenv(SNAPSHOT_VARIABLE, snapshot_folder(job), TRUE);
    g_setenv("XDG_CACHE_HOME", job_path(job, "cache"), TRUE);
}

static ShaderLibrary *library_new(const Job *job, bool every_isa)
{
    return shader_library_new_with(
        &(ShaderLibraryOptions){.cache_folder = job_path(job, "cache/ribtide/shaders"), .every_isa = every_isa});
}

static void add_if_picture(Inventory *inventory, const char *name)
{
    for (guint i = 0; name && i < inventory->picture_folders->len; i++) {
        const char *path = search_path_find((const char *[]){inventory->picture_folders->pdata[i], NULL}, name);
        if (path)
            g_ptr_array_add(inventory->files, (char *)path);
    }
}

/* A shader may name a map in its text or as a default, which the scene then never mentions. */
static void add_pictures_of_shader(Inventory *inventory, const IrShader *ir)
{
    for (int i = 0; i < ir->value_count; i++)
        if (ir->values[i].type == IR_STRING && ir->values[i].is_constant)
            add_if_picture(inventory, ir->values[i].constant.s);
    for (int i = 0; i < ir->parameter_count; i++) {
        const NamedValue *defaults = &ir->parameters[i].defaults;
        for (int k = 0; defaults->type == VALUE_STRING && k < defaults->count; k++)
            add_if_picture(inventory, defaults->strings[k]);
    }
}

static bool copy_files(const Job *job, Inventory *inventory, const Overrides *overrides, GError **error)
{
    for (guint i = 0; i < inventory->shaders->len; i++) {
        const Shader *shader = g_array_index(inventory->shaders, ShaderUse, i).shader;
        if (shader && shader_ir(shader))
            add_pictures_of_shader(inventory, shader_ir(shader));
    }
    for (int i = 0; i < overrides->parameter_count; i++)
        add_if_picture(inventory, overrides->parameters[i].value);
    for (guint i = 0; i < inventory->files->len; i++)
        if (!snapshot_add(snapshot_folder(job), inventory->files->pdata[i], error))
            return false;
    return true;
}

static bool list_pictures(Job *job, const Inventory *inventory, GError **error)
{
    job->output = inventory->output;
    job->frame_rate = inventory->frame_rate;
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < inventory->pictures->len; i++) {
        const PlannedPicture *picture = &g_array_index(inventory->pictures, PlannedPicture, i);
        if (!g_hash_table_add(paths, (char *)picture->path))
            return fail_because(error, "several frames write \"%s\"; number them with a flag like -o out/shot.####.tif",
                                picture->path);
        if (picture->exists && job->crops)
            continue;
        if (picture->exists && !unit_set_state(job, (int)job->pictures->len, &(UnitState){.phase = UNIT_DONE}, error))
            return false;
        g_array_append_vals(job->pictures, &(JobPicture){picture->number, picture->path}, 1);
    }
    return true;
}

/* The scene's mistakes are left for the check, which meets them again. */
static bool take_snapshot(Job *job, const BatchOptions *batches, int count, GError **error)
{
    g_autoptr(ShaderLibrary) shaders = library_new(job, false);
    g_autoptr(Diagnostics) silence = diagnostics_new_silent();
    if (!snapshot_begin(snapshot_folder(job), error))
        return false;
    for (int i = 0; i < count; i++) {
        BatchOptions options = batches[i];
        options.shaders = shaders;
        g_autoptr(Inventory) inventory = inventory_take(&options, silence);
        if (inventory && !copy_files(job, inventory, &options.overrides, error))
            return false;
        if (inventory && i == 0 && !job_is_comparison(job) && !list_pictures(job, inventory, error))
            return false;
    }
    return true;
}

/* Only shading can tell that a map is missing, so the first frame is drawn roughly, into the job's folder. */
static bool sketch_first_frame(const Job *job, BatchOptions options, Diagnostics *diagnostics)
{
    g_autofree char *number = g_strdup_printf("%d", unit_picture(job, 0)->number);
    g_autoptr(FrameList) first = frame_list_parse(number, NULL);
    options.frames = first;
    options.skip_existing = options.uses_gl = false;
    options.overrides.output = job_path(job, "sketch/first.tif");
    options.overrides.output_alone = true;
    options.overrides.samples = 1;
    options.overrides.shading_rate = SKETCH_SHADING_RATE;

    /* A frame with several pictures does not fit one name, which is no mistake of the user's. */
    g_autoptr(Diagnostics) silence = diagnostics_new_silent();
    g_setenv(PASSES_VARIABLE, job_path(job, "sketch"), TRUE);
    bool failed = batch_run(&options, silence) == BATCH_FAILED && batch_run(&options, diagnostics) == BATCH_FAILED;
    g_unsetenv(PASSES_VARIABLE);
    remove_tree(job_path(job, "sketch"));
    return !failed;
}

BatchResult job_pack_scene(Job *job, const BatchOptions *batches, int count, Diagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    if (!take_snapshot(job, batches, count, &error)) {
        report_error(diagnostics, NOWHERE, "%s", error->message);
        return BATCH_FAILED;
    }
    job_enter_snapshot(job);
    g_autoptr(ShaderLibrary) shaders = library_new(job, true);
    BatchResult best = BATCH_STOPPED;
    for (int i = 0; i < count && !*batches->cancel; i++) {
        BatchOptions check = batches[i];
        check.shaders = shaders;
        check.check_only = true;
        check.skip_existing = false; /* A frame that is kept now may be missing when the job resumes. */
        BatchResult result = batch_run(&check, diagnostics);
        check.check_only = false;
        if (result == BATCH_DONE && job->pictures->len && !sketch_first_frame(job, check, diagnostics))
            result = BATCH_FAILED;
        if (result == BATCH_FAILED && count > 1)
            report_warning(diagnostics, NOWHERE, "variant %d will fail: %s", i + 1, job->variants[i]);
        best = MIN(best, result);
    }
    g_unsetenv(SNAPSHOT_VARIABLE);
    return *batches->cancel ? BATCH_STOPPED : best;
}

bool job_pack_program(const Job *job, const char *final_folder, GError **error)
{
    g_autoptr(GFile) self = g_file_new_for_path("/proc/self/exe"), copy = g_file_new_for_path(job_path(job, "ribtide"));
    g_autofree char *quoted = g_shell_quote(final_folder);
    g_autofree char *script =
        g_strconcat("#!/bin/sh\n"
                    "job=",
                    quoted,
                    "\n"
                    "case $1 in\n"
                    "work) id=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID ;;\n"
                    "*) id=$SLURM_JOB_ID ;;\n"
                    "esac\n"
                    "exec \"$job/ribtide\" farm \"$1\" \"$job\" \"$2\" >>\"$job/logs/$id.log\" 2>&1\n",
                    NULL);
    g_mkdir(job_path(job, "logs"), 0777);
    return g_file_copy(self, copy, G_FILE_COPY_NONE, NULL, NULL, NULL, error) && job_put(job, "run.sh", script, error);
}
