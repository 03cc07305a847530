/* Sends each request to the part that acts on it, unless it is being recorded, passed over or held for MotionEnd. */
#include "base/search_path.h"
#include "scene/state.h"

static const char *const *find_homes(const char *const *files, Arena *arena)
{
    const char *const *homes = NULL;
    for (; files && *files; files++)
        homes = search_path_join(homes, WORDS(path_folder(*files)), arena);
    return search_path_join(homes, WORDS("."), arena);
}

Scene *scene_new(const SceneOptions *options, Diagnostics *diagnostics)
{
    Scene *scene = g_new0(Scene, 1);
    scene->given = *options;
    scene->diagnostics = scene->counted = diagnostics_new_child(diagnostics);
    scene->muted = diagnostics_new_silent();
    scene->reader = rib_reader_new(&(RibReaderOptions){.diagnostics = scene->counted});
    scene->blocks = g_array_new(FALSE, FALSE, sizeof(SceneBlock));
    scene->branches = conditions_new();
    scene->motion.requests = g_ptr_array_new();
    scene->scratch = arena_new();
    scene->declarations = g_hash_table_new(NULL, NULL);
    scene->written_names = g_hash_table_new(NULL, NULL);
    scope_open(scene);
    scene->homes = find_homes(options->files, scene_scope(scene)->arena);
    options_init(scene);
    attributes_init(scene);
    return scene;
}

void scene_free(Scene *scene)
{
    if (!scene)
        return;
    if (scene->world) {
        scene->given.listener = (SceneListener){0};
        world_abandon(scene);
        world_end(scene);
    }
    while (scene->scope_count)
        scope_close(scene);
    g_hash_table_unref(scene->written_names);
    g_hash_table_unref(scene->declarations);
    arena_free(scene->scratch);
    g_ptr_array_unref(scene->motion.requests);
    g_array_unref(scene->branches);
    g_array_unref(scene->blocks);
    rib_reader_free(scene->reader);
    diagnostics_free(scene->muted);
    diagnostics_free(scene->counted);
    g_free(scene);
}

void frame_free(Frame *frame)
{
    if (frame)
        arena_free(frame->arena);
}

int scene_choose(Scene *scene, const Request *request, int argument, const char *const *choices)
{
    const char *word = request_string(request, argument);
    for (int i = 0; choices[i]; i++)
        if (g_str_equal(word, choices[i]))
            return i;
    g_autofree char *what =
        g_strjoin(" ", request_name(request), request_form(request->kind)->arguments[argument].name, NULL);
    return word_choose(word, choices, what, scene->diagnostics, request->arguments[argument].where);
}

static bool is_cancelled(const Scene *scene)
{
    return scene->given.cancel && *scene->given.cancel;
}

static bool is_passing_over(const Scene *scene)
{
    return scene->world && (scene->world->treatment == WORLD_SKIP || scene->world->abandoned);
}

bool scene_is_halted(const Scene *scene)
{
    return is_cancelled(scene) || scene->leaving_calls || (scene->world && scene->world->abandoned);
}

bool scene_enter_call(Scene *scene, Location where)
{
    if (scene->call_depth < DEEPEST_ARCHIVES) {
        scene->call_depth++;
        return true;
    }
    scene_error(scene, where, "archives and objects may be nested only %d deep", DEEPEST_ARCHIVES);
    scene->leaving_calls = true;
    return false;
}

static bool bounds_a_world(RequestKind kind)
{
    return kind == RIB_WORLD_BEGIN || kind == RIB_WORLD_END || kind == RIB_FRAME_BEGIN || kind == RIB_FRAME_END;
}

/* These options are not needed before WorldEnd, so what the scene means by a late one is clear. */
static bool may_come_late(RequestKind kind)
{
    switch (kind) {
    case RIB_OPTION:
    case RIB_PIXEL_SAMPLES:
    case RIB_PIXEL_FILTER:
    case RIB_PIXEL_VARIANCE:
    case RIB_EXPOSURE:
    case RIB_QUANTIZE:
    case RIB_IMAGER:
    case RIB_HIDER: return true;
    default: return false;
    }
}

static bool check_place(Scene *scene, const Request *request)
{
    unsigned traits = request_form(request->kind)->traits;
    if (!scene->world && traits & REQUEST_DRAWS) {
        scene_error(scene, request->where, "%s must come between WorldBegin and WorldEnd", request_name(request));
        return false;
    }
    if (scene->world && traits & REQUEST_OUTSIDE_WORLD && !bounds_a_world(request->kind)) {
        bool late = may_come_late(request->kind);
        diagnostics_report(scene->diagnostics, late ? SEVERITY_WARNING : SEVERITY_ERROR, request->where,
                           "%s %s come before WorldBegin", request_name(request), late ? "should" : "must");
        return late;
    }
    return true;
}

/* What was recorded from an archive file was read with the old declarations. */
static void note_declaration(Scene *scene, const Request *request)
{
    char *name = (char *)request_string(request, 0), *type = (char *)request_string(request, 1);
    if (g_hash_table_lookup(scene->declarations, name) == type)
        return;
    g_hash_table_insert(scene->declarations, name, type);
    for (int i = 0; i < scene->scope_count; i++)
        g_hash_table_remove_all(scene->scopes[i].files);
}

static void apply(Scene *scene, const Keys *keys)
{
    const Request *request = keys->requests[0];
    if (!check_place(scene, request))
        return;
    if (primitives_apply(scene, keys) || blocks_apply(scene, request) || spaces_apply(scene, keys) ||
        attributes_apply(scene, keys) || looks_apply(scene, keys) || recordings_apply(scene, request) ||
        archives_apply(scene, request) || options_apply(scene, keys) || displays_apply(scene, request) ||
        maps_apply(scene, request))
        return;
    if (request->kind == RIB_DECLARE)
        note_declaration(scene, request);
    else if (request->kind == RIB_MOTION_END)
        scene_error(scene, request->where, "MotionEnd has no MotionBegin");
}

static void begin_motion(Scene *scene, const Request *request)
{
    const Argument *times = &request->arguments[0];
    bool in_order = true;
    for (int i = 1; i < times->count; i++)
        in_order &= times->floats[i] >= times->floats[i - 1];
    scene->motion.begin = request_copy(request, scene->scratch);
    scene->motion.spoiled = !in_order || times->count < 1 || times->count > MOST_MOTION_TIMES;
    g_ptr_array_set_size(scene->motion.requests, 0);
    if (scene->motion.spoiled)
        scene_error(scene, times->where, "MotionBegin takes from 1 to %d times, in rising order", MOST_MOTION_TIMES);
}

static void end_motion(Scene *scene)
{
    const Request *begin = g_steal_pointer(&scene->motion.begin);
    Keys keys = {begin->arguments[0].count, begin->arguments[0].floats,
                 (const Request *const *)scene->motion.requests->pdata};
    int given = (int)scene->motion.requests->len;
    if (scene->motion.spoiled || given == 0)
        return;
    if (given != keys.count) {
        scene_error(scene, begin->where, "MotionBegin gives %d times, but its block holds %d request%s", keys.count,
                    given, given == 1 ? "" : "s");
        return;
    }
    scene->replayed = NULL;
    apply(scene, &keys);
}

static void add_motion_key(Scene *scene, const Request *request)
{
    MotionBlock *motion = &scene->motion;
    const Request *first = motion->requests->len ? motion->requests->pdata[0] : request;
    if (motion->spoiled)
        return;
    motion->spoiled = request->kind != first->kind || !request_kind_has(request->kind, REQUEST_MOVES);
    if (!motion->spoiled)
        g_ptr_array_add(motion->requests, request_copy(request, scene->scratch));
    else if (request->kind != RIB_MISTAKE)
        scene_error(scene, request->where, "%s cannot be in the motion block that began on line %d%s",
                    request_name(request), motion->begin->where.line,
                    request == first ? "" : ", whose requests must all be of one kind");
}

static void drop_open_motion(Scene *scene)
{
    if (scene->motion.begin)
        scene_error(scene, scene->motion.begin->where, "MotionBegin has no MotionEnd");
    scene->motion.begin = NULL;
}

/* Returns false if the request is not the motion block's to take. */
static bool motion_takes(Scene *scene, const Request *request)
{
    if (request->kind == RIB_MOTION_BEGIN || bounds_a_world(request->kind))
        drop_open_motion(scene);
    if (request->kind == RIB_MOTION_BEGIN)
        begin_motion(scene, request);
    else if (!scene->motion.begin || request->kind == RIB_READ_ARCHIVE || request->kind == RIB_DECLARE)
        return false;
    else if (request->kind == RIB_MOTION_END)
        end_motion(scene);
    else
        add_motion_key(scene, request);
    return true;
}

static void stop_after_many_errors(Scene *scene, Location where)
{
    if (scene->world && !scene->given.keep_going && !is_passing_over(scene) &&
        diagnostics_error_count(scene->counted) - scene_scope(scene)->outer_errors >= MOST_ERRORS) {
        report_note(scene->diagnostics, where, "too many errors; the rest of this world is not checked");
        world_abandon(scene);
    }
}

void scene_handle(const Request *request, void *data)
{
    Scene *scene = data;
    if (is_cancelled(scene)) {
        rib_reader_stop(scene->reader);
        return;
    }
    scene->leaving_calls &= scene->call_depth > 0;
    if (scene->leaving_calls)
        return;
    if (is_passing_over(scene) && !bounds_a_world(request->kind)) {
        if (!request_kind_has(request->kind, REQUEST_AS_WRITTEN))
            scope_note_strings(scene, request);
        return;
    }
    if (request_kind_has(request->kind, REQUEST_FOREIGN) || recording_takes(scene, request) ||
        conditions_take(scene, request))
        return;
    if (!motion_takes(scene, request))
        apply(scene, &(Keys){.count = 1, .requests = &request});
    if (!scene->motion.begin)
        arena_reset(scene->scratch);
    stop_after_many_errors(scene, request->where);
}

/* For requests that were read elsewhere. */
static void take_request(const Request *request, void *scene)
{
    rib_reader_learn(((Scene *)scene)->reader, request);
    scene_handle(request, scene);
}

void scene_read_file(Scene *scene, const char *path)
{
    if (!is_cancelled(scene))
        rib_read_file(scene->reader, path, NOWHERE, scene_handle, scene);
}

void scene_read_memory(Scene *scene, const char *name, const void *bytes, size_t size)
{
    if (!is_cancelled(scene))
        rib_read_memory(scene->reader, name, bytes, size, scene_handle, scene);
}

void scene_play_frame(Scene *scene, const Animation *animation, int frame)
{
    scene->numbering = animation_begin_frame(animation, frame);
    animation_play(animation, scene->numbering, take_request, scene);
    g_clear_pointer(&scene->numbering, numbering_free);
}

void scene_read_archive(Scene *scene, const char *path, Location where, RequestHandler *handler, void *data)
{
    if (scene->numbering)
        rib_read_file(scene->reader, path, where, numbering_filter,
                      &(NumberingFilter){scene->numbering, handler, data});
    else
        rib_read_file(scene->reader, path, where, handler, data);
}

void scene_finish(Scene *scene)
{
    if (is_cancelled(scene))
        return;
    recordings_finish(scene);
    drop_open_motion(scene);
    conditions_finish(scene);
    blocks_finish(scene);
}
