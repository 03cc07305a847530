/* Small loops over planes of floats. They may write up to a vector past `count`. */
#pragma once

#include "base/matrix.h"
#include "base/simd.h"

SIMD_INLINE void plane_fill(float *plane, int count, float value)
{
    for (int i = 0; i < count; i += LANES)
        v_store(plane + i, v_splat(value));
}

/* to = from * scale + offset */
SIMD_INLINE void plane_map(float *to, const float *from, int count, float scale, float offset)
{
    for (int i = 0; i < count; i += LANES)
        v_store(to + i, v_load(from + i) * scale + offset);
}

SIMD_INLINE void planes_transform(float *to, const float *from, int count, int stride, Matrix affine)
{
    for (int i = 0; i < count; i += LANES)
        v3_store(to + i, stride, v3_transform_point(affine.m, v3_load(from + i, stride)));
}

SIMD_INLINE float *plane_at(float *planes, int index, int stride)
{
    return planes + (long)index * stride;
}

SIMD_INLINE const float *const_plane_at(const float *planes, int index, int stride)
{
    return planes + (long)index * stride;
}

SIMD_INLINE vfloat v3_length(vvec3 a)
{
    return v_sqrt(v3_dot(a, a));
}

/* Of points in three planes. Passes over NaN. */
static inline Box planes_bound(const float *planes, int count, int stride)
{
    vvec3 min = {v_splat(INFINITY), v_splat(INFINITY), v_splat(INFINITY)}, max = {-min.x, -min.y, -min.z};
    for (int i = 0; i < count; i += LANES) {
        vvec3 P = v3_load(planes + i, stride);
        vmask real = v_first(count - i);
        P = (vvec3){v_select(real, P.x, v_splat(NAN)), v_select(real, P.y, v_splat(NAN)),
                    v_select(real, P.z, v_splat(NAN))};
        min = (vvec3){v_min(P.x, min.x), v_min(P.y, min.y), v_min(P.z, min.z)};
        max = (vvec3){v_max(P.x, max.x), v_max(P.y, max.y), v_max(P.z, max.z)};
    }
    return (Box){{v_smallest(min.x), v_smallest(min.y), v_smallest(min.z)},
                 {v_largest(max.x), v_largest(max.y), v_largest(max.z)}};
}
