/* Rendered images, read back as floats. They last as long as their scratch. */
#pragma once

#include "scratch.h"

typedef struct Picture {
    int width, height, channels;
    const float *values; /* rows from the top, channels interleaved; integer samples become 0 to 1 */
} Picture;

Picture picture_read(Scratch *scratch, const char *name);

/* Renders `scene`, which must succeed, after the lines `Display "picture.tif" "file" "rgba"` and `Quantize` to floats.
 */
Picture picture_render(Scratch *scratch, const char *scene, const char *const *flags);
#define RENDER(scratch, ...) RENDER_WITH_FLAGS(scratch, __VA_ARGS__, NULL)
#define RENDER_WITH_FLAGS(scratch, scene, ...) picture_render(scratch, scene, (const char *const[]){__VA_ARGS__})

const float *picture_pixel(Picture picture, int x, int y);
double picture_mean(Picture picture, int channel);

/* Over all samples of two pictures of one size. Infinite if either holds a NaN. */
float picture_largest_difference(Picture a, Picture b);
