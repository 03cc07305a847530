/* Reads a .key file, and sorts its requests into shared lines, keys and timing. */
#include "anim/script.h"
#include "base/path.h"

#include <math.h>

typedef struct KeyReading {
    Animation *animation;
    Diagnostics *diagnostics;
    Key *open_key;
    GPtrArray *tweens; /* requests, which may name keys that come later */
    const Request *frames;
    double last_key_frame; /* of any curve */
} KeyReading;

static bool animation_is_key_file(const char *path)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    return g_str_has_suffix(name, ".key") || g_str_has_suffix(name, ".key.gz");
}

bool animation_is_among(const char *const *paths)
{
    while (*paths && !animation_is_key_file(*paths))
        paths++;
    return *paths != NULL;
}

static Key *add_key(Animation *animation, int number, Location where)
{
    Key *key = ARENA_NEW(animation->arena, Key, 1);
    *key = (Key){.number = number, .where = where, .requests = g_ptr_array_new()};
    arena_defer(animation->arena, (GDestroyNotify)g_ptr_array_unref, key->requests);
    g_ptr_array_add(animation->keys, key);
    return key;
}

static void check_key_closed(const KeyReading *reading)
{
    if (reading->open_key)
        report_error(reading->diagnostics, reading->open_key->where, "this KeyFrameBegin has no KeyFrameEnd");
}

static void begin_key(KeyReading *reading, const Request *request)
{
    Animation *animation = reading->animation;
    check_key_closed(reading);
    int number = request_int(request, 0);
    for (guint i = 0; i < animation->keys->len; i++) {
        const Key *key = animation->keys->pdata[i];
        if (key->number == number)
            report_error(reading->diagnostics, request->where, "there is already a key %d, on line %d", number,
                         key->where.line);
    }
    reading->open_key = add_key(animation, number, request->where);

    /* What stands between keys is shared, like what stands before them. */
    g_ptr_array_extend_and_steal(animation->head, animation->tail);
    animation->tail = g_ptr_array_new();
}

static void end_key(KeyReading *reading, const Request *request)
{
    if (reading->open_key)
        reading->open_key->end = request->where;
    else if (diagnostics_error_count(reading->diagnostics) == 0)
        report_error(reading->diagnostics, request->where, "this KeyFrameEnd has no KeyFrameBegin");
    reading->open_key = NULL;
}

static void add_to_scene(KeyReading *reading, const Request *request)
{
    Animation *animation = reading->animation;
    g_ptr_array_add(reading->open_key ? reading->open_key->requests : animation->tail,
                    request_copy(request, animation->arena));
    for (int i = 0; i < request->keyed_count; i++) {
        const Curve *curve = request->keyed[i].curve;
        reading->last_key_frame = MAX(reading->last_key_frame, curve->keys[curve->key_count - 1].frame);
    }
}

static void sort_request(const Request *request, void *data)
{
    KeyReading *reading = data;
    Animation *animation = reading->animation;
    if (request->keyed_count && request->kind != RIB_DEFINE && request_kind_has(request->kind, REQUEST_ANIMATES))
        report_error(reading->diagnostics, request->where, "%s cannot take a curve", request_form(request->kind)->name);

    switch (request->kind) {
    case RIB_MISTAKE:
    case RIB_DEFINE: break;
    case RIB_KEY_FRAME_BEGIN: begin_key(reading, request); break;
    case RIB_KEY_FRAME_END: end_key(reading, request); break;
    case RIB_TWEEN: g_ptr_array_add(reading->tweens, request_copy(request, animation->arena)); break;
    case RIB_FRAMES: reading->frames = request_copy(request, animation->arena); break;
    case RIB_FRAME_RATE:
        animation->timing.frame_rate = request_float(request, 0);
        if (animation->timing.frame_rate < 0.01f || animation->timing.frame_rate > 1000)
            report_error(reading->diagnostics, request->where, "FrameRate must be from 0.01 to 1000");
        break;
    default: add_to_scene(reading, request);
    }
}

/* With no tween, the scene is written once, and only its curves move. */
static void time_short_form(const KeyReading *reading, const char *path)
{
    Animation *animation = reading->animation;
    if (animation->keys->len > 1) {
        const Key *first = animation->keys->pdata[0], *second = animation->keys->pdata[1];
        report_error(reading->diagnostics, second->where,
                     "nothing joins the keys; add a line such as: Tween \"from\" %d \"to\" %d \"frames\" 30",
                     first->number, second->number);
    }
    double count = reading->frames ? request_int(reading->frames, 0) : ceil(reading->last_key_frame);
    if (count < 1 || count > MOST_FRAMES) {
        report_error(reading->diagnostics, reading->frames ? reading->frames->where : (Location){.file = intern(path)},
                     "an animation has from 1 to %d frames, not %.0f", MOST_FRAMES, count);
        return;
    }
    const Key *key = animation->keys->len ? animation->keys->pdata[0] : add_key(animation, 1, NOWHERE);
    animation->timing.frame_count = (int)count;
    g_array_append_val(animation->tweens, ((Tween){key, key, .start = 1, .end = (int)count}));
}

static void time_animation(const KeyReading *reading, const char *path)
{
    Animation *animation = reading->animation;
    Timing *timing = &animation->timing;
    for (guint i = 0; i < reading->tweens->len; i++)
        tweens_add(animation, reading->tweens->pdata[i], reading->diagnostics);
    if (diagnostics_error_count(reading->diagnostics))
        return;

    if (animation->tweens->len == 0)
        time_short_form(reading, path);
    else if (reading->frames && request_int(reading->frames, 0) != timing->frame_count)
        report_error(reading->diagnostics, reading->frames->where, "the tweens make %d frames, not %d",
                     timing->frame_count, request_int(reading->frames, 0));

    if (!animation->chosen_at.line) {
        timing->first_output = 1;
        timing->last_output = timing->frame_count;
    } else if (timing->first_output < 1 || timing->first_output > timing->frame_count) {
        report_error(reading->diagnostics, animation->chosen_at, "there is no frame %d; the frames run from 1 to %d",
                     timing->first_output, timing->frame_count);
    }
}

Animation *animation_read(const char *const *paths, Diagnostics *diagnostics)
{
    g_autoptr(Diagnostics) own = diagnostics_new_child(diagnostics);
    Arena *arena = arena_new();
    g_autoptr(Animation) animation = ARENA_NEW(arena, Animation, 1);
    *animation = (Animation){
        .arena = arena,
        .reader = rib_reader_new(&(RibReaderOptions){.diagnostics = own, .allow_keys = true}),
        .head = g_ptr_array_new(),
        .tail = g_ptr_array_new(),
        .keys = g_ptr_array_new(),
        .tweens = g_array_new(false, false, sizeof(Tween)),
        .timing.frame_rate = DEFAULT_FRAME_RATE,
    };

    g_autoptr(GPtrArray) tweens = g_ptr_array_new();
    KeyReading reading = {.animation = animation, .diagnostics = own, .tweens = tweens, .last_key_frame = 1};
    const char *key_file = paths[0];
    for (const char *const *path = paths; *path; path++) {
        rib_read_file(animation->reader, *path, NOWHERE, sort_request, &reading);
        if (animation_is_key_file(*path))
            key_file = *path;
    }
    check_key_closed(&reading);
    animation->name = path_scene_stem(key_file);

    /* A dropped request would make its key differ from the others, which is not worth a second message. */
    if (diagnostics_error_count(own) == 0)
        time_animation(&reading, key_file);
    return diagnostics_error_count(own) ? NULL : g_steal_pointer(&animation);
}

void animation_free(Animation *animation)
{
    if (!animation)
        return;
    rib_reader_free(animation->reader);
    g_ptr_array_unref(animation->head);
    g_ptr_array_unref(animation->tail);
    g_ptr_array_unref(animation->keys);
    g_array_unref(animation->tweens);
    arena_free(animation->arena);
}

const Timing *animation_timing(const Animation *animation)
{
    return &animation->timing;
}
