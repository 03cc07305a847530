/* Reading a vector of texels, and of a look-up's points. */
#pragma once

#include "base/simd.h"
#include "texture/lookup.h"

/* A texel's index is the sum of a part that depends on its column and one that depends on its row. */
SIMD_INLINE vint column_offset(vint x)
{
    return (x & -TILE_SIZE) << TILE_SHIFT | (x & (TILE_SIZE - 1));
}

SIMD_INLINE vint row_offset(vint y, vint level_width)
{
    return (y & -TILE_SIZE) * ((level_width + TILE_SIZE - 1) & -TILE_SIZE) | (y & (TILE_SIZE - 1)) << TILE_SHIFT;
}

static __attribute__((noinline, cold, unused)) vint fault_lanes(Texels *texels, int plane, vint index, vint words)
{
    for (int lane = 0; lane < LANES; lane++)
        if (words[lane] == 0)
            words[lane] = (int32_t)texels_fault(texels, plane, index[lane]);
    return words;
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

SIMD_INLINE vint fetch_words(Texels *texels, int plane, vint index)
{
    vint words = read_words(texels_plane(texels, plane), index);
    if (G_UNLIKELY(v_any(v_equal_int(words, v_splat_int(0)))))
        words = fault_lanes(texels, plane, index, words);
    return words ^ (int32_t)TEXEL_PATTERN;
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

SIMD_INLINE vvec3 load_planes(const float *const planes[3], int first, int count)
{
    return (vvec3){load_plane(planes[0], first, count), load_plane(planes[1], first, count),
                   load_plane(planes[2], first, count)};
}
