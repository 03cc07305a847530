/*
 * Averages a map over an elliptical footprint. The ellipse's width picks two levels to blend, and on each a row of
 * bilinear probes covers its length. Probes and levels enter with a weight of zero, so the result is continuous. A
 * lane that needs fewer of them than its neighbours gives the rest no weight, so they do not change it.
 */
#pragma once

#include "texture/fetch.simd.h"

enum { MOST_RESULTS = 4 };

/* Each step is a long chain of dependent instructions. Taking it for several vectors in turn lets them overlap. */
enum { BATCH_VECTORS = 8 };

/* What one call reads, the same for all its points. */
typedef struct Reading {
    Texels *texels;
    int count;                  /* of channels that the file has */
    int channels[MOST_RESULTS]; /* which they are */
    bool is_rgb8;
    WrapMode wrap[2];
    int face_size[2];
    float anisotropy; /* a longer ellipse is made wider */
} Reading;

/* Along one axis, with a face from 0 to 1. */
typedef struct Extent {
    vfloat centre, across, down, blur;
    vfloat face;
} Extent;

/* Structures of vectors are filled in place: compilers copy and clear them with slow string instructions. */
SIMD_INLINE void set_extent(Extent *extent, vfloat centre, vfloat across, vfloat down, vfloat blur, vfloat face)
{
    extent->centre = centre;
    extent->across = across;
    extent->down = down;
    extent->blur = blur;
    extent->face = face;
}

typedef struct Footprint {
    Extent extents[2];
    vfloat weight;
} Footprint;

typedef struct Sums {
    vfloat channels[MOST_RESULTS]; /* in the units of the samples */
} Sums;

/* In texels of the first level: a round spot `width` across, drawn out along a line. */
typedef struct Ellipse {
    vfloat width, length;
    vfloat line[2]; /* in faces. It shrinks to nothing as the ellipse becomes round, and loses its direction. */
} Ellipse;

SIMD_INLINE void fit_ellipse(const Reading *reading, const Extent extents[2], Ellipse *ellipse)
{
    const float widest = 4; /* faces; there is nothing more to average */
    vfloat across[2], down[2], variance[2];
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        float size = (float)reading->face_size[axis];
        vfloat blur = v_clamp(extents[axis].blur, 0, widest) * size;
        across[axis] = v_clamp(extents[axis].across, -widest, widest) * size;
        down[axis] = v_clamp(extents[axis].down, -widest, widest) * size;
        variance[axis] = across[axis] * across[axis] + down[axis] * down[axis] + blur * blur;
    }
    /* The eigenvalues of the covariance are mean + spread and mean - spread. */
    vfloat covariance = across[0] * across[1] + down[0] * down[1], zero = v_splat(0);
    vfloat mean = (variance[0] + variance[1]) * 0.5f, lean = (variance[0] - variance[1]) * 0.5f;
    vfloat spread = v_sqrt(lean * lean + covariance * covariance);
    vfloat x = v_sqrt(v_max(spread + lean, zero)), y = v_sqrt(v_max(spread - lean, zero));
    float narrowest = 1 / (reading->anisotropy * reading->anisotropy);
    ellipse->width = v_sqrt(v_max(mean - spread, (mean + spread) * narrowest));
    ellipse->length = v_sqrt(2 * spread);
    ellipse->line[0] = x * (1 / (float)reading->face_size[0]);
    ellipse->line[1] = v_select(v_less(covariance, zero), -y, y) * (1 / (float)reading->face_size[1]);
}

SIMD_INLINE vint level_start(const int32_t starts[MOST_LEVELS], vint level)
{
#if LANES == 16
    return (vint)_mm512_permutex2var_epi32(_mm512_loadu_si512(starts), (__m512i)level,
                                           _mm512_set1_epi32(starts[MOST_LEVELS - 1]));
#else
    return (vint)v_gather((const float *)starts, level);
#endif
}

/* A row of probes on one level. */
typedef struct Sweep {
    vint start, pitch;
    vfloat size[2];     /* of a face, in texels */
    vint face_start[2]; /* cubes only */
    vfloat span, step;  /* the line's length in spacings, at least 1; and its inverse */
    vfloat weight;
    int probes; /* the most that any lane needs */
} Sweep;

SIMD_INLINE void plan_sweep(const Reading *reading, const Extent extents[2], vfloat length, vint level, vfloat weight,
                            Sweep *sweep)
{
    vfloat shrinkage = (vfloat)((127 - level) << 23), zero = v_splat(0);
    sweep->start = level_start(reading->texels->level_starts, level);
    sweep->weight = weight;
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        sweep->size[axis] = v_max(v_floor((float)reading->face_size[axis] * shrinkage), v_splat(1));
        sweep->face_start[axis] = v_truncate(sweep->size[axis] * extents[axis].face);
    }
    sweep->pitch = row_pitch(v_truncate(sweep->size[0] * (float)face_count(&reading->texels->spec, 0)));

    vmask counts = v_less(zero, weight);
    sweep->span = v_clamp(v_select(counts, length * shrinkage * (1 / PROBE_SPACING), zero), 1, 2 * reading->anisotropy);
    sweep->step = 1 / sweep->span;
    float longest = v_largest(sweep->span);
    sweep->probes = longest > 1 ? 2 * (int)ceilf(longest / 2) : v_any(counts);
}

/* The two texels on either side of a place. */
typedef struct Pair {
    vint texels[2];
    vfloat weights[2];
} Pair;

SIMD_INLINE Pair pair_at(vfloat place, vfloat size, WrapMode wrap)
{
    vfloat last = size - 1, zero = v_splat(0);
    place = wrap == WRAP_PERIODIC ? place - v_floor(place) : v_clamp(place, -1, 2);
    vfloat x = place * size - 0.5f, low = v_floor(x), high = low + 1;
    vfloat weights[2] = {high - x, x - low};
    if (wrap == WRAP_PERIODIC)
        return (Pair){
            {v_truncate(v_select(v_less(low, zero), last, low)), v_truncate(v_select(v_less(last, high), zero, high))},
            {weights[0], weights[1]}};
    vfloat low_inside = v_min(v_max(low, zero), last), high_inside = v_min(v_max(high, zero), last);
    if (wrap == WRAP_BLACK) {
        weights[0] = v_select(v_equal(low, low_inside), weights[0], zero);
        weights[1] = v_select(v_equal(high, high_inside), weights[1], zero);
    }
    return (Pair){{v_truncate(low_inside), v_truncate(high_inside)}, {weights[0], weights[1]}};
}

/* Weighs the bits that `mask` picks, as an integer; or with no mask the whole word, as a float. */
SIMD_INLINE vfloat blend_square(const Square *words, int shift, int32_t mask, const vfloat weights[4])
{
    vfloat sum = {0};
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        vint word = words->of[corner / 2][corner % 2];
        vfloat term = weights[corner] * (mask ? v_to_float(word >> shift & mask) : (vfloat)word);
        sum = corner == 0 ? term : sum + term;
    }
    return sum;
}

SIMD_INLINE void add_channels(const Reading *reading, const vint rows[2], const vint columns[2],
                              const vfloat weights[4], Sums *sums)
{
    SampleType type = reading->texels->spec.type;
    int bits = 8 << type;
    for (int c = 0; c < reading->count;) {
        int plane = reading->channels[c] * bits / 32;
        Square words;
        fetch_square(reading->texels, plane, rows, columns, &words);
        for (; c < reading->count && reading->channels[c] * bits / 32 == plane; c++)
            sums->channels[c] += type == SAMPLE_FLOAT
                                     ? blend_square(&words, 0, 0, weights)
                                     : blend_square(&words, reading->channels[c] * bits % 32, (1 << bits) - 1, weights);
    }
}

SIMD_INLINE void add_probe(const Reading *reading, bool is_rgb8, const Sweep *sweep, vfloat s, vfloat t, vfloat weight,
                           Sums *sums)
{
    Pair x = pair_at(s, sweep->size[0], reading->wrap[0]), y = pair_at(t, sweep->size[1], reading->wrap[1]);
    vint rows[2], columns[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        rows[i] = sweep->start + row_offset(y.texels[i] + sweep->face_start[1], sweep->pitch);
        columns[i] = column_offset(x.texels[i] + sweep->face_start[0]);
    }
    vfloat upper = weight * y.weights[0], lower = weight * y.weights[1];
    vfloat weights[4] = {upper * x.weights[0], upper * x.weights[1], lower * x.weights[0], lower * x.weights[1]};
    if (!is_rgb8) {
        add_channels(reading, rows, columns, weights, sums);
        return;
    }
    Square words;
    fetch_square(reading->texels, 0, rows, columns, &words);
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++)
        sums->channels[c] += blend_square(&words, 0, UINT8_MAX << 8 * c, weights) * (1 / (float)(1 << 8 * c));
}

/* Probes stand in pairs about the centre of the line, and the last pair takes what is left of it. */
SIMD_INLINE void add_sweep(const Reading *reading, bool is_rgb8, const Extent extents[2], const vfloat line[2],
                           const Sweep *sweep, Sums *sums)
{
    vmask is_single = v_equal(sweep->span, v_splat(1));
    vfloat half = sweep->span * 0.5f;
    for (int probe = 0; probe < sweep->probes; probe++) {
        float pair = (float)(probe >> 1), side = probe & 1 ? -1 : 1;
        vfloat share = v_select(is_single, v_splat(probe == 0), v_clamp(half - pair, 0, 1) * sweep->step);
        vfloat offset = v_min(v_splat(pair + 0.5f), half - 0.5f) * sweep->step * side;
        add_probe(reading, is_rgb8, sweep, extents[0].centre + offset * line[0], extents[1].centre + offset * line[1],
                  sweep->weight * share, sums);
    }
}

/* A float's exponent is the finer level, and its fraction is the way to the next. */
SIMD_INLINE void plan_sweeps(const Reading *reading, const Footprint *footprint, const Ellipse *ellipse,
                             Sweep sweeps[2])
{
    vint bits = (vint)v_clamp(ellipse->width, 1, (float)(1 << (reading->texels->level_count - 1)));
    vint level = (bits >> 23) - 127;
    vfloat blend = v_to_float(bits & 0x7fffff) * 0x1p-23f;
    vmask blends = v_less(v_splat(0), blend);
    plan_sweep(reading, footprint->extents, ellipse->length, level, footprint->weight * (1 - blend), &sweeps[0]);
    sweeps[1].probes = 0;
    if (v_any(blends))
        plan_sweep(reading, footprint->extents, ellipse->length, v_select_int(blends, level + 1, level),
                   footprint->weight * blend, &sweeps[1]);
}

/* Adds each footprint's average, times its weight, to its sums. `count` is at most BATCH_VECTORS. */
static void add_footprints(const Reading *reading, const Footprint *footprints, int count, Sums *sums)
{
    Ellipse ellipses[BATCH_VECTORS];
    Sweep sweeps[BATCH_VECTORS][2];
    for (int i = 0; i < count; i++)
        fit_ellipse(reading, footprints[i].extents, &ellipses[i]);
    for (int i = 0; i < count; i++)
        plan_sweeps(reading, &footprints[i], &ellipses[i], sweeps[i]);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < count; i++) {
            if (reading->is_rgb8)
                add_sweep(reading, true, footprints[i].extents, ellipses[i].line, &sweeps[i][pass], &sums[i]);
            else
                add_sweep(reading, false, footprints[i].extents, ellipses[i].line, &sweeps[i][pass], &sums[i]);
        }
    }
}
