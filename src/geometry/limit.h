/*
 * The limit surface of one face of a subdivision mesh, as Bezier and Gregory patches whose control points are weighted
 * sums of the vertices around the face. It depends on topology alone, so a few of these serve any number of faces.
 */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A face, which comes first, and the faces that touch it. */
typedef struct Neighbourhood {
    bool loop, sharp_corners;
    int vertex_count, face_count, crease_count, corner_count;
    const int *sizes, *indices;
    const int *crease_ends, *corners;
    const float *crease_sharpness, *corner_sharpness;
} Neighbourhood;

enum { QUAD_NET_SIZE = 16 + 4, TRIANGLE_NET_SIZE = 25 + 3, WEIGHT_PADDING = 16 /* for vector loads */ };

/* It covers the cell at `column` and `row`, of `cells` each way. A triangle covers half of that. */
typedef struct LimitPatch {
    float cells, column, row;
    bool turned; /* a triangle in the cell's far half, which starts from the far corner */
    bool gregory;
    const float *weights; /* for each vertex, its weight in each point of the net: see geometry/bezier.h */
} LimitPatch;

typedef struct LimitNode {
    int children[4]; /* by halves, u first; -1 for none */
    int patches[2];  /* the one that fills the cell, or a triangle for each half; -1 for none */
} LimitNode;

/* For a Catmull-Clark face that is not a quadrilateral, this is the part at its first corner. */
typedef struct LimitSurface {
    const LimitNode *nodes; /* a quadtree, from its root */
    const LimitPatch *patches;
    int vertex_count;
} LimitSurface;

LimitSurface *limit_surface_new(const Neighbourhood *neighbourhood);
void limit_surface_free(LimitSurface *surface);

#ifdef __cplusplus
}
#endif
