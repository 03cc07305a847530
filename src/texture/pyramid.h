/* Mipmaps: an image, and smaller and smaller copies of it. */
#pragma once

#include "texture/make.h"

enum { MOST_LEVELS = 17 };

typedef struct Pyramid {
    int count;
    Image *levels[MOST_LEVELS];
} Pyramid;

/* A cube map's faces shrink one by one. Any other map is one face. */
static inline int face_count(const ImageSpec *spec, int axis)
{
    return spec->map.kind != MAP_CUBE ? 1 : axis == 0 ? CUBE_COLUMNS : CUBE_ROWS;
}

static inline int face_size(const ImageSpec *spec, int axis, int level)
{
    return MAX(1, (axis == 0 ? spec->width : spec->height) / face_count(spec, axis) >> level);
}

static inline int level_size(const ImageSpec *spec, int axis, int level)
{
    return face_size(spec, axis, level) * face_count(spec, axis);
}

/* Down to one texel a face. Depths have no meaningful average, so a depth map has one level. */
int pyramid_height(const ImageSpec *spec);

/* One NaN or infinity would spoil every texel that is averaged with it. */
static inline float finite_texel(float value)
{
    const float largest = 1e30f;
    return isnan(value) ? 0 : float_clamp(value, -largest, largest);
}

/* Takes `image` as the first level. Clear the pyramid even if this fails. */
bool pyramid_build(Pyramid *pyramid, Image *image, const MakeOptions *options, GError **error);
void pyramid_clear(Pyramid *pyramid);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pyramid, pyramid_clear)
