/*
 * Runs a whole job: reads the scene, chooses the frames and the passes that they need, renders them and writes their
 * files. Shaders and textures are loaded once. Small frames run side by side, and a pass ends before its readers start.
 */
#pragma once

#include "batch/bands.h"
#include "batch/frame_list.h"
#include "gl/gl.h"
#include "scene/overrides.h"
#include "texture/texture.h"

typedef enum FrameOutcome { FRAME_WRITTEN, FRAME_FAILED, FRAME_SKIPPED, FRAME_STOPPED } FrameOutcome;

typedef struct FrameReport {
    int number;
    const char *path; /* of its first display; interned */
    bool is_pass;
    double frame_rate;
    FrameOutcome outcome;

    const char *device; /* that drew it. If none did, this is NULL and the rest is zero. */
    int width, height, threads, primitive_count;
    double read_seconds, render_seconds;

    /* With `measure`. */
    ReyesStats stats;
    const GArray *shader_times; /* of ShaderTime */
    TextureStats textures;      /* of the batch so far */
} FrameReport;

typedef struct BatchProgress {
    const FrameReport *frame;
    double frame_share; /* from 0 to 1 */
    double batch_share; /* negative if the size of the batch is not known */
} BatchProgress;

/* Each may be NULL. Calls come from any thread, but one at a time. */
typedef struct BatchObserver {
    void (*progress)(const BatchProgress *progress, void *data);
    void (*frame_ended)(const FrameReport *report, void *data);
    void *data;

    /* Sees the tiles of a display that asks for a window. Such frames run one after another. */
    void (*show)(const Frame *frame, const Display *display, const PixelTile *tile, void *data);
} BatchObserver;

typedef struct BatchOptions {
    const char *const *files; /* NULL-terminated; "-" is standard input */
    const FrameList *frames;  /* NULL for all */
    Overrides overrides;      /* an output with no # gets a frame number if there are several frames */

    bool skip_existing, keep_going, allow_programs;
    bool check_only;  /* build the frames and compile their shaders, but write nothing */
    bool measure;     /* fill in the reports' statistics */
    bool count_first; /* read a RIB scene twice, if that is what it takes to know the batch's share */

    int threads; /* 0 takes one for each processor */
    bool uses_gl;
    Bands bands; /* for pictures; passes are drawn whole */

    /* To share between batches. NULL makes one for this batch alone. */
    ShaderLibrary *shaders;
    TextureStore *textures;
    GlRenderer *gl;

    const atomic_bool *cancel; /* may be NULL */
    BatchObserver observer;

    /* Called with the observer's data, before any rendering, if the scene writes different passes to one name. */
    void (*on_reused_passes)(Diagnostics *diagnostics, void *data);
} BatchOptions;

typedef enum BatchResult {
    BATCH_DONE,
    BATCH_FAILED,
    BATCH_MISUSED, /* the options do not fit the scene, and nothing was rendered */
    BATCH_STOPPED,
} BatchResult;

BatchResult batch_run(const BatchOptions *options, Diagnostics *diagnostics);
