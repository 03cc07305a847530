/*
 * Where and when samples are taken. The pattern is a tile that repeats over the picture, so a sample depends on its
 * pixel alone.
 *
 * Both tables are stored in strips four entries wide, so that one vector load gives four columns by one, two or four
 * rows, whatever the instruction set.
 */
#pragma once

#include "reyes/view.h"

/* From the lowest bit: x and y within the pixel, the time, and x and y on the lens. */
enum { POSITION_BITS = 9, TIME_BITS = 4, LENS_BITS = 5 };

/*
 * A slice's part of the lens is quartered again and again, and each quarter belongs to every second pixel each way of
 * those that had the whole. Parts are numbered as in a heap: 0 is all of it, and 4 * n + 1 the first quarter of n.
 */
enum { LENS_LEVELS = 3, LENS_PARTS = 1 + 4 + 16 + 64 };

typedef struct LensPart {
    float x[2], y[2]; /* least and most */
} LensPart;

/* The quarter of `part` that a pixel has, at a depth of `level` parts. */
static inline int lens_quarter(int part, int level, int x, int y)
{
    return 4 * part + 1 + (x >> level & 1) + 2 * (y >> level & 1);
}

/* A slice has one sample of every pixel: those that fall in one part of the shutter time and one part of the lens. */
typedef struct Slice {
    float time[2], lens_x[2], lens_y[2]; /* least and most */

    LensPart parts[LENS_PARTS];
    uint32_t shuffler;

    /* By pixel. The lens is the unit disc, and the strata are relative to the pixel's own first. */
    float *x, *y, *times, *lens_xs, *lens_ys;
    uint8_t (*strata)[2];

    /* All of the above in one word a pixel, row by row. Times and lens points are steps from the least. */
    uint32_t *packed;
    float time_step, lens_step[2];
} Slice;

/* Each row deals out the lens from another column, or the parts would show as a grid. `y` is within the tile. */
#define LENS_ROW_SHIFT(slice, y) (((y) + 1) * ((y) + 1) * (slice)->shuffler >> (32 - LENS_LEVELS))

typedef struct Pattern {
    int period; /* in pixels: a power of two */

    /* By stratum, relative to the tile's corner. */
    float *x, *y;

    Slice *slices; /* NULL if nothing is blurred */
    int slice_count;
} Pattern;

Pattern pattern_make(Arena *arena, const View *view, bool blurred);

/* The filter's, for the `size` strata that a pixel reads, row by row. */
float *pattern_weights(Arena *arena, const View *view, const int size[2]);

static inline int strip_index(int column, int row, int rows)
{
    return (column & ~3) * rows + 4 * row + (column & 3);
}
