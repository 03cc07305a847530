/*
 * A rectangle of a face, and the decision to split it or dice it.
 *
 * Patches are halved, and diced into regular lattices. What keeps them closed is that an edge's vertices depend on
 * that edge alone: a long edge is its two halves, and a short one is cut evenly at a rate measured along it. The
 * patches on both sides then snap the borders of their lattices to those vertices. When a patch is halved across an
 * edge whose rate is settled, the new corner snaps too. This is DiagSplit's rule (Fisher et al. 2009), with snapping
 * in place of slanted splits and stitching triangles, so that every grid stays a plain array.
 */
#pragma once

#include "reyes/surface.h"

/* u and v are fixed-point numbers, so that an edge has the same points from either end. */
enum { UV_ONE = 1 << 23 };

/* A grid holds at most this many points. */
enum { GRID_POINTS = 1280 };

typedef struct Edge {
    int32_t start, end;  /* the interval that is cut evenly, which may be longer than the patch's side */
    int16_t rate;        /* 0 until it is settled */
    int16_t first, last; /* the vertices that this patch has, of 0 to `rate` */
} Edge;

typedef struct Patch {
    int face;
    int32_t min[2], max[2];
    Edge edges[2][2];         /* by the axis that they run along, then the low or high side */
    int32_t corners[2][2][2]; /* by v's side, then u's: the snapped u and v */
    float least_rates[2];     /* learnt from a lattice that displacement stretched more than the probe foresaw */
    int refinements;
} Patch;

typedef struct DicePlan {
    Patch patch;
    int rates[2];        /* micropolygons along u and v */
    float most_rates[2]; /* beyond which dicing for displacement does not go */
} DicePlan;

Patch patch_whole_face(int face);

/* A whole, undisplaced point, which has no neighbour to agree with. */
bool patch_is_plain_speck(const Surface *surface, const Patch *patch);

/* Holds every vertex of the patch, snapped ones too. */
UvRect patch_extent(const Patch *patch);

/* Returns true with a plan, or false with the two halves. */
bool patch_plan(Worker *worker, const Surface *surface, const Patch *patch, DicePlan *plan, Patch halves[2]);

static inline int plan_point_count(const DicePlan *plan)
{
    return (plan->rates[0] + 1) * (plan->rates[1] + 1);
}

/* Point `index` of an interval cut into parts of `share` each. */
static inline int32_t uv_between(int32_t start, int32_t end, int index, double share)
{
    return start + (int32_t)((double)(end - start) * share * index + 0.5);
}

static inline float uv_to_float(int32_t fixed)
{
    return (float)fixed * (1.0f / UV_ONE);
}

/* The u and v of a vertex of a settled edge. */
void patch_edge_vertex(const Patch *patch, int axis, int side, int index, int32_t uv[2]);
