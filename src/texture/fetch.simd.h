/* Reading a vector of texels, and of a look-up's points. */
#pragma once

#include "base/simd.h"
#include "texture/lookup.h"

/* A texel's index is the sum of a part that depends on its column and one that depends on its row. */
SIMD_INLINE vint column_offset(vint x)
{
    return (x & -TILE_SIZE) << TILE_SHIFT | (x & (TILE_SIZE - 1));
}

SIMD_INLINE vint row_pitch(vint level_width)
{
    return (level_width + TILE_SIZE - 1) & -TILE_SIZE;
}

SIMD_INLINE vint row_offset(vint y, vint pitch)
{
    return (y & -TILE_SIZE) * pitch | (y & (TILE_SIZE - 1)) << TILE_SHIFT;
}

/* The race with threads that load and drop tiles is by design: see texels.h. */
#if defined(__SANITIZE_THREAD__) || g_macro__has_feature(thread_sanitizer)
static __attribute__((noinline, unused, no_sanitize("thread"))) vint read_words(const uint32_t *words, vint index)
#else
SIMD_INLINE vint read_words(const uint32_t *words, vint index)
#endif
{
    return (vint)v_gather((const float *)words, index);
}

/* The two by two texels around a place: [row][column]. */
typedef struct Square {
    vint of[2][2];
} Square;

static __attribute__((noinline, cold, unused)) vint fetch_slowly(Texels *texels, int plane, vint index)
{
    vint words = {0};
    for (int lane = 0; lane < LANES; lane++)
        words[lane] = (int32_t)texels_word(texels, plane, index[lane]);
    return words;
}

SIMD_INLINE void fetch_square(Texels *texels, int plane, const vint rows[2], const vint columns[2], Square *words)
{
    vmask missing = {0};
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        vint stored = read_words(texels_plane(texels, plane), rows[corner / 2] + columns[corner % 2]);
        missing |= v_equal_int(stored, v_splat_int(0));
        words->of[corner / 2][corner % 2] = stored ^ (int32_t)TEXEL_PATTERN;
    }
    if (G_LIKELY(!v_any(missing)))
        return;
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++)
        words->of[corner / 2][corner % 2] = fetch_slowly(texels, plane, rows[corner / 2] + columns[corner % 2]);
}

/* Lanes past the last point repeat the first, so that they load no other tile. NaN becomes 0, and infinity finite. */
SIMD_INLINE vfloat load_plane(const float *plane, int first, int count)
{
    const float largest = 1e18f; /* whose square is finite too */
    if (!plane)
        return v_splat(0);
    vfloat values = v_select(v_first(count - first), v_load(plane + first), v_splat(plane[first]));
    return v_select(v_equal(values, values), v_clamp(values, -largest, largest), v_splat(0));
}

SIMD_INLINE vfloat load_blur(const LookupPoints *points, const LookupOptions *options, int axis, int first)
{
    return points->blur[axis] ? load_plane(points->blur[axis], first, points->count) : v_splat(options->blur[axis]);
}

SIMD_INLINE vvec3 load_planes(const float *const planes[3], int first, int count)
{
    return (vvec3){load_plane(planes[0], first, count), load_plane(planes[1], first, count),
                   load_plane(planes[2], first, count)};
}
