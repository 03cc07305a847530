/*
 * Picks the instruction set. A file named *.simd.c is built once for each, and names what it exports with
 * SIMD_NAME. Its header declares all the variants with SIMD_DECLARE, and plain code takes one with SIMD_PICK:
 *
 *     typedef void BlurRow(float *row, int count);
 *     SIMD_DECLARE(BlurRow, blur_row);                   blur.h
 *     void SIMD_NAME(blur_row)(float *row, int count)    blur.simd.c
 *     SIMD_PICK(blur_row)(row, count);                   anywhere
 *
 * Tables work as functions do, and SIMD_PICK gives their address.
 */
#pragma once

#include <stdbool.h>

typedef enum Isa { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;

enum { WIDEST_LANES = 16, VECTOR_ALIGNMENT = 64 };

/* The one that RIBTIDE_ISA names if this processor has it, or else the best. It never changes within a process. */
Isa isa_current(void);
bool isa_is_supported(Isa isa);
const char *isa_name(Isa isa);

/* One turn of a spin-wait. */
static inline void cpu_relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Makes this thread treat denormal floats, which are very slow, as zero. Returns the mode to restore. */
static inline unsigned cpu_flush_denormals(void)
{
#ifdef __x86_64__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    unsigned mode = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
    return mode;
#else
    return 0;
#endif
}

static inline void cpu_restore_mode(unsigned mode __attribute__((unused)))
{
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(mode);
#endif
}

/* Rounds up to whole vectors of any instruction set. */
static inline int padded_count(int count)
{
    return (count + WIDEST_LANES - 1) & -WIDEST_LANES;
}

#define SIMD_DECLARE(type, name) extern type name##_baseline, name##_avx2, name##_avx512

/* SIMD_DECLARE for a function, without the typedef. */
#define SIMD_FUNCTION(result, name, ...) SIMD_DECLARE(__typeof__(result(__VA_ARGS__)), name)

#define SIMD_JOIN(name, isa) name##_##isa
#define SIMD_EXPAND(name, isa) SIMD_JOIN(name, isa)
#define SIMD_NAME(name) SIMD_EXPAND(name, SIMD_ISA)

#ifdef __x86_64__
#define SIMD_VARIANT(name, isa) \
    ((isa) == ISA_AVX512 ? &name##_avx512 : (isa) == ISA_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define SIMD_VARIANT(name, isa) (&name##_baseline)
#endif

#ifdef SIMD_ISA
#define SIMD_PICK(name) (&SIMD_NAME(name))
#else
#define SIMD_PICK(name) SIMD_VARIANT(name, isa_current())
#endif
