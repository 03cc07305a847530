/* Turns finished pixels into a file's samples: channel selection, exposure, dither and quantising. */
#pragma once

#include "base/isa.h"
#include "image/image.h"
#include "reyes/reyes.h"
#include "scene/display.h"

typedef struct Development {
    const Display *display;
    SampleType type;
    Quantization quantization; /* the display's, unless the format cannot hold that */
    bool divides_by_alpha;     /* which is the last channel */
} Development;

/* Writes row `y` of the tile as interleaved samples. */
typedef void DevelopRow(const Development *development, const PixelTile *tile, int y, void *samples);
SIMD_DECLARE(DevelopRow, develop_row);
