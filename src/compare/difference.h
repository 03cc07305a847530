/* How far apart two images are. Values count from 0 to 1, whatever the depth, with alpha multiplied in. */
#pragma once

#include "image/image.h"

typedef struct Difference {
    /* Over the samples of every channel that both have. A NaN is infinitely far from any number. */
    double mean, rms, largest;
    double psnr; /* in decibels, against a peak of 1; infinite for equal images */
    int largest_x, largest_y;
    int64_t pixels_differing;
    bool ignores_alpha; /* since only one has it */

    /* The mean of FLIP, which runs from 0 for a difference that no one would see to 1 for the starkest. */
    double flip;
    Image *flip_map; /* FLIP at each pixel, in one channel of 8 bits */
} Difference;

/* Fails if the sizes or the channels do not match. `threads` may be 0, for one for each processor. */
bool difference_measure(Difference *difference, const Image *a, const Image *b, int threads, GError **error);
void difference_clear(Difference *difference);

/* The FLIP map in colour: black, through purple and orange, to pale yellow. */
Image *difference_heat_map(const Difference *difference, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Difference, difference_clear)
