/* Points are discs parallel to the screen, a face each. The edges of the unit square bend into the disc's rim. */
#pragma once

#include "base/isa.h"
#include "geometry/shape.h"

typedef struct Points {
    Shape shape;
    const Vec3 *centres;
    const NamedValue *width; /* or NULL */
} Points;

static inline float points_radius(const Points *points, int index)
{
    const NamedValue *width = points->width;
    return width ? fabsf(width->floats[width->storage > STORAGE_UNIFORM ? index : 0]) / 2 : 0.5f;
}

SIMD_DECLARE(const ShapeMethods, points_methods);
