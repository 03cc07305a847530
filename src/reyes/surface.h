/* A primitive, with what the renderer needs to know of it as a whole. */
#pragma once

#include "reyes/worker.h"

/* Shaders that mix and scale an opacity of 1 leave it a rounding error short. */
#define OPAQUE_ENOUGH 0.9999f

/* A depth file takes the nearest hit that is at least this opaque. */
#define DEPTH_OPACITY 0.996f

typedef struct Surface {
    const Primitive *primitive;
    const MaterialTraits *traits; /* of the first pose */
    GridVariableSet shading_uses; /* none if the surface shader cannot change the picture, as in a depth pass */
    int rank;                     /* its place in the scene */

    float side;  /* of a square micropolygon at its shading rate, in pixels */
    float reach; /* how far shaders move it, in camera space; INFINITY if unknown */

    /*
     * Opaque micropolygons are sampled as if about this many pixels larger. Neighbouring faces dice their common
     * edge alike, but each computes the points with its own rounding, and no sample may slip between them.
     */
    float hem;

    bool moves_points, moves_by_slopes;
    bool stitched; /* its edges are not straight, or its cracks not covered, so neighbours must agree */
    bool blurred;  /* by motion or by the lens */
    bool one_sided;
    bool opaque;         /* proven before shading */
    bool faces_separate; /* a uniform shader parameter differs between faces, so they cannot share a grid */
} Surface;

void surface_init(Surface *surface, Worker *worker, int rank);

float surface_find_reach(const Surface *surface, Worker *worker);

/* Before displacement, over all poses. */
Box surface_box(const Surface *surface);
Box surface_face_box(const Surface *surface, int face, UvRect rect);

/* Where the points of `box` can be once they are displaced. */
ScreenBound surface_bound(const Surface *surface, const View *view, Box box);

/* How far, in pixels, a hit can lie outside the box of the vertices. */
static inline float surface_margin(const Surface *surface)
{
    return 2 * surface->hem + 2 / SUBPIXELS;
}

/* Takes points from where the first pose's transform puts them to where this pose's does. */
Matrix surface_carry(const Surface *surface, int pose);

float surface_shutter_time(const View *view, const Pose *pose);

/* The shape's variable that feeds a shader parameter, or NULL. */
const NamedValue *shape_variable_for(const Shape *shape, const MaterialInput *input);
const NamedValue *shape_variable_named(const Shape *shape, const char *name, int width);

/* The order of hits at one depth. The lowest bit marks a matte. */
static inline int32_t hit_rank(const Surface *surface)
{
    return 2 * (surface->rank + 1) + surface->primitive->attributes->matte;
}

/* Hits are kept whatever their opacity if something behind them may matter. */
static inline bool needs_all_hits(const View *view, const Surface *surface)
{
    return surface->primitive->attributes->solid ||
           (view->frame->wants_depth && view->frame->sampling.depth_filter == DEPTH_MIDPOINT);
}
