/* The filters that PixelFilter and the Make... requests name. Their weights are not normalised. */
#pragma once

#include "base/diagnostics.h"

/* Asked only for x and y within half the width of the centre. */
typedef float FilterFunction(float x, float y, float x_width, float y_width);

/* NULL, after reporting the nearest name, if there is none. */
FilterFunction *filter_named(const char *name, Diagnostics *diagnostics, Location where);

FilterFunction filter_box, filter_gaussian;
