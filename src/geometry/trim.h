/* Trim loops as straight segments, under a binary tree of boxes. What an odd number of loops enclose is inside. */
#pragma once

#include "base/isa.h"
#include "geometry/primitives.h"

enum { SEGMENTS_IN_LEAF = 8 };

typedef struct TrimPoint {
    float u, v;
} TrimPoint;

/* Its coordinates are scaled so that the loops fill the unit square: knot ranges often differ widely in u and v. */
struct Trim {
    TrimPoint origin, scale;
    const TrimPoint *points; /* segment i joins points i and i + 1; a NaN follows each loop */
    const UvRect *boxes;     /* box 1 is the root, box i has children 2i and 2i + 1, and leaves start at leaf_count */
    int segment_count, leaf_count;
};

/* Signed distances for points on a face that covers `knots`: positive on the side that is kept. */
typedef void TrimMeasure(const Trim *trim, UvRect knots, bool keep_outside, const FacePoints *points,
                         const float step[2], float *distances);
SIMD_DECLARE(TrimMeasure, trim_measure);
