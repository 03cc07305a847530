/*
 * Averages a map over an elliptical footprint. The ellipse's width picks two levels to blend, and on each a row of
 * bilinear probes covers its length. Probes and levels enter with a weight of zero, so the result is continuous. A
 * lane that needs fewer of them than its neighbours gives the rest no weight, so they do not change it.
 */
#pragma once

#include "texture/fetch.simd.h"

enum { MOST_RESULTS = 4 };

/* In texels of the level probed. */
#define PROBE_SPACING 1.5f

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
    vint face;
} Extent;

typedef struct Sums {
    vfloat channels[MOST_RESULTS]; /* in the units of the samples */
} Sums;

typedef struct LevelAxis {
    vfloat size;
    vint face_start;
} LevelAxis;

typedef struct Level {
    LevelAxis axes[2];
    vint start, width;
} Level;

/* The two texels on either side of a place. */
typedef struct Pair {
    vint texels[2];
    vfloat weights[2];
} Pair;

SIMD_INLINE Pair pair_at(vfloat place, const LevelAxis *axis, WrapMode wrap)
{
    vfloat last = axis->size - 1, zero = v_splat(0);
    if (wrap == WRAP_PERIODIC)
        place -= v_floor(place);
    vfloat x = v_clamp(place, -1, 2) * axis->size - 0.5f, low = v_floor(x), high = low + 1;
    Pair pair = {.weights = {high - x, x - low}};
    if (wrap == WRAP_PERIODIC) {
        low = v_select(v_less(low, zero), last, low);
        high = v_select(v_less(last, high), zero, high);
    }
    vfloat low_inside = v_min(v_max(low, zero), last), high_inside = v_min(v_max(high, zero), last);
    if (wrap == WRAP_BLACK) {
        pair.weights[0] = v_select(v_equal(low, low_inside), pair.weights[0], zero);
        pair.weights[1] = v_select(v_equal(high, high_inside), pair.weights[1], zero);
    }
    pair.texels[0] = v_truncate(low_inside) + axis->face_start;
    pair.texels[1] = v_truncate(high_inside) + axis->face_start;
    return pair;
}

SIMD_INLINE void add_rgb8(const Reading *reading, vint index, vfloat weight, Sums *sums)
{
    vint words = fetch_words(reading->texels, 0, index);
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++)
        sums->channels[c] += weight * v_to_float(words >> 8 * c & UINT8_MAX);
}

SIMD_INLINE void add_channels(const Reading *reading, vint index, vfloat weight, Sums *sums)
{
    SampleType type = reading->texels->spec.type;
    vint words = {0};
    int fetched = -1;
#pragma GCC unroll 4
    for (int c = 0; c < MOST_RESULTS; c++) {
        if (c >= reading->count)
            break;
        int bit = reading->channels[c] * (8 << type), plane = bit / 32;
        if (plane != fetched)
            words = fetch_words(reading->texels, fetched = plane, index);
        vint level = words >> bit % 32 & (type == SAMPLE_UINT8 ? UINT8_MAX : UINT16_MAX);
        sums->channels[c] += weight * (type == SAMPLE_FLOAT ? (vfloat)words : v_to_float(level));
    }
}

SIMD_INLINE void add_probe(const Reading *reading, bool is_rgb8, const Level *level, vfloat s, vfloat t, vfloat weight,
                           Sums *sums)
{
    Pair x = pair_at(s, &level->axes[0], reading->wrap[0]), y = pair_at(t, &level->axes[1], reading->wrap[1]);
#pragma GCC unroll 2
    for (int j = 0; j < 2; j++) {
        vint row = level->start + row_offset(y.texels[j], level->width);
        vfloat row_weight = weight * y.weights[j];
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            vint index = row + column_offset(x.texels[i]);
            if (is_rgb8)
                add_rgb8(reading, index, row_weight * x.weights[i], sums);
            else
                add_channels(reading, index, row_weight * x.weights[i], sums);
        }
    }
}

SIMD_INLINE Level level_at(const Reading *reading, const Extent extents[2], vint number, vfloat shrinkage)
{
    Level level = {.start = (vint)v_gather((const float *)reading->texels->level_starts, number)};
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        vfloat size = v_max(v_floor((float)reading->face_size[axis] * shrinkage), v_splat(1));
        level.axes[axis] = (LevelAxis){size, v_truncate(size * v_to_float(extents[axis].face))};
    }
    level.width = v_truncate(level.axes[0].size * (float)face_count(&reading->texels->spec, 0));
    return level;
}

/* In texels of the first level: a round spot `width` across, drawn out along a line. */
typedef struct Ellipse {
    vfloat width, length;
    vfloat line[2]; /* in faces. It shrinks to nothing as the ellipse becomes round, and loses its direction. */
} Ellipse;

SIMD_INLINE Ellipse ellipse_of(const Reading *reading, const Extent extents[2])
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
    return (Ellipse){.width = v_sqrt(v_max(mean - spread, (mean + spread) * narrowest)),
                     .length = v_sqrt(2 * spread),
                     .line = {x * (1 / (float)reading->face_size[0]),
                              v_select(v_less(covariance, zero), -y, y) * (1 / (float)reading->face_size[1])}};
}

/* The line is `span` spacings long. Probes stand in pairs about its centre, and the last pair takes what is left. */
SIMD_INLINE void add_level(const Reading *reading, bool is_rgb8, const Extent extents[2], const Ellipse *ellipse,
                           vint number, vfloat weight, Sums *sums)
{
    vfloat shrinkage = (vfloat)((127 - number) << 23), zero = v_splat(0), one = v_splat(1);
    Level level = level_at(reading, extents, number, shrinkage);
    vfloat span = v_clamp(ellipse->length * shrinkage * (1 / PROBE_SPACING), 1, 2 * reading->anisotropy);
    span = v_select(v_less(zero, weight), span, one);
    vmask is_single = v_equal(span, one);
    vfloat step = 1 / span;
    float longest = v_largest(span);
    int probes = longest == 1 ? 1 : 2 * (int)ceilf(longest / 2);
    for (int probe = 0; probe < probes; probe++) {
        float pair = (float)(probe >> 1), side = probe & 1 ? -1 : 1;
        vfloat share = v_select(is_single, v_splat(probe == 0), v_clamp(span * 0.5f - pair, 0, 1) * step);
        vfloat offset = v_min(v_splat(pair + 0.5f), (span - 1) * 0.5f) * step * side;
        add_probe(reading, is_rgb8, &level, extents[0].centre + offset * ellipse->line[0],
                  extents[1].centre + offset * ellipse->line[1], weight * share, sums);
    }
}

SIMD_INLINE void add_levels(const Reading *reading, bool is_rgb8, const Extent extents[2], vfloat weight, Sums *total)
{
    Ellipse ellipse = ellipse_of(reading, extents);
    int top = reading->texels->level_count - 1;

    /* A float's exponent is the finer level, and its fraction is the way to the next. */
    vint bits = (vint)v_clamp(ellipse.width, 1, (float)(1 << top));
    vint number = (bits >> 23) - 127;
    vfloat blend = v_to_float(bits & 0x7fffff) * 0x1p-23f, share = weight * (1 - blend);
    Sums sums = *total;
    for (int pass = 0; pass < 2 && v_any(v_less(v_splat(0), share)); pass++) {
        add_level(reading, is_rgb8, extents, &ellipse, number, share, &sums);
        share = weight * blend;
        number = v_select_int(v_less(v_splat(0), share), number + 1, number);
    }
    *total = sums;
}

/* Adds `weight` times the average over the footprint. */
static void add_footprint(const Reading *reading, const Extent extents[2], vfloat weight, Sums *sums)
{
    if (reading->is_rgb8)
        add_levels(reading, true, extents, weight, sums);
    else
        add_levels(reading, false, extents, weight, sums);
}
