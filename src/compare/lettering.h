/* Draws text into RGB images of 8 bits, in a font that is built into the program. */
#pragma once

#include "image/image.h"

typedef struct Lettering Lettering;

typedef struct Pen {
    int x, y; /* the top left of the next line */
    int width, size;
    uint8_t color[3];
} Pen;

Lettering *lettering_new(void);
void lettering_free(Lettering *lettering);

static inline int line_height(int size)
{
    return size * 5 / 4;
}

/* Wraps at the pen's width, and moves the pen down. Text past `most_lines` is cut. With no image, it only moves. */
void lettering_draw(const Lettering *lettering, Image *image, Pen *pen, const char *text, int most_lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lettering, lettering_free)
