/*
 * Vectors as wide as the instruction set that this file is built for. Arithmetic uses C's operators; what has no
 * operator is here. A vmask holds one truth a lane, and combines with &, | and ~.
 */
#pragma once

#include "base/isa.h"

#include <stdint.h>

#if defined(__AVX512F__)
#define LANES 16
#define X86(operation) _mm512_##operation
#elif defined(__AVX2__)
#define LANES 8
#define X86(operation) _mm256_##operation
#elif defined(__SSE2__)
#define LANES 4
#define X86(operation) _mm_##operation
#else
#define LANES 4
#endif

#if LANES > 4
#include <immintrin.h>
#elif defined(X86)
#include <emmintrin.h>
#endif

#define SIMD_INLINE static inline __attribute__((always_inline))

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
typedef float vfloat_unaligned __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

SIMD_INLINE vfloat v_splat(float x)
{
    return x - (vfloat){0};
}

SIMD_INLINE vint v_splat_int(int32_t x)
{
    return x + (vint){0};
}

/* 0, 1, 2, ... */
SIMD_INLINE vint v_lane_index(void)
{
    static const union {
        int32_t each[WIDEST_LANES];
        vint all;
    } indices = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    return indices.all;
}

SIMD_INLINE vfloat v_load(const float *from)
{
    return *(const vfloat_unaligned *)from;
}

SIMD_INLINE void v_store(float *to, vfloat value)
{
    *(vfloat_unaligned *)to = value;
}

SIMD_INLINE vfloat v_to_float(vint x)
{
    return __builtin_convertvector(x, vfloat);
}

SIMD_INLINE vint v_truncate(vfloat x)
{
    return __builtin_convertvector(x, vint);
}

#if LANES == 16
typedef __mmask16 vmask;
#define v_less(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ)
#define v_less_equal(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ)
#define v_equal(a, b) _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ)
#define v_less_int(a, b) _mm512_cmplt_epi32_mask((__m512i)(a), (__m512i)(b))
#define v_equal_int(a, b) _mm512_cmpeq_epi32_mask((__m512i)(a), (__m512i)(b))
#else
typedef vint vmask;
#define v_less(a, b) ((a) < (b))
#define v_less_equal(a, b) ((a) <= (b))
#define v_equal(a, b) ((a) == (b))
#define v_less_int(a, b) ((a) < (b))
#define v_equal_int(a, b) ((a) == (b))
#endif

/* Bit i is lane i. */
SIMD_INLINE unsigned v_bits(vmask mask)
{
#if LANES == 16
    return mask;
#elif defined(X86)
    return (unsigned)X86(movemask_ps)((vfloat)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

SIMD_INLINE bool v_any(vmask mask)
{
    return v_bits(mask) != 0;
}

SIMD_INLINE bool v_all(vmask mask)
{
    return v_bits(mask) == (1U << LANES) - 1;
}

SIMD_INLINE int v_count(vmask mask)
{
    /* The baseline has no instruction for it, so a nibble for each of its 16 masks holds the answer. */
    return LANES == 4 ? (int)(0x4332322132212110U >> 4 * v_bits(mask) & 15) : __builtin_popcount(v_bits(mask));
}

/* The first `count` lanes. */
SIMD_INLINE vmask v_first(int count)
{
    return v_less_int(v_lane_index(), v_splat_int(count));
}

SIMD_INLINE vfloat v_select(vmask mask, vfloat yes, vfloat no)
{
#if LANES == 16
    return _mm512_mask_blend_ps(mask, no, yes);
#elif LANES == 8
    return _mm256_blendv_ps(no, yes, (vfloat)mask);
#else
    return (vfloat)((mask & (vint)yes) | (~mask & (vint)no));
#endif
}

SIMD_INLINE vint v_select_int(vmask mask, vint yes, vint no)
{
    return (vint)v_select(mask, (vfloat)yes, (vfloat)no);
}

/* If either is NaN, v_min and v_max give `b`. */
SIMD_INLINE vfloat v_min(vfloat a, vfloat b)
{
#ifdef X86
    return X86(min_ps)(a, b);
#else
    return v_select(v_less(a, b), a, b);
#endif
}

SIMD_INLINE vfloat v_max(vfloat a, vfloat b)
{
#ifdef X86
    return X86(max_ps)(a, b);
#else
    return v_select(v_less(b, a), a, b);
#endif
}

/* NaN becomes `low`. */
SIMD_INLINE vfloat v_clamp(vfloat x, float low, float high)
{
    return v_min(v_max(x, v_splat(low)), v_splat(high));
}

SIMD_INLINE vfloat v_abs(vfloat x)
{
    return (vfloat)((vint)x & INT32_MAX);
}

/* Keeps the compiler from fusing the product `x` with the sum that uses it. */
SIMD_INLINE vfloat v_rounded(vfloat x)
{
#ifdef X86
    __asm__("" : "+v"(x));
#else
    __asm__("" : "+w"(x));
#endif
    return x;
}

SIMD_INLINE vfloat v_sqrt(vfloat x)
{
#ifdef X86
    return X86(sqrt_ps)(x);
#else
    return (vfloat){__builtin_sqrtf(x[0]), __builtin_sqrtf(x[1]), __builtin_sqrtf(x[2]), __builtin_sqrtf(x[3])};
#endif
}

SIMD_INLINE vfloat v_floor(vfloat x)
{
#if LANES > 4
    return X86(floor_ps)(x);
#else
    vfloat whole = v_to_float(v_truncate(x));
    whole += v_to_float(v_less(x, whole));
    return v_select(v_less(v_abs(x), v_splat(0x1p23f)), whole, x);
#endif
}

SIMD_INLINE vfloat v_gather(const float *base, vint index)
{
#if LANES == 16
    return _mm512_i32gather_ps((__m512i)index, base, 4);
#else
    vfloat result = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = base[index[lane]];
    return result;
#endif
}

/* Lane i takes lane index[i]. */
SIMD_INLINE vfloat v_permute(vfloat x, vint index)
{
#if LANES == 16
    return _mm512_permutexvar_ps((__m512i)index, x);
#elif LANES == 8
    return _mm256_permutevar8x32_ps(x, (__m256i)index);
#else
    return (vfloat){x[index[0] & 3], x[index[1] & 3], x[index[2] & 3], x[index[3] & 3]};
#endif
}

/* The numbers of the lanes that are set, packed to the front: an index for v_permute. */
SIMD_INLINE vint v_packed_lanes(vmask mask)
{
#if LANES == 16
    return (vint)_mm512_maskz_compress_epi32(mask, (__m512i)v_lane_index());
#elif LANES == 8
    uint64_t bytes = _pdep_u64(v_bits(mask), 0x0101010101010101U) * 0xff;
    return (vint)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)_pext_u64(0x0706050403020100U, bytes)));
#else
    vint lanes = {0};
    for (int lane = 0, count = 0; lane < LANES; count -= mask[lane++])
        lanes[count] = lane;
    return lanes;
#endif
}

/* Lane i takes lane i ^ distance. `distance` must be a literal. */
#if LANES == 16
#define v_swap(x, d)                                                                                               \
    __builtin_shufflevector(x, x, 0 ^ (d), 1 ^ (d), 2 ^ (d), 3 ^ (d), 4 ^ (d), 5 ^ (d), 6 ^ (d), 7 ^ (d), 8 ^ (d), \
                            9 ^ (d), 10 ^ (d), 11 ^ (d), 12 ^ (d), 13 ^ (d), 14 ^ (d), 15 ^ (d))
#elif LANES == 8
#define v_swap(x, d) \
    __builtin_shufflevector(x, x, 0 ^ (d), 1 ^ (d), 2 ^ (d), 3 ^ (d), 4 ^ (d), 5 ^ (d), 6 ^ (d), 7 ^ (d))
#else
#define v_swap(x, d) __builtin_shufflevector(x, x, 0 ^ (d), 1 ^ (d), 2 ^ (d), 3 ^ (d))
#endif

SIMD_INLINE vfloat v_add(vfloat a, vfloat b)
{
    return a + b;
}

#define V_DEFINE_REDUCTION(name, combine)         \
    SIMD_INLINE float name(vfloat x)              \
    {                                             \
        if (LANES > 8)                            \
            x = combine(x, v_swap(x, 8 % LANES)); \
        if (LANES > 4)                            \
            x = combine(x, v_swap(x, 4 % LANES)); \
        x = combine(x, v_swap(x, 2));             \
        return combine(x, v_swap(x, 1))[0];       \
    }

V_DEFINE_REDUCTION(v_sum, v_add)
V_DEFINE_REDUCTION(v_smallest, v_min)
V_DEFINE_REDUCTION(v_largest, v_max)

/* A point or direction in each lane. In memory it is three planes of floats, `stride` apart. */
typedef struct vvec3 {
    vfloat x, y, z;
} vvec3;

SIMD_INLINE vvec3 v3_load(const float *from, int stride)
{
    return (vvec3){v_load(from), v_load(from + stride), v_load(from + stride + stride)};
}

SIMD_INLINE void v3_store(float *to, int stride, vvec3 value)
{
    v_store(to, value.x);
    v_store(to + stride, value.y);
    v_store(to + stride + stride, value.z);
}

SIMD_INLINE vvec3 v3_add(vvec3 a, vvec3 b)
{
    return (vvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

SIMD_INLINE vvec3 v3_sub(vvec3 a, vvec3 b)
{
    return (vvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

SIMD_INLINE vvec3 v3_scale(vvec3 a, vfloat factor)
{
    return (vvec3){a.x * factor, a.y * factor, a.z * factor};
}

SIMD_INLINE vfloat v3_dot(vvec3 a, vvec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SIMD_INLINE vvec3 v3_cross(vvec3 a, vvec3 b)
{
    return (vvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

SIMD_INLINE vvec3 v3_transform_vector(const float m[4][4], vvec3 v)
{
    return (vvec3){v.x * m[0][0] + v.y * m[1][0] + v.z * m[2][0], v.x * m[0][1] + v.y * m[1][1] + v.z * m[2][1],
                   v.x * m[0][2] + v.y * m[1][2] + v.z * m[2][2]};
}

/* For an affine matrix. */
SIMD_INLINE vvec3 v3_transform_point(const float m[4][4], vvec3 p)
{
    vvec3 turned = v3_transform_vector(m, p);
    return (vvec3){turned.x + m[3][0], turned.y + m[3][1], turned.z + m[3][2]};
}
