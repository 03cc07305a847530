/* Numbers that change with time, as a .key file writes them: {1: 0, smooth 48: 1}. */
#pragma once

#include "rib/request.h"

/* How a curve travels from one key to the next. */
typedef enum Travel {
    TRAVEL_LINEAR,
    TRAVEL_SMOOTH,
    TRAVEL_EASE_IN,
    TRAVEL_EASE_OUT,
    TRAVEL_SPLINE,
    TRAVEL_STEP,
} Travel;

/* What it does beyond its first and last keys. */
typedef enum CurveEnding { ENDING_HOLD, ENDING_LOOP, ENDING_CONTINUE } CurveEnding;

typedef struct CurveKey {
    double frame;
    Travel arrival; /* from the key before */
    const float *values;
} CurveKey;

typedef struct Curve {
    const CurveKey *keys; /* at least one, with rising frames */
    int key_count;
    int width; /* of each key's values */
    CurveEnding ending;
} Curve;

/* The request's numbers from `first` on follow the curve. As read, they hold its first key. */
struct KeyedSpan {
    int first;
    const Curve *curve; /* lives as long as the reader */
};
