/* Takes a frame's finished pixels to the files of all its displays. */
#pragma once

#include "reyes/reyes.h"

typedef struct Output Output;

/* Starts a file beside each display's own. NULL, after reporting why, if one cannot be written. */
Output *output_open(const Frame *frame, Diagnostics *diagnostics);

/* Fits ReyesOptions.deliver, with the Output as `data`. Tiles may come in any size and order, on many threads. */
void output_deliver(const PixelTile *tile, void *data);

/* True once a write has failed, so that the rest of the frame need not be rendered. */
bool output_has_failed(const Output *output);

typedef enum OutputName {
    OUTPUT_FINAL,
    OUTPUT_FAILED, /* NAME.failed.tif, for a picture with stand-ins */
} OutputName;

/* Gives the files their names, and frees `output`. False, after reporting why, if any could not be written whole. */
bool output_commit(Output *output, OutputName name);

/* Removes what was written, reports any write that failed, and frees `output`. */
void output_abandon(Output *output);
