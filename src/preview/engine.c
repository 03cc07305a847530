#include "preview/engine.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "preview/messages.h"
#include "preview/screen.h"
#include "scene/display.h"
#include "scene/transform.h"

/* A drag has pauses about this long, which are no cause to refine. */
enum { REST_MICROSECONDS = 120000 };

struct Engine {
    BatchOptions options;
    void (*show)(Showing *showing, void *data);
    void *data;
    GThread *thread;

    GMutex lock;
    GCond wished;
    Wish next; /* it has edits until it is taken */
    bool is_refining;
    atomic_bool interrupted, quitting;

    /* The thread's own. */
    Wish wish;
    Messages *messages;
    Stage *stage;
    Orbit orbit;
    int orbit_index;            /* of the picture that it was found in */
    bool has_drawn, has_failed; /* this revision at some time, and the last wish */
    Pace paces[2];              /* on the CPU, and on OpenGL */
    bool is_warm;               /* nothing had to be loaded or compiled for the wish */
};

typedef struct Canvas {
    const Display *display;
    uint8_t *pixels;
    size_t row_size;
} Canvas;

void showing_free(Showing *showing)
{
    g_clear_pointer(&showing->controls, g_array_unref);
    g_clear_pointer(&showing->new_files, g_ptr_array_unref);
    g_bytes_unref(showing->pixels);
    g_free(showing->errors);
    g_free(showing->warnings);
    g_free(showing);
}

static void paint(const PixelTile *tile, void *data)
{
    const Canvas *canvas = data;
    uint8_t *corner =
        canvas->pixels + tile->rect.y_min * canvas->row_size + (size_t)tile->rect.x_min * SCREEN_PIXEL_SIZE;
    screen_develop(canvas->display, tile, corner, canvas->row_size);
}

/* Depth makes no picture to look at, so there the colour is shown. */
static Display choose_display(Frame *frame)
{
    static const DisplayChannel color[] = {
        {CHANNEL_RED, "R", true}, {CHANNEL_GREEN, "G", true}, {CHANNEL_BLUE, "B", true}};
    Display display = frame->displays[0];
    if (display.channels[0].source == CHANNEL_DEPTH) {
        display.channels = color;
        display.channel_count = G_N_ELEMENTS(color);
        frame->wants_color = true;
    }
    return display;
}

static bool render(Engine *engine, const Frame *frame, Canvas *canvas, Showing *showing)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new_child(messages_diagnostics(engine->messages));
    ReyesOptions options = {
        .threads = engine->options.threads, .deliver = paint, .data = canvas, .cancel = &engine->interrupted};
    bool whole = false;
    if (engine->wish.uses_gl) {
        GlQuality quality = {.draft = showing->quality.samples == 1, .wireframe = engine->wish.wireframe};
        GlOutcome outcome = gl_render(engine->options.gl, frame, &options, quality, diagnostics);
        showing->by_gl = outcome == OUTCOME_DRAWN;
        whole = outcome != OUTCOME_UNFINISHED;
    } else {
        whole = reyes_render(frame, &options, diagnostics);
    }
    return texture_set_check(frame->textures, diagnostics, frame->where) && whole &&
           !diagnostics_error_count(diagnostics);
}

static void draw(Engine *engine, const Frame *whole, Showing *showing)
{
    g_autoptr(Arena) arena = arena_new();
    Frame frame = quality_apply(showing->quality, whole, arena);
    Display display = choose_display(&frame);
    size_t row_size = (size_t)frame.camera.width * SCREEN_PIXEL_SIZE, size = row_size * frame.camera.height;
    g_autofree uint8_t *pixels = g_malloc0(size);
    if (!render(engine, &frame, &(Canvas){&display, pixels, row_size}, showing))
        return;
    showing->pixels = g_bytes_new_take(g_steal_pointer(&pixels), size);
    showing->width = frame.camera.width;
    showing->height = frame.camera.height;
    showing->number = frame.number;
    showing->gamma = display.gamma;
    showing->controls = g_array_ref(stage_controls(engine->stage));
}

/* Finding the pivot may take a while, so it waits while the scene plays. */
static void follow_scene_camera(Engine *engine, const Frame *frame)
{
    const Wish *wish = &engine->wish;
    if (wish->shot.has_camera)
        return;
    engine->orbit.world_to_camera = frame->camera.world_to_camera;
    if (engine->is_warm && engine->orbit.distance > 0 && (wish->is_playing || wish->shot.index == engine->orbit_index))
        return;
    engine->orbit = orbit_of_frame(frame);
    engine->orbit_index = wish->shot.index;
}

static void add_findings(Engine *engine, Showing *showing)
{
    messages_list_files(engine->messages, stage_note_file, engine->stage);
    showing->new_files = stage_take_files(engine->stage);
    showing->picture_count = stage_picture_count(engine->stage);
    showing->index = CLAMP(showing->picture_count - 1, 0, engine->wish.shot.index);
    showing->serial = engine->wish.serial;
    showing->revision = engine->wish.revision;
    showing->frame_rate = stage_frame_rate(engine->stage);
    showing->orbit = engine->orbit;
    showing->warnings = messages_text(engine->messages, SEVERITY_WARNING);
    showing->errors = showing->pixels ? NULL : messages_text(engine->messages, SEVERITY_ERROR);
}

/* If reading the scene takes most of the time, a coarser picture would gain little. */
static void keep_pace(Engine *engine, double building_seconds, double drawing_seconds)
{
    double period = 1 / fmax(stage_frame_rate(engine->stage), DEFAULT_FRAME_RATE);
    pace_note(&engine->paces[engine->wish.uses_gl], drawing_seconds, fmax(period - building_seconds, building_seconds));
}

/* Returns true if a better picture could be made. */
static bool show_level(Engine *engine, int level)
{
    g_autoptr(Showing) showing = g_new0(Showing, 1);
    showing->quality = quality_at(level);
    Shot shot = engine->wish.shot;
    shot.width = MAX(1, shot.width / showing->quality.shrink);
    shot.height = MAX(1, shot.height / showing->quality.shrink);

    gint64 start = g_get_monotonic_time();
    const Frame *frame = stage_frame(engine->stage, &shot);
    if (frame)
        follow_scene_camera(engine, frame);
    double building_seconds = seconds_since(start);
    if (frame)
        draw(engine, frame, showing);
    showing->seconds = seconds_since(start);
    if (engine->interrupted)
        return false;
    if (showing->pixels && engine->is_warm && !engine->is_refining)
        keep_pace(engine, building_seconds, showing->seconds - building_seconds);
    engine->is_warm = true;
    engine->has_failed = !showing->pixels;
    engine->has_drawn |= !engine->has_failed;

    bool can_improve = showing->pixels && level != FINAL_LEVEL && !engine->wish.is_playing;
    add_findings(engine, showing);
    engine->show(g_steal_pointer(&showing), engine->data);
    return can_improve;
}

static void close_stage(Engine *engine)
{
    g_clear_pointer(&engine->stage, stage_free);
    g_clear_pointer(&engine->messages, messages_free);
}

/* Waits for one. False when it is time to end. */
static bool take_wish(Engine *engine)
{
    Wish last = engine->wish;
    g_mutex_lock(&engine->lock);
    while (!engine->next.shot.edits && !engine->quitting)
        g_cond_wait(&engine->wished, &engine->lock);
    engine->wish = engine->next;
    engine->next.shot.edits = NULL;
    engine->is_refining = false;
    engine->interrupted = engine->quitting;
    g_mutex_unlock(&engine->lock);

    /* An error that came of a typed value is forgotten when another is tried. */
    bool tries_again = engine->has_drawn && engine->has_failed && engine->wish.shot.edits != last.shot.edits;
    g_clear_pointer(&last.shot.edits, g_array_unref);
    if (engine->wish.revision != last.revision || tries_again)
        close_stage(engine);
    engine->has_drawn &= engine->wish.revision == last.revision;
    engine->is_warm &= engine->stage && engine->wish.uses_gl == last.uses_gl;
    return !engine->quitting;
}

static bool comes_to_rest(Engine *engine)
{
    gint64 end = g_get_monotonic_time() + REST_MICROSECONDS;
    g_mutex_lock(&engine->lock);
    while (!engine->next.shot.edits && !engine->quitting && g_cond_wait_until(&engine->wished, &engine->lock, end))
        ;
    bool rests = engine->is_refining = !engine->next.shot.edits && !engine->quitting;
    g_mutex_unlock(&engine->lock);
    return rests;
}

static void *run(void *data)
{
    Engine *engine = data;
    while (take_wish(engine)) {
        if (!engine->stage) {
            engine->messages = messages_new();
            engine->stage = stage_new(&engine->options, messages_diagnostics(engine->messages));
        }
        if (show_level(engine, engine->paces[engine->wish.uses_gl].level) && comes_to_rest(engine))
            show_level(engine, FINAL_LEVEL);
    }
    close_stage(engine);
    return NULL;
}

Engine *engine_new(const BatchOptions *options, void (*show)(Showing *showing, void *data), void *data)
{
    Engine *engine = g_new(Engine, 1);
    *engine = (Engine){
        .options = *options, .show = show, .data = data, .paces = {{.level = FIRST_LEVEL}, {.level = FIRST_LEVEL}}};
    engine->options.threads = parallel_thread_count(options->threads);
    engine->options.textures = texture_store_new(0);
    engine->options.cancel = &engine->quitting;
    g_mutex_init(&engine->lock);
    g_cond_init(&engine->wished);
    engine->thread = g_thread_new("preview", run, engine);
    return engine;
}

void engine_free(Engine *engine)
{
    g_mutex_lock(&engine->lock);
    engine->quitting = engine->interrupted = true;
    g_cond_signal(&engine->wished);
    g_mutex_unlock(&engine->lock);
    g_thread_join(engine->thread);

    g_clear_pointer(&engine->next.shot.edits, g_array_unref);
    g_clear_pointer(&engine->wish.shot.edits, g_array_unref);
    texture_store_free(engine->options.textures);
    g_cond_clear(&engine->wished);
    g_mutex_clear(&engine->lock);
    g_free(engine);
}

/* A quick picture is always finished, or a steady drag would show none. */
void engine_wish(Engine *engine, const Wish *wish)
{
    g_mutex_lock(&engine->lock);
    engine->interrupted |= engine->is_refining || wish->revision != engine->next.revision;
    g_array_ref(wish->shot.edits);
    g_clear_pointer(&engine->next.shot.edits, g_array_unref);
    engine->next = *wish;
    g_cond_signal(&engine->wished);
    g_mutex_unlock(&engine->lock);
}
