/* A grid of control points that patches, patch meshes, NURBS and the teapot share. Each pair of spans is a face. */
#pragma once

#include "base/isa.h"
#include "geometry/input.h"

enum { MOST_ORDER = 32 };

typedef struct Span {
    const float *to_bezier; /* a row of weights for each Bezier point; NULL if the control points are those already */
    int first;              /* control point; the rest follow, and wrap around */
    int segment;            /* counts uniform and varying elements, which the empty spans of a NURBS have too */
    float low, high;        /* the u or v that shaders see */
    float segment_low, segment_high; /* the part of the segment that the span covers */
} Span;

typedef struct SplineAxis {
    const Span *spans;
    int span_count, order;
    int point_count, segment_count, varying_count;
    float knot_min, knot_max; /* what 0 and 1 are to trim curves */
} SplineAxis;

typedef struct Spline {
    Shape shape;
    SplineAxis u, v;
    Positions positions;
    const Trim *trim;
    bool keep_outside;
} Spline;

SIMD_DECLARE(const ShapeMethods, spline_methods);
SIMD_DECLARE(const ShapeMethods, trimmed_spline_methods);

/* Completes a spline from its axes, its trim and the input's own positions. Returns NULL after an error. */
const Shape *spline_new(const ShapeInput *input, const char *request, Spline spline);
