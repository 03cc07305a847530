/* The steps by which a picture is made cheaper while things move, and the choice among them. */
#pragma once

#include "scene/frame.h"

typedef struct Quality {
    float coarseness; /* multiplies every shading rate */
    int samples;      /* each way, with a box filter and no blur; 0 keeps the scene's own sampling */
    int shrink;       /* divides the picture's sides */
} Quality;

enum { FINAL_LEVEL = 0, FIRST_LEVEL = 3 };

/* Shading is coarsened first. Smooth outlines go next, and resolution last. */
Quality quality_at(int level);

/* A copy that shares the frame's shapes and materials. The caller sees to `shrink`. */
Frame quality_apply(Quality quality, const Frame *frame, Arena *arena);

/* Finds the finest level that is quick enough. */
typedef struct Pace {
    int level;
    int streak; /* of frames with time to spare, or if negative of late ones */
} Pace;

void pace_note(Pace *pace, double seconds, double allowed_seconds);
