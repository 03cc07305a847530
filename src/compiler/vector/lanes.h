/*
 * The vectors of generated code, as wide as the instruction set allows. Reading immintrin.h takes longer than compiling
 * a shader, so what has no operator is an instruction here. A uniform value is a vector with equal lanes.
 */
#ifndef RIBTIDE_LANES_H
#define RIBTIDE_LANES_H

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

#define INLINE static inline __attribute__((always_inline, unused))
#define OUTLINE static __attribute__((noinline, unused))

typedef float vf __attribute__((vector_size(4 * LANES), may_alias));
typedef int vi __attribute__((vector_size(4 * LANES), may_alias));
typedef unsigned vu __attribute__((vector_size(4 * LANES)));

#define splat(x) ((float)(x) - (vf){0})
#define splat_int(x) ((int)(x) + (vi){0})
#define to_float(x) __builtin_convertvector(x, vf)
#define to_int(x) __builtin_convertvector(x, vi)

#if LANES > 4
#define INSTRUCTION(name, mnemonic)                                      \
    INLINE vf name(vf a, vf b)                                           \
    {                                                                    \
        vf result;                                                       \
        __asm__(mnemonic " %2, %1, %0" : "=v"(result) : "v"(a), "v"(b)); \
        return result;                                                   \
    }

/* With a NaN, these give `b`. */
INSTRUCTION(minimum, "vminps")
INSTRUCTION(maximum, "vmaxps")

INLINE vf square_root(vf x)
{
    __asm__("vsqrtps %1, %0" : "=v"(x) : "v"(x));
    return x;
}
#endif

#if LANES == 16
typedef unsigned short vb;

#define COMPARISON(name, type, mnemonic)                                 \
    INLINE vb name(type a, type b)                                       \
    {                                                                    \
        vb result;                                                       \
        __asm__(mnemonic " %2, %1, %0" : "=k"(result) : "v"(a), "v"(b)); \
        return result;                                                   \
    }

COMPARISON(less, vf, "vcmpltps")
COMPARISON(less_equal, vf, "vcmpleps")
COMPARISON(equal, vf, "vcmpeqps")
COMPARISON(less_int, vi, "vpcmpltd")
COMPARISON(equal_int, vi, "vpcmpeqd")

INLINE vf choose(vb condition, vf yes, vf no)
{
    vf result;
    __asm__("vblendmps %2, %3, %0%{%1%}" : "=v"(result) : "Yk"(condition), "v"(yes), "v"(no));
    return result;
}

INLINE vf round_down(vf x)
{
    __asm__("vrndscaleps $9, %1, %0" : "=v"(x) : "v"(x));
    return x;
}

#define multiply_add(a, b, c) __builtin_ia32_vfmaddps512_mask(a, b, c, 0xffff, 4)
#define splat_bool(x) ((vb) - (x))
#define any(x) ((vb)(x) != 0)
#define bool_to_bits(x) choose(x, (vf)splat_int(-1), splat(0))
#define bits_to_bool(x) less_int((vi)(x), splat_int(0))

#else
typedef vi vb;

#define less(a, b) ((a) < (b))
#define less_equal(a, b) ((a) <= (b))
#define equal(a, b) ((a) == (b))
#define less_int less
#define equal_int equal
#define splat_bool(x) splat_int(-(x))
#define bool_to_bits(x) ((vf)(x))
#define bits_to_bool(x) ((vi)(x))
#endif

#if LANES == 8
#define choose(condition, yes, no) __builtin_ia32_blendvps256(no, yes, (vf)(condition))
#define round_down(x) __builtin_ia32_roundps256(x, 9)
#define multiply_add(a, b, c) __builtin_ia32_vfmaddps256(a, b, c)
#define any(x) (__builtin_ia32_movmskps256((vf)(x)) != 0)
#endif

#define absolute(x) ((vf)((vi)(x)&0x7fffffff))

#if LANES == 4
INLINE vf choose(vb condition, vf yes, vf no)
{
    return (vf)((condition & (vi)yes) | (~condition & (vi)no));
}

INLINE vf round_down(vf x)
{
    vf whole = to_float(to_int(x));
    return choose(less(absolute(x), splat(0x1p23f)), whole + to_float(less(x, whole)), x);
}

#define multiply_add(a, b, c) ((a) * (b) + (c))

#ifdef __SSE2__
#define minimum __builtin_ia32_minps
#define maximum __builtin_ia32_maxps
#define square_root __builtin_ia32_sqrtps
#define any(x) (__builtin_ia32_movmskps((vf)(x)) != 0)
#else
#define minimum(a, b) choose(less(a, b), a, b)
#define maximum(a, b) choose(less(b, a), a, b)
#define any(x) (((x)[0] | (x)[1] | (x)[2] | (x)[3]) != 0)

INLINE vf square_root(vf x)
{
    return (vf){__builtin_sqrtf(x[0]), __builtin_sqrtf(x[1]), __builtin_sqrtf(x[2]), __builtin_sqrtf(x[3])};
}
#endif
#endif

#define choose_int(condition, yes, no) ((vi)choose(condition, (vf)(yes), (vf)(no)))
#define choose_bool(condition, yes, no) (((condition) & (yes)) | (~(condition) & (no)))

/* The first `count` lanes. */
INLINE vb first_lanes(int count)
{
    static const union {
        int each[16];
        vi all;
    } numbers = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    return less_int(numbers.all, splat_int(count));
}

#endif
