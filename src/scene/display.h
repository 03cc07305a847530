/* One file that a frame writes. */
#pragma once

#include "image/writer.h"
#include "scene/frame.h"

typedef enum DisplayFormat {
    DISPLAY_TIFF = FORMAT_TIFF,
    DISPLAY_PNG = FORMAT_PNG,
    DISPLAY_JPEG = FORMAT_JPEG,
    DISPLAY_EXR = FORMAT_EXR,
    DISPLAY_DEPTH,  /* the "zfile" driver: floats and the camera's matrices, for MakeShadow or a shadow look-up */
    DISPLAY_SHADOW, /* the "shadow" driver: what MakeShadow would make of that */
} DisplayFormat;

/* value = clamp(round(one * value + dither * random(-1, 1)), min, max). A `one` of 0 keeps floats. */
typedef struct Quantization {
    float zero, one; /* `zero` is where 0 lands: value = zero + (one - zero) * value. Mostly 0. */
    float min, max;
    float dither;
} Quantization;

typedef struct DisplayChannel {
    int source;       /* CHANNEL_RED and so on: a plane of the finished pixels */
    const char *name; /* "R", "G", "B", "A", "Z", or an output's, such as "height" or "N.x" */
    bool exposed;     /* colour is; alpha, depth and data are not */
} DisplayChannel;

struct Display {
    const char *path; /* final: frame number, overrides and extension are in */
    DisplayFormat format;
    bool wants_window; /* the driver was "framebuffer" or "it" */

    const DisplayChannel *channels; /* in the file's order */
    int channel_count;

    float gain, gamma; /* value = pow(value * gain, 1 / gamma), before quantising */
    Quantization quantization;
    const char *compression; /* as the scene names it: "none", "zip", "lzw"...; NULL for the default */

    Location where;
};

static inline bool display_is_depth_file(const Display *display)
{
    return display->format == DISPLAY_DEPTH || display->format == DISPLAY_SHADOW;
}
