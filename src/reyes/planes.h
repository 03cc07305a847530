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
