/* What each file format gives to read.c and writer.c. Errors give the cause alone. */
#pragma once

#include "base/pending_file.h"
#include "image/writer.h"

Image *tiff_read(int fd, GError **error);
Image *exr_read(const char *path, GError **error);
Image *stb_read(int fd, GError **error);
Image *zfile_read(int fd, GError **error);

/* In a chunk that the picture depends on. False for other formats. */
bool png_has_wrong_checksum(const uint8_t *bytes, size_t size);

typedef struct Encoding {
    ImageSpec spec;
    PendingFile *file;
    void *state; /* the encoder's own */
} Encoding;

typedef struct Encoder {
    bool (*begin)(Encoding *encoding, const WriteOptions *options, GError **error);

    /* On several threads at once. */
    GBytes *(*pack)(const Encoding *encoding, int strip, const uint8_t *samples, GError **error);

    /* One strip at a time, from the top down. */
    bool (*append)(Encoding *encoding, int strip, GBytes *packed, GError **error);

    bool (*end)(Encoding *encoding, GError **error);
    GDestroyNotify free_state;
} Encoder;

extern const Encoder tiff_encoder, png_encoder, jpeg_encoder, exr_encoder;

static inline size_t strip_size(const ImageSpec *spec, int strip)
{
    return image_row_size(spec) * (size_t)strip_rows(spec, strip);
}
