/* What an animation holds, private to this folder. */
#pragma once

#include "anim/animation.h"
#include "rib/curve.h"
#include "rib/reader.h"

/* One KeyFrameBegin block. A file without any has one, which is empty. */
typedef struct Key {
    int number;
    Location where, end;
    GPtrArray *requests;
} Key;

/* The share of a tween's time that it spends gaining speed, and losing it. */
typedef struct Ease {
    bool smooth;
    double in, out;
} Ease;

typedef struct Tween {
    const Key *from, *to;
    Ease ease;
    int start, end; /* the frames that show `from` and `to` */
    bool continues; /* it starts where the last one ended, on the same frame */
} Tween;

/* A frame is the head, then a blend of two keys, then the tail. */
struct Animation {
    Arena *arena;
    RibReader *reader; /* owns the curves */
    GPtrArray *head, *tail;
    GPtrArray *keys;
    GArray *tweens; /* at least one, in order of time */
    Timing timing;
    Location chosen_at; /* of the Tween that asks for one frame, or NOWHERE */
    const char *name;   /* of the pictures, if the scene has no Display */
};

/* An instant in the exposure of one frame. What jumps between frames, at a cut or a step, does not within one. */
typedef struct Instant {
    int frame;
    double time;
} Instant;

/* interpolate.c */

/* Maps the share of the time that has passed to the share of the way. Both run from 0 to 1. */
double ease_progress(Ease ease, double share);

/* `final_frame` is the animation's: a curve that ends there runs on, so that the last frame blurs like the others. */
void curve_evaluate(const Curve *curve, Instant instant, int final_frame, float *values);

/* tweens.c */

/* Takes note of one Tween request, once all keys have been read. */
void tweens_add(Animation *animation, const Request *request, Diagnostics *diagnostics);

typedef struct Blend {
    const Key *from, *to;
    double progress; /* beyond 0 to 1 where the shutter reaches past the end of a shot */
} Blend;

Blend tweens_blend(const Animation *animation, Instant instant);

/* match.c */

/* Reports the first place where the keys differ in more than numbers. */
void match_keys(const Key *a, const Key *b, Diagnostics *diagnostics);
