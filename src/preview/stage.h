/* A scene as it was last saved, which gives any of its pictures from any camera. It belongs to one thread. */
#pragma once

#include "batch/batch.h"
#include "preview/controls.h"

typedef struct Stage Stage;

/* What a frame is built from, beside the scene. */
typedef struct Shot {
    int index;         /* among the scene's pictures, from 0; too large a one gives the last */
    int width, height; /* of the box that the picture must fit */
    bool has_camera;
    Matrix world_to_camera;
    GArray *edits; /* of Control; it is replaced and never changed */
} Shot;

/* `options` has the textures, and outlasts the stage. Set PASSES_VARIABLE, to keep passes out of the user's folder. */
Stage *stage_new(const BatchOptions *options, Diagnostics *diagnostics);
void stage_free(Stage *stage);

/* It is 0 if the scene cannot be read. */
int stage_picture_count(const Stage *stage);
double stage_frame_rate(const Stage *stage);

/* Runs the passes that it needs. The frame lasts until the next call. NULL after a mistake, or if cancelled. */
const Frame *stage_frame(Stage *stage, const Shot *shot);

/* Those of the last frame, with the scene's own values. Take a reference to keep them. */
GArray *stage_controls(const Stage *stage);

/* The absolute, interned paths that have been read since the last call. The caller frees the array. */
GPtrArray *stage_take_files(Stage *stage);

/* Adds to them. `data` is the stage. */
void stage_note_file(const char *path, void *data);
