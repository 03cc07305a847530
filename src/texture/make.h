/* The Make... requests: images in, tiled TIFF maps out. Errors name the file and the cause. */
#pragma once

#include "image/image.h"

typedef struct MakeOptions {
    WrapMode wrap[2]; /* plain textures only */

    /* Shrinks each level to the next. NULL is a box one texel wide. */
    float (*filter)(float x, float y, float x_width, float y_width);
    float filter_width[2];

    int threads; /* 0 takes one for each processor */
} MakeOptions;

bool make_texture(const char *picture, const char *map, const MakeOptions *options, GError **error);
bool make_latlong_environment(const char *picture, const char *map, const MakeOptions *options, GError **error);

/* The faces are +x, -x, +y, -y, +z and -z, each seen with a field of view of `degrees`. */
bool make_cube_environment(const char *const faces[6], const char *map, float degrees, const MakeOptions *options,
                           GError **error);

/* texture_open reads a depth file too, so this step is needed only by scenes that ask for it. */
bool make_shadow(const char *depth_file, const char *map, const MakeOptions *options, GError **error);
