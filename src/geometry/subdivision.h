/* Catmull-Clark and Loop surfaces. A Loop triangle is a face whose edge at v = 1 has collapsed. */
#pragma once

#include "base/isa.h"
#include "geometry/cage.h"

typedef struct Subdivision {
    Shape shape;
    const Cage *cage;
    const Vec3 *points;
    const Cage *const *seamed; /* for each variable: a cage cut along its seams if it is smooth between them, or NULL */
} Subdivision;

SIMD_DECLARE(const ShapeMethods, subdivision_methods);
