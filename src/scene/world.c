/* The steps of a scene: worlds, from WorldBegin to the finished frame, and Make... requests. */
#include "base/search_path.h"
#include "base/snapshot.h"
#include "scene/state.h"

#include <string.h>

static void set_muted(Scene *scene, bool muted)
{
    scene->diagnostics = muted ? scene->muted : scene->counted;
    rib_reader_set_diagnostics(scene->reader, scene->diagnostics);
    rib_reader_set_skimming(scene->reader, muted);
}

static bool has_failed(const Scene *scene)
{
    return diagnostics_error_count(scene->counted) > scene->forgiven;
}

int scene_frame_number(const Scene *scene)
{
    return scene->numbered ? scene->frame_number : scene->unnumbered_pictures + 1;
}

/* Files are written to the current folder, where an old copy beside the scene must not hide them. */
static const char *const *picture_folders(Scene *scene, const char *const *reads, Arena *arena)
{
    const char *const *folders = scene->options.folders[SEARCH_TEXTURES];
    for (; *reads; reads++)
        if (g_hash_table_contains(scene->written_names, path_file_name(*reads)))
            return search_path_join(WORDS("."), folders, arena);
    return folders;
}

static void note_written(Scene *scene, const char *const *paths)
{
    for (; *paths; paths++)
        g_hash_table_add(scene->written_names, (char *)path_file_name(*paths));
}

static void set_up_camera(Scene *scene)
{
    World *world = scene->world;
    Frame *frame = world->frame;
    CameraOptions options = scene->options.camera;
    if (world->treatment == WORLD_PICTURE)
        camera_override(&options, &scene->given.overrides);
    if (scene->options.zoom.movement)
        options.focal_length = spaces_at_shutter_open(scene, &scene->options.zoom).m[0][0];
    Matrix world_to_camera = spaces_at_shutter_open(scene, &world->position.transform);
    frame->camera = camera_new(&options, &world_to_camera, &world->projection);
    frame->crop = camera_crop(&frame->camera, options.crop);
    if (frame->crop.x_min >= frame->crop.x_end || frame->crop.y_min >= frame->crop.y_end) {
        scene_error(scene, frame->where, "the crop window %g %g %g %g holds no pixel of a %dx%d picture",
                    options.crop[0], options.crop[1], options.crop[2], options.crop[3], frame->camera.width,
                    frame->camera.height);
        world_abandon(scene);
    }
}

static void describe_to_shaders(Scene *scene, const char *const *texture_folders)
{
    const World *world = scene->world;
    const CameraOptions *options = &scene->options.camera;
    const Camera *camera = &world->frame->camera;
    const float format[] = {(float)camera->width, (float)camera->height, camera->pixel_aspect};
    const float lens[] = {float_min(options->lens[0], 1e38F), options->lens[1], options->lens[2]};

    Arena *arena = scene->scratch;
    const Setting *settings = settings_add_floats(scene->options.settings, "Format", format, 3, arena);
    settings = settings_add_floats(settings, "DeviceResolution", format, 3, arena);
    settings = settings_add_floats(settings, "FrameAspectRatio", &world->projection.frame_aspect, 1, arena);
    settings = settings_add_floats(settings, "CropWindow", options->crop, 4, arena);
    settings = settings_add_floats(settings, "DepthOfField", lens, 3, arena);
    settings = settings_add_floats(settings, "Shutter", options->shutter, 2, arena);
    settings = settings_add_floats(settings, "Clipping", options->clipping, 2, arena);

    ShadingWorldOptions description = {.world_to_camera = camera->world_to_camera,
                                       .camera_to_screen = world->projection.camera_to_screen,
                                       .screen_to_ndc = world->projection.screen_to_ndc,
                                       .ndc_to_raster = world->projection.ndc_to_raster,
                                       .frame_number = world->frame->number,
                                       .timed = scene->given.timed,
                                       .textures = world->frame->textures,
                                       .texture_folders = texture_folders};
    description.options = settings_flatten(settings, &description.option_count, arena);
    shading_world_describe(world->shading, &description);
}

static void start_building(Scene *scene)
{
    World *world = scene->world;
    world->primitives = g_array_new(FALSE, FALSE, sizeof(Primitive));
    world->frame->textures = texture_set_new(scene->given.textures);
    arena_defer(world->frame->arena, (GDestroyNotify)texture_set_free, world->frame->textures);
    world->shapes = shape_cache_new(world->frame->arena);
    world->frame->world = world->shading = shading_world_new(world->frame->arena);
    describe_to_shaders(scene, scene->options.folders[SEARCH_TEXTURES]);
}

void world_begin(Scene *scene, Location where)
{
    scope_open(scene);
    Arena *arena = arena_new();
    Frame *frame = ARENA_NEW(arena, Frame, 1);
    *frame = (Frame){.arena = arena, .number = scene_frame_number(scene), .where = where};
    World *world = scene->world = ARENA_NEW(scene_scope(scene)->arena, World, 1);
    *world = (World){.serial = ++scene->world_count,
                     .step = {.number = frame->number, .where = where},
                     .frame = frame,
                     .position = scene->state.position,
                     .outer_branches = scene->branches->len};
    scene->state.origin = &world->position;
    scene->replayed_count = 0;

    displays_describe(scene, false);
    const SceneListener *listener = &scene->given.listener;
    world->treatment = listener->begin_world ? listener->begin_world(&world->step, listener->data) : WORLD_PICTURE;
    scene->unnumbered_pictures += !scene->numbered && !world->step.depth_only;
    set_muted(scene, world->treatment == WORLD_SKIP);
    if (world->treatment == WORLD_PICTURE)
        displays_describe(scene, true);
    if (world->treatment == WORLD_PICTURE && scene->given.overrides.camera)
        scene->state.position = world->position = (Position){.transform.matrix = *scene->given.overrides.camera};
    for (int i = 0; world->treatment == WORLD_PASS && i < frame->display_count; i++)
        world->displays[i].path = snapshot_pass_path(world->displays[i].path);

    set_up_camera(scene);
    if (world->treatment >= WORLD_PASS)
        start_building(scene);
    spaces_enter_world(scene);
}

void world_abandon(Scene *scene)
{
    scene->world->abandoned = true;
    scene->motion.begin = NULL;
    scene->recording = NULL;
    set_muted(scene, true);
}

static const char *const *strings_in_scope(Scene *scene)
{
    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < scene->scope_count; i++) {
        GHashTableIter iterator;
        g_hash_table_iter_init(&iterator, scene->scopes[i].strings);
        for (void *string = NULL; g_hash_table_iter_next(&iterator, &string, NULL);)
            if (*(const char *)string)
                g_hash_table_add(all, string);
    }
    void **strings = g_hash_table_get_keys_as_array(all, NULL);
    arena_defer(scene_scope(scene)->arena, g_free, strings);
    return (const char *const *)strings;
}

/* Each setting is within its own limit, but they multiply. */
static void check_sampling(Scene *scene, const Frame *frame)
{
    const Sampling *sampling = &frame->sampling;
    const Camera *camera = &frame->camera;
    int x = sampling->x_samples, y = sampling->y_samples;
    if ((long long)camera->width * camera->height * x * y > MOST_SAMPLES)
        scene_error(scene, frame->where, "a %dx%d picture with %dx%d samples a pixel is past the limit of %lld samples",
                    camera->width, camera->height, x, y, MOST_SAMPLES);
    else if (float_max(sampling->filter_width[0] * (float)x, sampling->filter_width[1] * (float)y) >
             WIDEST_FILTER_IN_SAMPLES)
        scene_error(scene, frame->where,
                    "a %gx%g filter with %dx%d samples a pixel is past the limit of %d samples across",
                    sampling->filter_width[0], sampling->filter_width[1], x, y, WIDEST_FILTER_IN_SAMPLES);
    else if (camera->perspective && camera->lens_radius > WIDEST_LENS * camera->focal_distance)
        scene_error(scene, frame->where,
                    "DepthOfField gives a lens %g wide, over %d times its focal distance; the focal length is in the "
                    "scene's units",
                    2 * camera->lens_radius, 2 * WIDEST_LENS);
    else
        return;
    world_abandon(scene);
}

static void finish_frame(Scene *scene)
{
    World *world = scene->world;
    Frame *frame = world->frame;
    frame->sampling = scene->options.sampling;
    if (world->treatment == WORLD_PICTURE && scene->given.overrides.samples)
        frame->sampling.x_samples = frame->sampling.y_samples = scene->given.overrides.samples;
    check_sampling(scene, frame);
    describe_to_shaders(scene, world->step.folders);
    frame->imager = look_imager(scene);
    channels_choose(scene);
    frame->primitives = (const Primitive *)world->primitives->data;
    frame->primitive_count = (int)world->primitives->len;
}

void world_end(Scene *scene)
{
    World *world = scene->world;
    world->step.reads = strings_in_scope(scene);
    world->step.folders = picture_folders(scene, world->step.reads, scene_scope(scene)->arena);
    note_written(scene, world->step.writes);

    if (world->primitives)
        arena_defer(world->frame->arena, (GDestroyNotify)g_array_unref, world->primitives);
    bool built = world->primitives && !world->abandoned;
    if (built)
        finish_frame(scene);
    world->step.failed = has_failed(scene);
    if (!built || world->abandoned || (world->step.failed && !scene->given.keep_going))
        g_clear_pointer(&world->frame, frame_free);

    const SceneListener *listener = &scene->given.listener;
    if (listener->end_world)
        listener->end_world(&world->step, world->frame, listener->data);
    else
        frame_free(world->frame);

    if (world->abandoned)
        g_array_set_size(scene->branches, MIN(scene->branches->len, world->outer_branches));
    scene->world = NULL;
    scope_close(scene);
    set_muted(scene, false);
}

static void make_map(Scene *scene, const Request *request)
{
    MapRecipe recipe;
    if (!map_recipe_read(request, &recipe, scene->diagnostics))
        return;
    SceneStep step = {.number = scene_frame_number(scene),
                      .where = request->where,
                      .writes = WORDS(path_absolute(recipe.map)),
                      .reads = recipe.pictures,
                      .folders = picture_folders(scene, recipe.pictures, scene->scratch)};
    note_written(scene, step.writes);
    const SceneListener *listener = &scene->given.listener;
    if (listener->make_map)
        listener->make_map(&step, &recipe, listener->data);
}

bool maps_apply(Scene *scene, const Request *request)
{
    switch (request->kind) {
    case RIB_MAKE_TEXTURE:
    case RIB_MAKE_LAT_LONG_ENVIRONMENT:
    case RIB_MAKE_CUBE_FACE_ENVIRONMENT:
    case RIB_MAKE_SHADOW: make_map(scene, request); return true;
    default: return false;
    }
}
