/* Elementary functions on vectors, for finite arguments. */
#pragma once

#include "base/simd.h"

#include <math.h>
#include <stddef.h>

/* For positive x, to about 1e-7. */
SIMD_INLINE vfloat v_log2(vfloat x)
{
    vint exponent = ((vint)x - (vint)v_splat((float)M_SQRT1_2)) >> 23;
    vfloat near_one = (vfloat)((vuint)x - ((vuint)exponent << 23));
    vfloat z = (near_one - 1) / (near_one + 1), z2 = z * z; /* ln x = 2 artanh z */
    return v_to_float(exponent) + z * (1 + z2 * (1.f / 3 + z2 * (1.f / 5 + z2 * (1.f / 7)))) * (float)(2 / M_LN2);
}

SIMD_INLINE vfloat v_exp2(vfloat x)
{
    x = v_clamp(x, -126, 127);
    vfloat whole = v_floor(x + 0.5f), r = (x - whole) * (float)M_LN2;
    vfloat series = 1 + r * (1 + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));
    return series * (vfloat)((v_truncate(whole) + 127) << 23);
}

/* Zero and negative numbers stay as they are. */
SIMD_INLINE vfloat v_pow(vfloat x, vfloat power)
{
    return v_select(v_less(v_splat(0), x), v_exp2(v_log2(x) * power), x);
}

/* To 1e-7, by the series 4.4.49 of Abramowitz and Stegun. */
SIMD_INLINE vfloat v_atan2(vfloat y, vfloat x)
{
    static const float series[] = {0.0028662257f,  -0.0161657367f, 0.0429096138f,
                                   -0.0752896400f, 0.1065626393f,  -0.1420889944f,
                                   0.1999355085f,  -0.3333314528f, 1};
    vfloat run = v_abs(x), rise = v_abs(y), zero = v_splat(0);
    vfloat ratio = v_min(run, rise) / v_max(v_max(run, rise), v_splat(1e-30f)), angle = v_splat(series[0]);
#pragma GCC unroll 8
    for (size_t term = 1; term < sizeof series / sizeof *series; term++)
        angle = angle * (ratio * ratio) + series[term];
    angle *= ratio;
    angle = v_select(v_less(run, rise), (float)M_PI_2 - angle, angle);
    angle = v_select(v_less(x, zero), (float)M_PI - angle, angle);
    return v_select(v_less(y, zero), -angle, angle);
}
