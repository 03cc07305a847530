/*
 * A picture drawn in horizontal bands, each by another process. A band's file holds the renderer's own tiles, before
 * any exposure or rounding, so the join gives every display, in every format, just what one process would have.
 */
#pragma once

#include "reyes/reyes.h"

typedef struct Bands {
    const char *folder;
    int count; /* 0 draws pictures whole */
    int only;  /* the band to draw, from 1; 0 draws nothing, and joins their files into the picture's own */
} Bands;

static inline bool bands_are_joined(const Bands *bands)
{
    return bands->count && !bands->only;
}

/* `picture` is the file of the first display. Free it with g_free. */
char *band_path(const char *folder, const char *picture, int band);

typedef struct BandWriter BandWriter;

/* Narrows the frame's crop window to the band, which may leave it empty. */
BandWriter *band_writer_new(const Bands *bands, Frame *frame, GError **error);

/* Any thread may call. False once a write has failed. */
bool band_writer_put(BandWriter *writer, const PixelTile *tile);

/* Fails if any write did. Only a `whole` band gets its name. */
bool band_writer_close(BandWriter *writer, bool whole, GError **error);

/* Delivers the tiles of all bands, as reyes_render would. */
bool bands_join(const Bands *bands, const Frame *frame, const ReyesOptions *options, Diagnostics *diagnostics);
