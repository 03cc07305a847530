/* TIFF files through libtiff, with Pixar's tags. Errors give the cause alone. */
#pragma once

#include "image/image.h"

#include <tiffio.h>

/* One thread's handle. Several may read the same descriptor, which stays the caller's. */
typedef struct TiffFile {
    TIFF *tiff;
    int fd;
    off_t offset;
    char cause[200]; /* of the first failure */
} TiffFile;

TiffFile *tiff_file_new(int fd, const char *mode, GError **error);
void tiff_file_free(TiffFile *file);

/* Sets `error` from what libtiff or the system said, and returns false. */
bool tiff_file_fail(TiffFile *file, GError **error);

/* The tags that place an image in a picture or a scene, in the current directory. */
void tiff_get_tags(TIFF *tiff, ImageSpec *spec);
void tiff_set_tags(TIFF *tiff, const ImageSpec *spec);

bool tiff_is_pixie_cube(TIFF *tiff);

/* True, with the tile's size, if TIFFReadEncodedTile gives the current directory's samples just as `spec` says. */
bool tiff_has_plain_tiles(TiffFile *file, ImageSpec *spec, int tile_size[2]);

/* Writes the levels of a map in square tiles, under the first one's tags. */
bool tiff_write_map(int fd, Image *const *levels, int level_count, int tile_size, int threads, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TiffFile, tiff_file_free)
