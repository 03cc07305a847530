#include "image/image.h"

#include "base/error.h"

#include <string.h>

bool image_spec_check(const ImageSpec *spec, GError **error)
{
    if (spec->width < 1 || spec->height < 1 || spec->width > IMAGE_LONGEST_SIDE || spec->height > IMAGE_LONGEST_SIDE ||
        (int64_t)spec->width * spec->height > IMAGE_MOST_PIXELS)
        return fail_because(error, "its size is %dx%d; an image has 1 to %d pixels a side, and at most %d in all",
                            spec->width, spec->height, IMAGE_LONGEST_SIDE, IMAGE_MOST_PIXELS);
    if (spec->channels < 1 || spec->channels > IMAGE_MOST_CHANNELS)
        return fail_because(error, "it has %d channels; an image has 1 to %d", spec->channels, IMAGE_MOST_CHANNELS);
    return true;
}

Image *image_new(const ImageSpec *spec, GError **error)
{
    if (!image_spec_check(spec, error))
        return NULL;
    Image image = {*spec, g_try_malloc0_n((size_t)spec->height, image_row_size(spec))};
    if (!image.samples) {
        fail_because(error, "there is not enough memory for its %dx%d pixels", spec->width, spec->height);
        return NULL;
    }
    return g_memdup2(&image, sizeof image);
}

void image_free(Image *image)
{
    if (image)
        g_free(image->samples);
    g_free(image);
}

void image_copy(Image *to, int to_x, int to_y, const Image *from, int from_x, int from_y, int width, int height)
{
    size_t pixel = image_pixel_size(&to->spec);
    for (int y = 0; y < height; y++)
        memcpy(image_row(to, to_y + y) + to_x * pixel, image_row(from, from_y + y) + from_x * pixel, width * pixel);
}

Image *image_join_cube(Image *const faces[CUBE_FACES], GError **error)
{
    const ImageSpec *first = &faces[0]->spec;
    for (int face = 1; face < CUBE_FACES; face++) {
        const ImageSpec *other = &faces[face]->spec;
        if (other->width != first->width || other->height != first->height || other->channels != first->channels ||
            other->type != first->type) {
            fail_because(error, "the cube's face %c%c differs from +x in size, channels or depth",
                         "+-"[face % CUBE_ROWS], "xyz"[face / CUBE_ROWS]);
            return NULL;
        }
    }
    ImageSpec spec = {first->width * CUBE_COLUMNS,
                      first->height * CUBE_ROWS,
                      first->channels,
                      first->type,
                      first->has_alpha,
                      first->alpha_is_straight,
                      .map = {MAP_CUBE, .face_cotangent = 1}};
    Image *cube = image_new(&spec, error);
    for (int face = 0; cube && face < CUBE_FACES; face++)
        image_copy(cube, face / CUBE_ROWS * first->width, face % CUBE_ROWS * first->height, faces[face], 0, 0,
                   first->width, first->height);
    return cube;
}

/* At -O2, gcc vectorises only a loop whose length it knows. */
static void widen_bytes(const uint8_t *restrict bytes, int count, float *restrict values)
{
    enum { RUN = 16 };
    for (; count >= RUN; count -= RUN, bytes += RUN, values += RUN)
        for (int i = 0; i < RUN; i++)
            values[i] = (float)bytes[i] / UINT8_MAX;
    for (int i = 0; i < count; i++)
        values[i] = (float)bytes[i] / UINT8_MAX;
}

void image_get_row(const Image *image, int y, float *restrict values)
{
    int count = image->spec.width * image->spec.channels;
    const uint8_t *bytes = image_row(image, y);
    const uint16_t *shorts = (const void *)bytes;
    if (image->spec.type == SAMPLE_FLOAT)
        memcpy(values, bytes, count * sizeof *values);
    else if (image->spec.type == SAMPLE_UINT16)
        for (int i = 0; i < count; i++)
            values[i] = (float)shorts[i] / UINT16_MAX;
    else
        widen_bytes(bytes, count, values);
}

/* Ties go to even, or each level of a mipmap would be a little brighter than the last. */
static float nearest_level(float value, float one)
{
    const float drops_fraction = 0x1p23f;
    return (float_clamp(value, 0, 1) * one + drops_fraction) - drops_fraction;
}

void image_set_row(Image *image, int y, const float *restrict values)
{
    int count = image->spec.width * image->spec.channels;
    uint8_t *bytes = image_row(image, y);
    uint16_t *shorts = (void *)bytes;
    if (image->spec.type == SAMPLE_FLOAT)
        memcpy(bytes, values, count * sizeof *values);
    else if (image->spec.type == SAMPLE_UINT16)
        for (int i = 0; i < count; i++)
            shorts[i] = (uint16_t)nearest_level(values[i], UINT16_MAX);
    else
        for (int i = 0; i < count; i++)
            bytes[i] = (uint8_t)nearest_level(values[i], UINT8_MAX);
}

Image *image_to_rgb8(const Image *image, GError **error)
{
    const ImageSpec *spec = &image->spec;
    Image *rgb = image_new(&(ImageSpec){spec->width, spec->height, 3, .pixel_aspect = spec->pixel_aspect}, error);
    g_autofree float *values = g_new(float, (size_t)spec->width * spec->channels);
    g_autofree uint8_t *narrowed = g_new(uint8_t, (size_t)spec->width * spec->channels);
    size_t channels = spec->channels, step = channels >= 3; /* grey fills all three */
    for (int y = 0; rgb && y < spec->height; y++) {
        const uint8_t *from = image_row(image, y);
        if (spec->type != SAMPLE_UINT8) {
            image_get_row(image, y, values);
            image_set_row(&(Image){{spec->width, 1, .channels = spec->channels}, narrowed}, 0, values);
            from = narrowed;
        }
        for (uint8_t *to = image_row(rgb, y), *end = image_row(rgb, y + 1); to < end; to += 3, from += channels)
            memcpy(to, (uint8_t[]){from[0], from[step], from[2 * step]}, 3);
    }
    return rgb;
}

const char *wrap_mode_name(WrapMode mode)
{
    static const char *const names[] = {"", "periodic", "clamp", "black"};
    return names[mode];
}

WrapMode wrap_mode_from_name(const char *name)
{
    for (WrapMode mode = WRAP_PERIODIC; mode <= WRAP_BLACK; mode++)
        if (g_str_equal(name, wrap_mode_name(mode)))
            return mode;
    return WRAP_UNSTATED;
}
