#include "preview/stage.h"

#include "base/search_path.h"
#include "base/snapshot.h"
#include "batch/inventory.h"
#include "batch/plan.h"
#include "output/output.h"
#include "scene/display.h"
#include "scene/transform.h"

#include <glib/gstdio.h>

struct Stage {
    BatchOptions options;
    Diagnostics *diagnostics;
    FrameList *all_frames;
    Source *source;

    Plan *plan; /* of the one reel of a RIB scene, or of the last reel played */
    int reel;
    GArray *pictures; /* the steps of a RIB scene that the user can see */

    Shot shot; /* of the last frame; no edits before the first */
    Frame *frame;
    GArray *controls;
    bool has_passes;        /* for that shot */
    GPtrArray *pass_files;  /* which go when others are made */
    GHashTable *fixed_maps; /* made from the user's pictures, once */

    GHashTable *known_files;
    GPtrArray *new_files;
};

/* One reading of a reel. */
typedef struct Take {
    Stage *stage;
    int step;
    bool in_pass;
    Diagnostics *diagnostics;
} Take;

void stage_note_file(const char *path, void *data)
{
    Stage *stage = data;
    const char *passes = g_getenv(PASSES_VARIABLE);
    if (!(passes && g_str_has_prefix(path, passes)) &&
        g_hash_table_add(stage->known_files, (char *)path_absolute(path)))
        g_ptr_array_add(stage->new_files, (char *)path_absolute(path));
}

GPtrArray *stage_take_files(Stage *stage)
{
    if (stage->frame)
        texture_set_list(stage->frame->textures, stage_note_file, stage);
    GPtrArray *files = stage->new_files;
    stage->new_files = g_ptr_array_new();
    return files;
}

static void list_pictures(Stage *stage)
{
    stage->plan = plan_new(stage->source, 0, &stage->options);
    for (int i = 0; i < stage->plan->count; i++)
        if (stage->plan->steps[i].chosen && !stage->plan->steps[i].is_pass)
            g_array_append_val(stage->pictures, i);
}

static void check_overrides(Stage *stage)
{
    const Overrides *overrides = &stage->options.overrides;
    if (!overrides->parameter_count && !overrides->shader_count)
        return;
    g_autoptr(Inventory) inventory = inventory_of_source(stage->source, 1, &stage->options, stage->diagnostics);
    if (!inventory_check_overrides(inventory, overrides, stage->diagnostics))
        g_array_set_size(stage->pictures, 0);
}

/* A plan says nothing of mistakes, and one of them may be why it has no picture. */
static void explain_emptiness(Stage *stage)
{
    if (source_reel_count(stage->source))
        inventory_free(inventory_of_source(stage->source, 1, &stage->options, stage->diagnostics));
    if (!diagnostics_error_count(stage->diagnostics))
        report_error(stage->diagnostics, (Location){.file = intern(stage->options.files[0])},
                     stage->options.frames == stage->all_frames || !stage->options.frames
                         ? "the scene has no WorldBegin, so there is nothing to show"
                         : "the scene has none of the chosen frames");
}

Stage *stage_new(const BatchOptions *options, Diagnostics *diagnostics)
{
    Stage *stage = g_new(Stage, 1);
    *stage = (Stage){.options = *options,
                     .diagnostics = diagnostics,
                     .all_frames = frame_list_parse("1-100000", NULL),
                     .pictures = g_array_new(FALSE, FALSE, sizeof(int)),
                     .controls = controls_new(),
                     .pass_files = g_ptr_array_new(),
                     .fixed_maps = g_hash_table_new(NULL, NULL),
                     .known_files = g_hash_table_new(NULL, NULL),
                     .new_files = g_ptr_array_new()};
    stage->options.shaders = shader_library_new();
    if (!options->frames && animation_is_among(options->files)) /* whichever of them the file asks to have written */
        stage->options.frames = stage->all_frames;
    for (const char *const *file = options->files; *file; file++)
        stage_note_file(*file, stage);

    stage->source = source_new(&stage->options, true, diagnostics);
    if (stage->source && source_reel_count(stage->source))
        list_pictures(stage);
    if (stage->pictures->len)
        check_overrides(stage);
    else if (stage->source)
        explain_emptiness(stage);
    return stage;
}

static void remove_passes(Stage *stage)
{
    for (guint i = 0; i < stage->pass_files->len; i++)
        g_unlink(stage->pass_files->pdata[i]);
    g_ptr_array_set_size(stage->pass_files, 0);
    stage->has_passes = false;
}

void stage_free(Stage *stage)
{
    remove_passes(stage);
    GHashTableIter maps;
    g_hash_table_iter_init(&maps, stage->fixed_maps);
    for (void *path = NULL; g_hash_table_iter_next(&maps, &path, NULL);)
        g_unlink(path);

    frame_free(stage->frame);
    plan_free(stage->plan);
    source_free(stage->source);
    shader_library_free(stage->options.shaders);
    frame_list_free(stage->all_frames);
    g_clear_pointer(&stage->shot.edits, g_array_unref);
    g_array_unref(stage->pictures);
    g_array_unref(stage->controls);
    g_ptr_array_unref(stage->pass_files);
    g_ptr_array_unref(stage->new_files);
    g_hash_table_unref(stage->fixed_maps);
    g_hash_table_unref(stage->known_files);
    g_free(stage);
}

int stage_picture_count(const Stage *stage)
{
    bool is_animation = stage->pictures->len && source_key_frame_count(stage->source);
    return is_animation ? source_reel_count(stage->source) : (int)stage->pictures->len;
}

double stage_frame_rate(const Stage *stage)
{
    return stage->source ? source_frame_rate(stage->source) : DEFAULT_FRAME_RATE;
}

GArray *stage_controls(const Stage *stage)
{
    return stage->controls;
}

/* NULL for a step that need not run now. */
static const PlannedStep *step_to_run(const Take *take)
{
    const Stage *stage = take->stage;
    const PlannedStep *step = take->step < stage->plan->count ? &stage->plan->steps[take->step] : NULL;
    return step && step->runs && !(step->is_pass && stage->has_passes) ? step : NULL;
}

static WorldTreatment begin_world(const SceneStep *step G_GNUC_UNUSED, void *data)
{
    Take *take = data;
    const PlannedStep *planned = step_to_run(take);
    take->in_pass = planned && planned->is_pass;
    return !planned ? WORLD_SKIP : take->in_pass ? WORLD_PASS : WORLD_PICTURE;
}

static void render_pass(Take *take, const Frame *frame)
{
    Stage *stage = take->stage;
    Output *output = output_open(frame, take->diagnostics);
    if (!output)
        return;
    ReyesOptions options = {
        .threads = stage->options.threads, .deliver = output_deliver, .data = output, .cancel = stage->options.cancel};
    if (reyes_render(frame, &options, take->diagnostics))
        output_commit(output, OUTPUT_FINAL);
    else
        output_abandon(output);
    for (int i = 0; i < frame->display_count; i++)
        g_ptr_array_add(stage->pass_files, (char *)frame->displays[i].path);
    texture_set_list(frame->textures, stage_note_file, stage);
}

static void end_world(const SceneStep *step G_GNUC_UNUSED, Frame *frame, void *data)
{
    Take *take = data;
    if (frame && shader_library_wait(take->stage->options.shaders, take->diagnostics)) {
        if (take->in_pass)
            render_pass(take, frame);
        else
            take->stage->frame = g_steal_pointer(&frame);
    }
    frame_free(frame);
    take->step++;
    take->in_pass = false;
}

static void make_map(const SceneStep *step, const MapRecipe *recipe, void *data)
{
    Take *take = data;
    Stage *stage = take->stage;
    const PlannedStep *planned = step_to_run(take);
    char *path = (char *)snapshot_pass_path(recipe->map);
    take->step++;
    if (!planned || g_hash_table_contains(stage->fixed_maps, path))
        return;
    for (const char *const *name = recipe->pictures; *name; name++) {
        const char *picture = search_path_find(step->folders, *name);
        stage_note_file(snapshot_path(picture ? picture : *name), stage);
    }
    if (!map_recipe_run(recipe, step->folders, stage->options.threads, take->diagnostics))
        return;
    if (planned->needs->len || planned->replaced_at < G_MAXINT)
        g_ptr_array_add(stage->pass_files, path);
    else
        g_hash_table_add(stage->fixed_maps, path);
}

static void use_shader(const ShaderRequest *use, void *data)
{
    Take *take = data;
    if (!take->in_pass)
        controls_add(take->stage->controls, use, &take->stage->options.overrides);
    for (const char *const *file = use->shader ? shader_files(use->shader) : NULL; file && *file; file++)
        stage_note_file(*file, take->stage);
}

static void use_archive(const char *path, void *take)
{
    stage_note_file(path, ((Take *)take)->stage);
}

static void choose_picture(Stage *stage, int index)
{
    if (!source_key_frame_count(stage->source)) {
        plan_choose_only(stage->plan, g_array_index(stage->pictures, int, index));
        return;
    }
    if (stage->reel != index) {
        plan_free(stage->plan);
        stage->plan = plan_new(stage->source, stage->reel = index, &stage->options);
    }
    plan_choose_only(stage->plan, g_array_index(stage->pictures, int, 0));
}

static void build(Stage *stage)
{
    const Shot *shot = &stage->shot;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new_child(stage->diagnostics);
    Take take = {.stage = stage, .diagnostics = diagnostics};
    SceneOptions options = {.shaders = stage->options.shaders,
                            .textures = stage->options.textures,
                            .overrides = stage->options.overrides,
                            .allow_programs = stage->options.allow_programs,
                            .cancel = stage->options.cancel,
                            .listener = {begin_world, end_world, make_map, use_shader, use_archive, &take}};
    options.overrides.width = shot->width;
    options.overrides.height = shot->height;
    options.overrides.keeps_shape = true;
    options.overrides.camera = shot->has_camera ? &shot->world_to_camera : NULL;
    edits_override(shot->edits, &options.overrides, arena);

    g_array_unref(stage->controls);
    stage->controls = controls_new();
    choose_picture(stage, MIN(shot->index, stage_picture_count(stage) - 1));
    source_play(stage->source, stage->reel, &options, diagnostics);
    if (diagnostics_error_count(diagnostics))
        g_clear_pointer(&stage->frame, frame_free);
    stage->has_passes = stage->frame;
}

const Frame *stage_frame(Stage *stage, const Shot *shot)
{
    const Shot *last = &stage->shot;
    bool same_moment = shot->index == last->index && shot->edits == last->edits;
    bool same_view = shot->width == last->width && shot->height == last->height &&
                     shot->has_camera == last->has_camera &&
                     matrix_equal(&shot->world_to_camera, &last->world_to_camera);
    if (!stage->pictures->len || (same_moment && same_view && stage->frame))
        return stage->frame;

    g_clear_pointer(&stage->frame, frame_free);
    if (!same_moment)
        remove_passes(stage);
    g_array_ref(shot->edits);
    g_clear_pointer(&stage->shot.edits, g_array_unref);
    stage->shot = *shot;
    build(stage);
    return stage->frame;
}
