/* Cuts a flat polygon with holes into triangles between its own vertices, so that its neighbours still meet it. */
#pragma once

#include "base/vector.h"

#include <glib.h>

/* The work grows with the square of the count. */
enum { MOST_CONCAVE_CORNERS = 50000 };

/* The first loop is the outline. Holes may run either way round. */
typedef struct Loops {
    const Vec3 *points;
    const int *indices; /* the point at each corner, loop after loop */
    const int *sizes;
    int count, corner_count;
} Loops;

typedef struct PolygonTriangle {
    int corners[3];
} PolygonTriangle;

/* Whether the outline turns one way only. */
bool loop_is_convex(const Loops *loops);

/* An array of Triangle, which run the same way round as the outline. */
GArray *triangulate(const Loops *loops);
