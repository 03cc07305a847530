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

/* Rounds up to whole vectors of any instruction set. */
static inline int padded_count(int count)
{
    return (count + WIDEST_LANES - 1) & -WIDEST_LANES;
}

#define SIMD_DECLARE(type, name) extern type name##_baseline, name##_avx2, name##_avx512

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
