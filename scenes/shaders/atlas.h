/* An atlas is a picture cut into cells, counted in rows from the top left. Each holds one moment of a loop. */
#pragma once

#include <ribtide/shader.h>

/* The share of a cell, on each side, that goes on past the edge of its picture. Tiles then meet with no seam. */
#define GUTTER 0.0625f

/* For painting an atlas: the cell that (s, t) is in, and the place within its picture. */
static inline float atlas_cell(float columns, float rows, float *x, float *y)
{
    *x = (mod(s * columns, 1) - GUTTER) / (1 - 2 * GUTTER);
    *y = (mod(t * rows, 1) - GUTTER) / (1 - 2 * GUTTER);
    return floorf(t * rows) * columns + floorf(s * columns);
}

/* Where to look along one side of an atlas of `count` cells, and how widely, so that the filter stays in the cell. */
static inline float place_in_cell(float x, float cell, float count, float *width)
{
    float wide = min((fabsf(Du(x) * du) + fabsf(Dv(x) * dv)) * (1 - 2 * GUTTER), 0.1f);
    float margin = max(4 * wide, GUTTER);
    *width = wide / count;
    return (cell + clamp(GUTTER + mod(x, 1) * (1 - 2 * GUTTER), margin, 1 - margin)) / count;
}

/* The cell's picture repeats. The look-up is given its corners, since derivatives would jump where it does. */
static inline color atlas(string name, float columns, float rows, float moment, float x, float y)
{
    float cell = mod(floorf(moment), columns * rows), w, h;
    float ss = place_in_cell(x, mod(cell, columns), columns, &w) - w / 2;
    float tt = place_in_cell(y, floorf((cell + 0.5f) / columns), rows, &h) - h / 2;
    return color_texture(name, ss, tt, ss + w, tt, ss, tt + h, ss + w, tt + h, "colorspace", "srgb");
}
