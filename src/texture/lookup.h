/* The vector kernels behind texture.h's look-ups. */
#pragma once

#include "base/isa.h"
#include "texture/method.h"
#include "texture/texels.h"

typedef void ColorLookup(Texels *texels, const LookupPoints *points, const LookupOptions *options, float *result,
                         int stride);
SIMD_DECLARE(ColorLookup, lookup_texture);
SIMD_DECLARE(ColorLookup, lookup_environment);

typedef void ShadowLookup(Texels *texels, const LookupPoints *points, const Matrix *points_to_world,
                          const LookupOptions *options, float *result);
SIMD_DECLARE(ShadowLookup, lookup_shadow);
