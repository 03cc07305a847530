/*
 * FLIP, the difference that one sees on flipping between two images (Andersson et al. 2020, "FLIP: A Difference
 * Evaluator for Alternating Images"), at the paper's 67 pixels to a degree.
 */
#pragma once

#include "base/isa.h"

/* A pixel's result depends on those within this distance. */
enum { FLIP_REACH = 10 };

/* The same rectangle of two images, with a margin of FLIP_REACH all round. */
typedef struct FlipBlock {
    int width, height; /* within the margin */
    int stride;        /* at least padded_count(width + 2 * FLIP_REACH) + WIDEST_LANES */
    float *rgb[2][3];  /* planes of sRGB values, which are spoiled */
} FlipBlock;

/* `errors` has the block's stride, and no margin. */
typedef void FlipMeasure(const FlipBlock *block, float *errors);
SIMD_DECLARE(FlipMeasure, flip_measure);
