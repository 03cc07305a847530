/* What one rendering thread owns. */
#pragma once

#include "base/isa.h"
#include "reyes/reyes.h"
#include "reyes/view.h"

#include <time.h>

enum { REMEMBERED_ROWS = 32 };

typedef struct Worker {
    const View *view;
    Diagnostics *diagnostics;
    Shading *shading;
    Arena *scratch; /* reset by whoever starts a step: a split, a dicing or a shading */

    /* Its own memory for what lasts as long as a row of buckets: see buckets_memory. */
    struct {
        int row;
        Arena *arena;
    } lasting[REMEMBERED_ROWS];

    /* And for what only one bucket can see. It is used again for the next, while it is still in the cache. */
    struct {
        int x, y;
        Arena *arena;
    } passing;

    bool counting;
    ReyesStats stats; /* its mean area is still a sum */
    int64_t micropolygons_measured;
    ReyesStage stage;
    struct timespec stage_began;
} Worker;

/* Charges the time from now on to `stage`, and returns the stage that it ends. */
static inline ReyesStage worker_enter(Worker *worker, ReyesStage stage)
{
    ReyesStage ended = worker->stage;
    if (worker->counting) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        worker->stats.seconds[ended] += (double)(now.tv_sec - worker->stage_began.tv_sec) +
                                        (double)(now.tv_nsec - worker->stage_began.tv_nsec) * 1e-9;
        worker->stage_began = now;
        worker->stage = stage;
    }
    return ended;
}

static inline float *worker_planes(Worker *worker, int planes, int stride)
{
    return arena_alloc_vectors(worker->scratch, sizeof(float) * (size_t)planes * (size_t)stride);
}

/* Leaves a spare vector after the last point, so that neighbours can be read with a shifted load. */
static inline int plane_stride(int count)
{
    return padded_count(count) + WIDEST_LANES;
}
