/* Cellular noise, for froth, cracks and scales. */
#pragma once

#include <ribtide/shader.h>

/* Each unit cube holds one point. This is 0 where the nearest two are equally far, and grows toward 1 between. */
static float from_cell_wall(point p)
{
    point home = point(floorf(p[0]), floorf(p[1]), floorf(p[2]));
    float nearest = 9, second = 9;
    for (int z = -1; z <= 1; z++) {
        for (int y = -1; y <= 1; y++) {
            for (int x = -1; x <= 1; x++) {
                point cell = home + point(x, y, z);
                vector to = cell + 0.1f + 0.8f * vector_cellnoise(cell) - p;
                second = min(second, max(nearest, dot(to, to)));
                nearest = min(nearest, dot(to, to));
            }
        }
    }
    return 1 - sqrtf(nearest / second);
}
