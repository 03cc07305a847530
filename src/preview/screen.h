/* Pixels as a window takes them: blue, green, red and an opaque alpha, a byte each. */
#pragma once

#include "reyes/reyes.h"

enum { SCREEN_PIXEL_SIZE = 4 };

/* Shows the display's first three channels, or its first as grey. `corner` is where the tile's first pixel goes. */
void screen_develop(const Display *display, const PixelTile *tile, uint8_t *corner, size_t row_size);

/* Writes STEM.preview.png, or STEM.preview-2.png and so on if that is taken. Returns the name, or NULL. */
char *screen_save(const uint8_t *pixels, int width, int height, const char *stem, GError **error);
