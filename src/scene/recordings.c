/* Requests kept to be played again: objects, inline archives, and archive files that are read more than once. */
#include "scene/state.h"

typedef struct Recorded {
    const Request *request;
    SharedShape *shape;
    int world_serial; /* of the shape */
    struct Recorded *next;
} Recorded;

struct Recording {
    const Request *begin; /* NULL for a file */
    Recorded *first, **end;
    Arena *arena;
    int scope_count;
    int open_archives;  /* nested ones, while it is being recorded */
    const Basis *bases; /* an object's patches were counted for the bases in force when it was defined */
    int64_t length;     /* in requests, with those of the recordings that it plays */
    bool playing;
};

static Recording *recording_new(Scene *scene, const Request *begin)
{
    Recording *recording = ARENA_NEW(scene_scope(scene)->arena, Recording, 1);
    *recording = (Recording){.begin = begin ? scope_keep(scene, begin) : NULL,
                             .end = &recording->first,
                             .arena = scene_scope(scene)->arena,
                             .scope_count = scene->scope_count};
    return recording;
}

static void record(const Request *request, void *data)
{
    Recording *recording = data;
    Recorded *recorded = *recording->end = ARENA_NEW(recording->arena, Recorded, 1);
    recorded->request = request_copy(request, recording->arena);
    recording->end = &recorded->next;
    recording->length++;
}

Recording *recording_of_file(Scene *scene, const char *path, Location where)
{
    Recording *recording = recording_new(scene, NULL);
    scene_read_archive(scene, path, where, record, recording);
    return recording;
}

/* Knowing the length beforehand lets an explosion of instances be refused before it starts. */
static void count_nested(Scene *scene, Recording *recording, const Request *request)
{
    const Recording *nested = NULL;
    if (request->kind == RIB_OBJECT_INSTANCE)
        nested = SCOPE_LOOK_UP(scene, objects, request_string(request, 0));
    if (request->kind == RIB_READ_ARCHIVE)
        nested = SCOPE_LOOK_UP(scene, archives, request_string(request, 0));
    if (nested)
        recording->length += MIN(nested->length, MOST_REPLAYED_REQUESTS);
}

static void end_recording(Scene *scene)
{
    Recording *recording = g_steal_pointer(&scene->recording);
    Scope *scope = scene_scope(scene);
    g_hash_table_insert(recording->begin->kind == RIB_OBJECT_BEGIN ? scope->objects : scope->archives,
                        (char *)request_string(recording->begin, 0), recording);
}

void recordings_finish(Scene *scene)
{
    if (!scene->recording)
        return;
    const Request *begin = scene->recording->begin;
    scene_error(scene, begin->where, "%s has no %s", request_name(begin),
                begin->kind == RIB_OBJECT_BEGIN ? "ObjectEnd" : "ArchiveEnd");
    end_recording(scene);
}

static bool object_takes(Scene *scene, const Request *request)
{
    switch (request->kind) {
    case RIB_OBJECT_END: end_recording(scene); return true;
    case RIB_OBJECT_BEGIN:
    case RIB_WORLD_BEGIN:
    case RIB_WORLD_END:
    case RIB_FRAME_BEGIN:
    case RIB_FRAME_END: recordings_finish(scene); return false;
    case RIB_READ_ARCHIVE: /* Read once, now, so that the instances share its shapes. */
        return archives_apply(scene, request);
    default: record(request, scene->recording); return true;
    }
}

bool recording_takes(Scene *scene, const Request *request)
{
    Recording *recording = scene->recording;
    if (!recording)
        return false;
    count_nested(scene, recording, request);
    if (recording->begin->kind == RIB_OBJECT_BEGIN)
        return object_takes(scene, request);
    recording->open_archives += (request->kind == RIB_ARCHIVE_BEGIN) - (request->kind == RIB_ARCHIVE_END);
    if (recording->open_archives < 0)
        end_recording(scene);
    else
        record(request, recording);
    return true;
}

static bool may_play(Scene *scene, const Recording *recording, Location where)
{
    if (recording->playing) {
        scene_error(scene, where, "this archive or object includes itself");
    } else if (scene->replayed_count + recording->length > MOST_REPLAYED_REQUESTS) {
        scene_error(scene, where, "the instances and archives of one world may expand to only %d requests",
                    MOST_REPLAYED_REQUESTS);
    } else {
        return true;
    }
    scene->leaving_calls = true;
    return false;
}

void recording_play(Scene *scene, Recording *recording, Location where)
{
    if (!may_play(scene, recording, where) || !scene_enter_call(scene, where))
        return;
    int outer_scopes = scene->replay_scopes;
    scene->replay_scopes = MAX(outer_scopes, recording->scope_count);
    recording->playing = true;
    for (Recorded *each = recording->first; each && !scene_is_halted(scene); each = each->next) {
        if (each->world_serial != scene->world_count)
            each->shape = NULL;
        each->world_serial = scene->world_count;
        scene->replayed = each->request;
        scene->shared_shape = &each->shape;
        scene->replayed_count++;
        scene_handle(each->request, scene);
    }
    scene->replayed = NULL;
    recording->playing = false;
    scene->call_depth--;
    scene->replay_scopes = outer_scopes;
}

static void instance_object(Scene *scene, const Request *request)
{
    const char *handle = request_string(request, 0);
    Recording *object = SCOPE_LOOK_UP(scene, objects, handle);
    if (!object) {
        scene_error(scene, request->arguments[0].where, "no ObjectBegin has the handle \"%s\"", handle);
        return;
    }
    if (!block_open(scene, BLOCK_CALL, request->where))
        return;
    const Position origin = scene->state.position;
    scene->state.origin = &origin;
    if (object->bases != scene->default_bases)
        scene->state.bases = object->bases;
    recording_play(scene, object, request->where);
    block_close_through(scene, BLOCK_CALL);
}

bool recordings_apply(Scene *scene, const Request *request)
{
    switch (request->kind) {
    case RIB_OBJECT_INSTANCE: instance_object(scene, request); break;
    case RIB_OBJECT_BEGIN:
    case RIB_ARCHIVE_BEGIN:
        scene->recording = recording_new(scene, request);
        scene->recording->bases = scene->state.bases;
        break;
    case RIB_OBJECT_END: scene_error(scene, request->where, "ObjectEnd has no ObjectBegin"); break;
    case RIB_ARCHIVE_END: scene_error(scene, request->where, "ArchiveEnd has no ArchiveBegin"); break;
    default: return false;
    }
    return true;
}
