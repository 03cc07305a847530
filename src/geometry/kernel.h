/* Small tools for the vector code of all primitives. Only *.simd.c files include this. */
#pragma once

#include "base/simd.h"
#include "geometry/shape.h"

#include <stddef.h>

#define UNROLLED _Pragma("GCC unroll 8")

/* One control point: x, y, z and a weight, or four components of a variable. */
typedef float float4 __attribute__((vector_size(16)));
typedef float float4_unaligned __attribute__((vector_size(16), aligned(4), may_alias));

SIMD_INLINE float4 f4_splat(float x)
{
    return (float4){x, x, x, x};
}

SIMD_INLINE float4 f4_point(Vec3 p)
{
    return (float4){p.x, p.y, p.z, 1};
}

SIMD_INLINE Vec3 f4_xyz(float4 p)
{
    return (Vec3){p[0], p[1], p[2]};
}

/* Up to four floats. A missing fourth is 1, as a weight should be. */
SIMD_INLINE float4 f4_load(const float *from, int count)
{
    if (count == 3)
        return (float4){from[0], from[1], from[2], 1};
    if (count > 3)
        return *(const float4_unaligned *)from;
    return (float4){from[0], count > 1 ? from[1] : 0, 0, 1};
}

SIMD_INLINE float4 f4_row(const Matrix *matrix, int row)
{
    return *(const float4_unaligned *)matrix->m[row];
}

SIMD_INLINE float4 f4_transform(const Matrix *matrix, float4 p)
{
    return p[0] * f4_row(matrix, 0) + p[1] * f4_row(matrix, 1) + p[2] * f4_row(matrix, 2) + p[3] * f4_row(matrix, 3);
}

/* How far a step of length 1 can reach along each axis, once it is transformed. */
SIMD_INLINE float4 f4_reach(const Matrix *matrix)
{
    float4 x = f4_row(matrix, 0), y = f4_row(matrix, 1), z = f4_row(matrix, 2), squares = x * x + y * y + z * z;
    return (float4){sqrtf(squares[0]), sqrtf(squares[1]), sqrtf(squares[2])};
}

SIMD_INLINE float4 f4_mix(float4 a, float4 b, float t)
{
    return a + (b - a) * t;
}

#ifdef __SSE2__
#define f4_min _mm_min_ps
#define f4_max _mm_max_ps
#else
#define f4_min v_min
#define f4_max v_max
#endif

typedef struct Hull {
    float4 min, max;
} Hull;

SIMD_INLINE Hull hull_empty(void)
{
    return (Hull){f4_splat(INFINITY), f4_splat(-INFINITY)};
}

SIMD_INLINE Hull hull_include(Hull hull, float4 point)
{
    return (Hull){f4_min(hull.min, point), f4_max(hull.max, point)};
}

SIMD_INLINE Hull hull_grow(Hull hull, float4 margin)
{
    return (Hull){hull.min - margin, hull.max + margin};
}

/* Leaves room for the rounding in evaluation, which follows the size of the terms and not that of their sum. */
SIMD_INLINE Box hull_to_box(Hull hull, const Matrix *to_camera)
{
    float4 shift = f4_row(to_camera, 3);
    float4 size = f4_max(hull.max, -hull.min) + f4_max(shift, -shift);
    hull = hull_grow(hull, f4_splat(0x1p-20f * (size[0] + size[1] + size[2])));
    return (Box){f4_xyz(hull.min), f4_xyz(hull.max)};
}

/* Gives the same bits as v_mix(b, a, 1 - t), and is exact at both ends and between equal values. */
SIMD_INLINE vfloat v_mix(vfloat a, vfloat b, vfloat t)
{
    return v_select(v_equal(a, b), a, v_rounded(a * (1 - t)) + v_rounded(b * t));
}

SIMD_INLINE vfloat v_mix_floats(float a, float b, vfloat t)
{
    return v_mix(v_splat(a), v_splat(b), t);
}

SIMD_INLINE vvec3 v3_splat(Vec3 p)
{
    return (vvec3){v_splat(p.x), v_splat(p.y), v_splat(p.z)};
}

SIMD_INLINE vvec3 v3_mix(Vec3 a, Vec3 b, vfloat t)
{
    return (vvec3){v_mix_floats(a.x, b.x, t), v_mix_floats(a.y, b.y, t), v_mix_floats(a.z, b.z, t)};
}

SIMD_INLINE vvec3 v3_add_scaled(vvec3 a, vvec3 b, vfloat factor)
{
    return v3_add(a, v3_scale(b, factor));
}

SIMD_INLINE vvec3 v3_select(vmask mask, vvec3 yes, vvec3 no)
{
    return (vvec3){v_select(mask, yes.x, no.x), v_select(mask, yes.y, no.y), v_select(mask, yes.z, no.z)};
}

/* A measure of length that does not overflow or vanish as a square would. */
SIMD_INLINE vfloat v3_size(vvec3 a)
{
    return v_abs(a.x) + v_abs(a.y) + v_abs(a.z);
}

SIMD_INLINE float vec3_size(Vec3 a)
{
    return fabsf(a.x) + fabsf(a.y) + fabsf(a.z);
}

/* For vectors of any size. The zero vector stays zero. */
SIMD_INLINE vvec3 v3_unit(vvec3 a)
{
    /* Negating the exponent of the size gives a power of two near its inverse, without a division. */
    a = v3_scale(a, (vfloat)(~(vint)(v3_size(a) + 1e-37f) & 0x7F800000));
    return v3_scale(a, 1 / v_sqrt(v_max(v3_dot(a, a), v_splat(1e-30f))));
}

/* Stores the vector of points that starts at `first`, if the planes are wanted. */
SIMD_INLINE void put_planes(float *planes, const FacePoints *points, int first, vvec3 value)
{
    if (planes)
        v3_store(planes + first, points->stride, value);
}

SIMD_INLINE float *plane_at(float *planes, const FacePoints *points, int component)
{
    return planes + (ptrdiff_t)component * points->stride;
}

SIMD_INLINE const float *variable_element(const NamedValue *variable, int index)
{
    return variable->floats + (ptrdiff_t)index * named_value_width(variable);
}

SIMD_INLINE void fill_planes(const NamedValue *variable, int index, const FacePoints *points, float *planes)
{
    const float *element = variable_element(variable, index);
    for (int component = 0; component < named_value_width(variable); component++)
        for (int i = 0; i < points->count; i += LANES)
            v_store(plane_at(planes, points, component) + i, v_splat(element[component]));
}

/* Fills the planes and returns true if the variable is constant or uniform. */
SIMD_INLINE bool interpolate_flat(const Shape *shape, const NamedValue *variable, const FacePoints *points,
                                  float *planes)
{
    if (variable->storage > STORAGE_UNIFORM)
        return false;
    int index = shape->methods->uniform_index ? shape->methods->uniform_index(shape, points->face) : points->face;
    fill_planes(variable, variable->storage == STORAGE_UNIFORM ? index : 0, points, planes);
    return true;
}

/* For shapes whose uniform variables have one element. */
static inline int only_uniform_index(const Shape *shape, int face)
{
    (void)shape, (void)face;
    return 0;
}
