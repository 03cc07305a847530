/*
 * What the renderer works out once from a frame's camera and sampling.
 *
 * The picture is a raster of strata, one sample in each. Strata are counted from the first that pixel 0's filter
 * reads, so pixel p reads those from p * samples onward and none has a negative number.
 */
#pragma once

#include "scene/frame.h"

/* Vertices and samples are snapped to this many steps a pixel, which makes the edge tests exact. */
#define SUBPIXELS 512.0f

enum { FRUSTUM_PLANES = 6 };

typedef struct View {
    const Frame *frame;
    const Camera *camera;

    int samples[2];
    int filter_reach[2]; /* strata that the filter reads beyond each side of a pixel */
    int last_stratum[2];

    float focal;       /* pixels that a unit spans, at a depth of 1 */
    float off_axis;    /* how much more it can span in the picture's corner, at a distance of 1 */
    float coarseness;  /* multiplies every shading rate; 1 unless a preview changes it */
    bool skips_proofs; /* of how far shaders reach, which may take longer than a preview's whole frame */
    float lens_radius;
    float frustum[FRUSTUM_PLANES][4]; /* unit normals point out */

    int value_count; /* floats that a sample carries: colour if it is wanted, then the extra channels */

    struct {
        const char *N, *Np, *Cs, *Os, *s, *t, *st;
    } names;
} View;

/* Strata, both ends included, and the least depth. */
typedef struct ScreenBound {
    int min[2], max[2];
    float z;
} ScreenBound;

void view_init(View *view, const Frame *frame);

/* By the lens, or by the motion of any primitive. */
bool view_is_blurred(const View *view);
bool frame_has_solids(const Frame *frame);

/* Both clip to the picture and to the near and far planes. `margin` is in pixels. */
ScreenBound view_bound_camera_box(const View *view, Box box, float margin);
ScreenBound view_bound_raster_box(const View *view, Box box, float margin);

/* The whole picture, at a depth that no known bound has. */
ScreenBound view_bound_unknown(const View *view);

static inline bool bound_is_unknown(ScreenBound bound)
{
    return bound.z == -INFINITY;
}

static inline ScreenBound bound_empty(void)
{
    return (ScreenBound){{INT_MAX, INT_MAX}, {-1, -1}, INFINITY};
}

static inline bool bound_is_empty(ScreenBound bound)
{
    return bound.min[0] > bound.max[0] || bound.min[1] > bound.max[1];
}

static inline ScreenBound bound_intersection(ScreenBound a, ScreenBound b)
{
    return (ScreenBound){{MAX(a.min[0], b.min[0]), MAX(a.min[1], b.min[1])},
                         {MIN(a.max[0], b.max[0]), MIN(a.max[1], b.max[1])},
                         float_max(a.z, b.z)};
}

static inline ScreenBound bound_union(ScreenBound a, ScreenBound b)
{
    if (bound_is_empty(b))
        return a;
    return (ScreenBound){{MIN(a.min[0], b.min[0]), MIN(a.min[1], b.min[1])},
                         {MAX(a.max[0], b.max[0]), MAX(a.max[1], b.max[1])},
                         float_min(a.z, b.z)};
}

static inline bool bound_contains(const ScreenBound *outer, const ScreenBound *inner)
{
    return outer->min[0] <= inner->min[0] && outer->min[1] <= inner->min[1] && inner->max[0] <= outer->max[0] &&
           inner->max[1] <= outer->max[1];
}

static inline bool bounds_overlap(const ScreenBound *a, const ScreenBound *b)
{
    return (a->min[0] <= b->max[0]) & (b->min[0] <= a->max[0]) & (a->min[1] <= b->max[1]) & (b->min[1] <= a->max[1]);
}
