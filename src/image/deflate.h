/* The compression that TIFF and PNG share, set for speed. */
#pragma once

#include "image/image.h"

/* A whole zlib stream. */
GBytes *deflate_whole(const uint8_t *data, size_t size);

/* Appends bare blocks that end on a byte, so that pieces made apart join into one stream. */
void deflate_piece(const uint8_t *data, size_t size, bool last, GByteArray *to);

/* Each byte or 16-bit sample of a row, less the one a pixel before it: smooth pictures become small numbers. */
void subtract_left(const void *row, size_t row_size, size_t pixel_size, SampleType type, void *differences);
