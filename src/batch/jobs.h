/* The work of one step: a frame rendered to its files, or a map made. Private to this folder. */
#pragma once

#include "batch/batch.h"
#include "batch/queue.h"
#include "scene/scene.h"

/* What the jobs of one batch share. */
typedef struct Crew {
    const BatchOptions *options; /* with its shaders and textures */
    Diagnostics *diagnostics;
    TaskQueue *queue;
    GMutex observer_lock;
    double share_done; /* negative if the size of the batch is not known */
} Crew;

/* Takes over the frame, which is NULL if it could not be built. `share` is its part of the whole batch. */
void jobs_add_frame(Crew *crew, const SceneStep *step, Frame *frame, const FrameReport *report, double share);
void jobs_add_map(Crew *crew, const SceneStep *step, const MapRecipe *recipe);

/* Tells the observer of a frame that needs no more work. */
void jobs_report(Crew *crew, const FrameReport *report, double share);

static inline bool crew_is_cancelled(const Crew *crew)
{
    return crew->options->cancel && *crew->options->cancel;
}
