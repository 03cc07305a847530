/* The CPU renderer: a frame in, finished pixels out. */
#pragma once

#include "scene/frame.h"

#include <stdatomic.h>

/* Filtered pixels, after the imager and before exposure. Depth is INFINITY where there is nothing. */
typedef struct PixelTile {
    PixelRect rect;             /* in the whole picture's raster */
    const float *const *planes; /* one for each channel; NULL for colour or depth that no display wants */
    int row_stride;             /* a row may be read in whole vectors */
} PixelTile;

typedef enum ReyesStage {
    STAGE_SPLIT,
    STAGE_DICE,
    STAGE_DISPLACE,
    STAGE_SHADE,
    STAGE_SAMPLE,
    STAGE_FILTER,
    STAGE_OUTPUT,
    STAGE_WAIT,
    STAGE_COUNT,
} ReyesStage;

typedef struct ReyesStats {
    double seconds[STAGE_COUNT]; /* summed over threads */
    int64_t grids, micropolygons_diced, micropolygons_shaded;
    int64_t sample_tests, sample_hits;
    double mean_micropolygon_area; /* in pixels, of those shaded within the picture */
} ReyesStats;

typedef struct ReyesOptions {
    int threads; /* the caller's is one of them */

    /* Tiles cover the crop window once, roughly from the top down. They come from several threads at once. */
    void (*deliver)(const PixelTile *tile, void *data);
    void *data;

    const atomic_bool *cancel; /* may be NULL */
    bool keep_going;           /* finish the picture although shading has reported an error */
    ReyesStats *stats;         /* NULL saves the cost of counting */
} ReyesOptions;

/* Returns true if it delivered every tile. Errors go to `diagnostics`. */
bool reyes_render(const Frame *frame, const ReyesOptions *options, Diagnostics *diagnostics);
