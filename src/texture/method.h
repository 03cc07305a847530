/* What look-ups have in common, whether they run here or on a GPU. */
#pragma once

#include "image/image.h"

/* Reflections have wilder footprints than surfaces, and less meaning in their exact shape. */
enum { TEXTURE_ANISOTROPY = 16, ENVIRONMENT_ANISOTROPY = 4 };

/* Longitudes crowd without limit at a pole. Following them further than this would blur the latitudes too. */
enum { POLAR_STRETCH = 8 };

/* In texels of the level probed. */
#define PROBE_SPACING 1.5f

enum { SHADOW_DEFAULT_SAMPLES = 16, SHADOW_MOST_SAMPLES = 1024 };

#define SHADOW_STEEPEST_SLOPE 6.f /* of a surface as the light sees it, that is kept from shading itself */
#define SHADOW_DEFAULT_BIAS 2.f   /* in texel widths */

static inline bool map_is_grey(const ImageSpec *spec)
{
    return spec->channels - spec->has_alpha == 1;
}

static inline WrapMode map_wrap(const ImageSpec *spec, int axis)
{
    return spec->map.wrap[axis] != WRAP_UNSTATED ? spec->map.wrap[axis] : WRAP_PERIODIC;
}

/* From the look-up's space to (x * w, y * w, depth, w), with x and y in texels. */
typedef struct Projection {
    Matrix matrix;
    float texel_per_w; /* a texel's width in world units, divided by w */
} Projection;

static inline Projection shadow_projection(const ImageSpec *spec, const Matrix *points_to_world)
{
    float half_width = (float)(spec->whole_width ? spec->whole_width : spec->width) / 2;
    float half_height = (float)(spec->whole_height ? spec->whole_height : spec->height) / 2;
    Matrix from_world;
    for (int row = 0; row < 4; row++) {
        const float *screen = spec->map.world_to_screen.m[row];
        from_world.m[row][0] = (screen[3] + screen[0]) * half_width - screen[3] * (float)spec->x_origin;
        from_world.m[row][1] = (screen[3] - screen[1]) * half_height - screen[3] * (float)spec->y_origin;
        from_world.m[row][2] = spec->map.world_to_camera.m[row][2];
        from_world.m[row][3] = screen[3];
    }
    const float(*screen)[4] = spec->map.world_to_screen.m;
    float zoom = vec3_length((Vec3){screen[0][0], screen[1][0], screen[2][0]});
    return (Projection){matrix_multiply(points_to_world, &from_world), 1 / (zoom * half_width)};
}
