/* From a bucket's resolved samples to its pixels. For vector code only. */
#pragma once

#include "reyes/samples.h"

/* The weights of a pixel's strata, laid out as blocks. There is a set for each way a pixel can lie among blocks. */
typedef struct Filter {
    const vfloat *weights[BLOCK_ROWS][4];
    int columns[4], rows[BLOCK_ROWS];
} Filter;

Filter SIMD_NAME(filter_make)(Arena *arena, const View *view);

/* `planes` are as in a PixelTile. */
void SIMD_NAME(filter_bucket)(const Filter *filter, const Samples *samples, PixelRect pixels, float *const *planes,
                              int row_stride);
