/* Small images for tests, from a formula. */
#pragma once

#include "../support/scratch.h"
#include "image/writer.h"

typedef float Painter(int x, int y, int channel);

static inline Image *paint(ImageSpec spec, Painter *painter)
{
    Image *image = image_new(&spec, NULL);
    g_autofree float *row = g_malloc_n((size_t)spec.width * spec.channels, sizeof(float));
    for (int y = 0; y < spec.height; y++) {
        for (int i = 0; i < spec.width * spec.channels; i++)
            row[i] = painter(i / spec.channels, y, i % spec.channels);
        image_set_row(image, y, row);
    }
    return image;
}

/* Gives the path. */
static inline const char *paint_file(Scratch *scratch, const char *name, ImageSpec spec, Painter *painter)
{
    g_autoptr(Image) image = paint(spec, painter);
    g_autoptr(GError) error = NULL;
    image_write(image, scratch_path(scratch, name), &(WriteOptions){.format = image_format_for_path(name, FORMAT_TIFF)},
                &error);
    g_assert_no_error(error);
    return scratch_path(scratch, name);
}

static inline Image *must_read(const char *path)
{
    g_autoptr(GError) error = NULL;
    Image *image = image_read(path, &error);
    g_assert_no_error(error);
    return image;
}

static inline float sample_of(const Image *image, int x, int y, int channel)
{
    Image pixel = {image->spec, image_row(image, y) + x * image_pixel_size(&image->spec)};
    pixel.spec.width = 1;
    float values[IMAGE_MOST_CHANNELS];
    image_get_row(&pixel, 0, values);
    return values[channel];
}

/* Every 8-bit level, in no order that would compress. */
static inline float speckle(int x, int y, int channel)
{
    uint32_t hash = ((uint32_t)x * 73856093U ^ (uint32_t)y * 19349663U ^ (uint32_t)channel * 83492791U) * 2654435761U;
    return (float)((hash ^ hash >> 13) * 2246822519U >> 24) / 255;
}

static inline int files_in(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    int count = 0;
    while (dir && g_dir_read_name(dir))
        count++;
    return count;
}
