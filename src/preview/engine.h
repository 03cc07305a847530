/*
 * Draws what the window wishes to see, on a thread of its own. A wish is first drawn as well as the frame rate allows.
 * If no other follows, it is drawn again at the scene's own quality.
 */
#pragma once

#include "preview/orbit.h"
#include "preview/quality.h"
#include "preview/stage.h"

typedef struct Wish {
    int serial;
    Shot shot;
    int revision; /* a new one reads the files again */
    bool uses_gl, wireframe;
    bool is_playing; /* so it is not worth refining */
} Wish;

/* What came of a wish. */
typedef struct Showing {
    int serial, revision, index;
    int picture_count; /* 0 if the scene cannot be read */
    double frame_rate;
    GPtrArray *new_files; /* see stage_take_files */
    char *errors, *warnings;

    GBytes *pixels; /* see screen.h. After an error this is NULL, and the rest is zero. */
    int width, height;
    int number; /* of the frame */
    float gamma;
    Orbit orbit; /* from the scene's own camera */
    GArray *controls;

    Quality quality;
    bool by_gl;
    double seconds;
} Showing;

void showing_free(Showing *showing);

typedef struct Engine Engine;

/* `options` outlasts the engine; its `gl` may be NULL. `show` runs on the engine's thread, and frees the showing. */
Engine *engine_new(const BatchOptions *options, void (*show)(Showing *showing, void *data), void *data);
void engine_free(Engine *engine);

/* Returns at once. It takes the place of any wish that has not been begun. */
void engine_wish(Engine *engine, const Wish *wish);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Showing, showing_free)
