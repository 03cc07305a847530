/* Curves are ribbons, with a face for each segment. u runs across them and v along. */
#pragma once

#include "base/isa.h"
#include "geometry/input.h"

typedef struct CurveStart {
    int vertex, face;
} CurveStart;

typedef struct Curves {
    Shape shape;
    Positions positions;
    const CurveStart *starts; /* of each curve, and of one past the last */
    const int *curve_of_face;
    const float *to_bezier; /* or NULL */
    int step;
    bool cubic, periodic;
    const NamedValue *width, *normals; /* either may be NULL */
} Curves;

SIMD_DECLARE(const ShapeMethods, curves_methods);
