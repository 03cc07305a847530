/* The most that a scene may ask for. docs/scenes.md lists them too. */
#pragma once

#include <stdbool.h>

enum {
    LONGEST_PICTURE_SIDE = 65536,
    MOST_PIXELS = 1 << 29,
    MOST_PIXEL_SAMPLES = 64, /* each way */
    WIDEST_FILTER = 32,      /* in pixels or texels */
    WIDEST_FILTER_IN_SAMPLES = 512,
    WIDEST_LENS = 5, /* its radius, in focal distances */
    MOST_DISPLAYS = 64,
    MOST_CHANNELS = 64, /* in one display */
    MOST_SCOPED_SPACES = 1024,
    MOST_LIGHTS = 4096, /* shining at once */
    MOST_MOTION_TIMES = 1024,
    DEEPEST_MOTION = 256, /* moving transforms on one primitive */
    MOST_TURNS = 8,       /* within the shutter; more would leave its poses too far apart */
    DEEPEST_BLOCKS = 100000,
    DEEPEST_ARCHIVES = 64, /* archives, instances and procedurals within each other */
    MOST_PRIMITIVES = 10000000,
    MOST_REPLAYED_REQUESTS = 100000000, /* by the instances and archives of one world */
    MOST_ERRORS = 20,                   /* after which the rest of a world is passed over */
};

#define MOST_SAMPLES (1LL << 36) /* in a picture */
#define FINEST_SHADING_RATE 0.001F
#define COARSEST_SHADING_RATE 1e6F

static inline bool picture_size_is_allowed(int width, int height)
{
    return width >= 1 && height >= 1 && width <= LONGEST_PICTURE_SIDE && height <= LONGEST_PICTURE_SIDE &&
           (long long)width * height <= MOST_PIXELS;
}
