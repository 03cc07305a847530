/* Writes an image file strip by strip. The thread that brings a strip compresses it. */
#pragma once

#include "image/image.h"

typedef enum ImageFormat { FORMAT_TIFF, FORMAT_PNG, FORMAT_JPEG, FORMAT_EXR } ImageFormat;

/* PNG takes 8 or 16 bits and alpha that is not multiplied in, JPEG takes 8 bits, and OpenEXR takes floats. */
typedef struct WriteOptions {
    ImageFormat format;
    const char *compression;          /* "none", or for TIFF "lzw" or "packbits"; anything else is deflate */
    const char *const *channel_names; /* for OpenEXR; NULL gives Y, YA, RGB or RGBA */
} WriteOptions;

typedef struct ImageWriter ImageWriter;

enum { STRIP_ROWS = 16 };

static inline int strip_count(const ImageSpec *spec)
{
    return (spec->height + STRIP_ROWS - 1) / STRIP_ROWS;
}

static inline int strip_rows(const ImageSpec *spec, int strip)
{
    return MIN(STRIP_ROWS, spec->height - strip * STRIP_ROWS);
}

/* Errors name the file and the cause. */
ImageWriter *image_writer_new(const char *path, const ImageSpec *spec, const WriteOptions *options, GError **error);

/* Strips may come in any order, from several threads at once. False once any has failed. */
bool image_writer_put(ImageWriter *writer, int strip, const void *samples);

/* Says why a strip failed, if one did. Call it when no more are coming. */
bool image_writer_check(const ImageWriter *writer, GError **error);

/* Completes the file, still under a hidden name. */
bool image_writer_finish(ImageWriter *writer, GError **error);

/* Gives a finished file its name: the one it was started for, or another in the same folder. */
bool image_writer_publish(ImageWriter *writer, const char *path, GError **error);

/* Removes the file unless it was published. */
void image_writer_free(ImageWriter *writer);

/* All of the above for an image in memory. */
bool image_write(const Image *image, const char *path, const WriteOptions *options, GError **error);

/* By an extension or a display driver, such as "jpg" or "openexr", and by a path's ending. */
ImageFormat image_format_named(const char *name, ImageFormat otherwise);
ImageFormat image_format_for_path(const char *path, ImageFormat otherwise);

/* Without the dot. */
const char *image_format_extension(ImageFormat format);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImageWriter, image_writer_free)
