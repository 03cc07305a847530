#include "batch/batch.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/pending_file.h"
#include "batch/inventory.h"
#include "batch/jobs.h"
#include "batch/plan.h"

/* The reading thread's view of a batch. */
typedef struct Batch {
    Crew crew;
    const Plan *plan; /* of the current reel; NULL if every step is run as it stands */
    int step, steps_met;
    double world_share, frame_rate;
    gint64 reading_since;
    GHashTable *maps;          /* from each map to the recipe that last made it */
    GHashTable *written_names; /* of all files so far */
    GHashTable *swept_folders;
} Batch;

static const PlannedStep *planned_step(const Batch *batch)
{
    static const PlannedStep unplanned = {.chosen = true, .runs = true};
    return batch->plan && batch->step < batch->plan->count ? &batch->plan->steps[batch->step] : &unplanned;
}

static WorldTreatment begin_world(const SceneStep *step G_GNUC_UNUSED, void *batch)
{
    const PlannedStep *planned = planned_step(batch);
    if (!planned->runs)
        return WORLD_SKIP;
    return planned->is_pass ? WORLD_PASS : WORLD_PICTURE;
}

static void sweep_folders(Batch *batch, const char *const *paths)
{
    for (; *paths && !batch->crew.options->check_only; paths++)
        if (g_hash_table_add(batch->swept_folders, (char *)path_folder(*paths)))
            pending_file_sweep(path_folder(*paths));
}

static void end_step(Batch *batch, const SceneStep *step)
{
    for (const char *const *path = step->writes; *path; path++)
        g_hash_table_add(batch->written_names, (char *)path_file_name(*path));
    batch->step++;
    batch->steps_met++;
    batch->reading_since = g_get_monotonic_time();
}

static void end_world(const SceneStep *step, Frame *frame, void *data)
{
    Batch *batch = data;
    const PlannedStep *planned = planned_step(batch);
    FrameReport report = {.number = step->number,
                          .path = planned->writes ? planned->writes[0] : step->writes[0],
                          .is_pass = batch->plan ? planned->is_pass : step->depth_only,
                          .frame_rate = batch->frame_rate,
                          .outcome = FRAME_SKIPPED,
                          .read_seconds = seconds_since(batch->reading_since)};
    if (planned->runs || planned->exists)
        sweep_folders(batch, planned->writes ? planned->writes : step->writes);
    if (planned->runs)
        jobs_add_frame(&batch->crew, step, frame, &report, batch->world_share);
    else if (planned->exists)
        jobs_report(&batch->crew, &report, batch->world_share);
    end_step(batch, step);
}

/* Each frame of an animation asks for the same textures. */
static bool is_already_made(const Batch *batch, const MapRecipe *recipe)
{
    for (const char *const *picture = recipe->pictures; *picture; picture++)
        if (g_hash_table_contains(batch->written_names, path_file_name(*picture)))
            return false;
    const MapRecipe *last = g_hash_table_lookup(batch->maps, path_absolute(recipe->map));
    return last && map_recipe_equal(last, recipe);
}

static void make_map(const SceneStep *step, const MapRecipe *recipe, void *data)
{
    Batch *batch = data;
    if (planned_step(batch)->runs && !batch->crew.options->check_only && !is_already_made(batch, recipe)) {
        g_hash_table_insert(batch->maps, (char *)path_absolute(recipe->map), g_memdup2(recipe, sizeof *recipe));
        sweep_folders(batch, step->writes);
        jobs_add_map(&batch->crew, step, recipe);
    }
    end_step(batch, step);
}

static int count_worlds(const Plan *plan)
{
    int count = 0;
    for (int i = 0; plan && i < plan->count; i++)
        count += !plan->steps[i].is_map && (plan->steps[i].runs || plan->steps[i].exists);
    return count;
}

static void run_reel(Batch *batch, const Source *source, int reel, const Plan *plan)
{
    const BatchOptions *options = batch->crew.options;
    batch->plan = plan;
    batch->step = 0;
    batch->frame_rate = source_frame_rate(source);
    batch->world_share = 1.0 / source_reel_count(source) / MAX(1, count_worlds(plan));
    SceneOptions scene = {
        .shaders = options->shaders,
        .textures = options->textures,
        .overrides = options->overrides,
        .allow_programs = options->allow_programs,
        .keep_going = options->keep_going,
        .timed = options->measure,
        .cancel = options->cancel,
        .listener = {.begin_world = begin_world, .end_world = end_world, .make_map = make_map, .data = batch}};
    scene.overrides.output = plan ? plan->output : NULL;
    source_play(source, reel, &scene, batch->crew.diagnostics);
}

static bool changes_shaders(const Overrides *overrides)
{
    return overrides->parameter_count || overrides->shader_count;
}

static bool needs_plan(const BatchOptions *options)
{
    return options->frames || options->skip_existing || options->count_first || options->bands.count ||
           overrides_change_picture(&options->overrides);
}

/* Reports the scene's own mistakes to `of_scene`, and the overrides' to `of_overrides`. */
static bool overrides_fit(const Source *source, const BatchOptions *options, Diagnostics *of_scene,
                          Diagnostics *of_overrides)
{
    /* A library tells of a shader's mistakes once, so the batch's own must not hear of them in silence. */
    g_autoptr(ShaderLibrary) shaders = shader_library_new();
    BatchOptions whole_reel = *options;
    whole_reel.frames = NULL;
    whole_reel.shaders = shaders;
    g_autoptr(Inventory) inventory = inventory_of_source(source, 1, &whole_reel, of_scene);
    return inventory_check_overrides(inventory, &options->overrides, of_overrides);
}

/* A shader may seem to be missing only because a mistake hides the part of the scene that names it. */
static BatchResult check_shader_overrides(const Source *source, const BatchOptions *options, Diagnostics *diagnostics)
{
    g_autoptr(Diagnostics) of_scene = diagnostics_new_silent(), of_overrides = diagnostics_new_silent();
    if (!changes_shaders(&options->overrides) || overrides_fit(source, options, of_scene, of_overrides))
        return BATCH_DONE;
    overrides_fit(source, options, diagnostics, diagnostics);
    return diagnostics_error_count(of_scene) ? BATCH_FAILED : BATCH_MISUSED;
}

static bool reuses_passes(const Plan *plan)
{
    for (const PlannedStep *step = plan->steps; step < plan->steps + plan->count; step++)
        if (step->is_pass && step->replaced_at != G_MAXINT)
            return true;
    return false;
}

static BatchResult run_source(Batch *batch, const Source *source)
{
    const BatchOptions *options = batch->crew.options;
    Diagnostics *diagnostics = batch->crew.diagnostics;
    bool planned = needs_plan(options) || source_key_frame_count(source);
    int reel_count = source_reel_count(source);
    g_autoptr(Plan) plan = planned && reel_count ? plan_new(source, 0, options) : NULL;
    if (crew_is_cancelled(&batch->crew))
        return BATCH_STOPPED;
    BatchResult check = plan_check(plan, source, options, diagnostics)
                            ? check_shader_overrides(source, options, diagnostics)
                            : BATCH_MISUSED;
    if (check != BATCH_DONE)
        return check;

    if (options->on_reused_passes && plan && reuses_passes(plan))
        options->on_reused_passes(diagnostics, options->observer.data);
    batch->crew.share_done = planned ? 0 : -1;
    batch->crew.queue = queue_new(parallel_thread_count(options->threads));
    for (int reel = 0; reel < reel_count && !crew_is_cancelled(&batch->crew); reel++) {
        if (reel > 0) {
            plan_free(plan);
            plan = plan_new(source, reel, options);
        }
        run_reel(batch, source, reel, plan);
    }
    queue_free(batch->crew.queue);

    if (crew_is_cancelled(&batch->crew))
        return BATCH_STOPPED;
    if (diagnostics_error_count(diagnostics))
        return BATCH_FAILED;
    if (batch->steps_met == 0)
        report_warning(diagnostics, NOWHERE, "the scene has no WorldBegin, so there is nothing to render");
    return BATCH_DONE;
}

BatchResult batch_run(const BatchOptions *options, Diagnostics *diagnostics)
{
    BatchOptions own = *options;
    g_autoptr(Diagnostics) counted = diagnostics_new_child(diagnostics);
    g_autoptr(ShaderLibrary) shaders = options->shaders ? NULL : shader_library_new();
    g_autoptr(TextureStore) textures = options->textures ? NULL : texture_store_new(0);
    g_autoptr(GError) error = NULL;
    g_autoptr(GlRenderer) gl =
        options->uses_gl && !options->gl && !options->check_only ? gl_renderer_new(&error) : NULL;
    if (error) {
        report_error(diagnostics, NOWHERE, "%s", error->message);
        return BATCH_FAILED;
    }
    own.gl = gl ? gl : options->gl;
    own.shaders = shaders ? shaders : options->shaders;
    own.textures = textures ? textures : options->textures;

    g_autoptr(GHashTable) maps = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) written_names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) swept_folders = g_hash_table_new(NULL, NULL);
    Batch batch = {.crew = {.options = &own, .diagnostics = counted},
                   .reading_since = g_get_monotonic_time(),
                   .maps = maps,
                   .written_names = written_names,
                   .swept_folders = swept_folders};
    g_autoptr(Source) source = source_new(&own, needs_plan(&own) || changes_shaders(&own.overrides), counted);
    if (!source)
        return BATCH_FAILED;
    g_mutex_init(&batch.crew.observer_lock);
    BatchResult result = run_source(&batch, source);
    g_mutex_clear(&batch.crew.observer_lock);
    return result;
}
