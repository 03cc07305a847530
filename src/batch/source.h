/* A batch's scene files, ready to be read more than once. */
#pragma once

#include "batch/batch.h"
#include "scene/scene.h"

typedef struct Source Source;

/* NULL after reporting a mistake. With `replayable`, a pipe is read into memory; without, it can be played once. */
Source *source_new(const BatchOptions *options, bool replayable, Diagnostics *diagnostics);
void source_free(Source *source);

/* Standard input, or another file that can be read only once. */
bool source_is_pipe(const char *path);

/* A reel is a part that stands alone: each chosen frame of a .key scene, or the whole of a RIB scene. */
int source_reel_count(const Source *source);
void source_play(const Source *source, int reel, const SceneOptions *options, Diagnostics *diagnostics);

/* The frames of a .key scene, which count from 1. It is 0 for a RIB scene. */
int source_key_frame_count(const Source *source);
double source_frame_rate(const Source *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)
