/* A vector of micropolygons at a time. */
#pragma once

#include "reyes/grid.h"
#include "reyes/planes.h"

/* One value at the corners (u, v) = (0, 0), (1, 0), (0, 1) and (1, 1). */
typedef struct Corners {
    vfloat at[4];
} Corners;

SIMD_INLINE Corners corners_load(const float *plane, const Lattice *lattice, int offset)
{
    const float *top = plane + lattice->first + offset, *bottom = top + lattice->columns;
    return (Corners){{v_load(top), v_load(top + 1), v_load(bottom), v_load(bottom + 1)}};
}

SIMD_INLINE vfloat corners_min(Corners c)
{
    return v_min(v_min(c.at[0], c.at[1]), v_min(c.at[2], c.at[3]));
}

SIMD_INLINE vfloat corners_max(Corners c)
{
    return v_max(v_max(c.at[0], c.at[1]), v_max(c.at[2], c.at[3]));
}

SIMD_INLINE vmask corners_are_finite(Corners c)
{
    return v_less(v_abs(c.at[0] + c.at[1] + c.at[2] + c.at[3]), v_splat(INFINITY));
}

/* Which of the points from `offset` on start a micropolygon. */
SIMD_INLINE vmask quads_at(const Lattice *lattice, int offset)
{
    vfloat next = v_to_float(v_lane_index() + (offset + 1));
    vfloat row_start = v_to_float(v_truncate((next + 0.5f) * (1 / (float)lattice->columns))) * (float)lattice->columns;
    return v_less(row_start, next) & v_first(lattice_span(lattice) - offset);
}

SIMD_INLINE vmask stack_quads_at(const Grid *grid, const Lattice *stack, int offset)
{
    vmask starts = quads_at(stack, offset);
    return grid->joints ? starts & v_equal(v_load(grid->joints + stack->first + offset), v_splat(0)) : starts;
}

/* A micropolygon is the triangles 0-1-3 and 0-3-2. This is twice the signed area of one of them. */
SIMD_INLINE vfloat triangle_area(Corners x, Corners y, int second, int third)
{
    return (x.at[second] - x.at[0]) * (y.at[third] - y.at[0]) - (y.at[second] - y.at[0]) * (x.at[third] - x.at[0]);
}
