/* Measures a patch on the screen, from a few displaced points. All figures are counts of ideal micropolygons. */
#pragma once

#include "reyes/patch.h"

typedef struct Measure {
    float edges[2][2];              /* each from the points on that edge alone */
    float mean[2], longest[2];      /* of the lines along each axis */
    float bend[2], edge_bend[2][2]; /* the least that keeps a curved line's shape, however small it looks */
    float most[2];                  /* the limit for a surface that displacement stretches */
    float area;
    bool rough[2][2]; /* these few points may have missed waves along the edge */
} Measure;

SIMD_FUNCTION(void, probe_patch, Worker *worker, const Surface *surface, const Patch *patch, Measure *measure);

/* One edge again, from more points. The result is at least its first measure, `need`. */
SIMD_FUNCTION(float, probe_edge, Worker *worker, const Surface *surface, const Patch *patch, int axis, int side,
              float need);
