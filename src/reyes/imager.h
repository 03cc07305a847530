/* Runs the frame's imager on finished pixels. */
#pragma once

#include "reyes/worker.h"

/* `planes` are as in a PixelTile. The colours are aligned, and lie `plane_size` apart. */
SIMD_FUNCTION(void, run_imager, Worker *worker, PixelRect pixels, float *const *planes, int row_stride, int plane_size);
