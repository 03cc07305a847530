/* A .key file, read once and then immutable. Any thread may play any frame of it, as plain RIB requests. */
#pragma once

#include "anim/numbering.h"

typedef struct Animation Animation;

/* Whether any is a .key file, judging by its name. */
bool animation_is_among(const char *const *paths);

/* The files, up to a NULL, make one scene. Returns NULL after reporting a mistake, which would spoil every frame. */
Animation *animation_read(const char *const *paths, Diagnostics *diagnostics);
void animation_free(Animation *animation);

enum { MOST_FRAMES = 100000, DEFAULT_FRAME_RATE = 24 };

typedef struct Timing {
    int frame_count;               /* frames count from 1 */
    int first_output, last_output; /* those that the file asks for, unless the user chooses others */
    double frame_rate;
} Timing;

const Timing *animation_timing(const Animation *animation);

/* For playing one frame, once. The caller frees it, and sends the frame's archives through it too. */
Numbering *animation_begin_frame(const Animation *animation, int frame);

/*
 * Gives all of one frame, and leans on no other: a FrameBegin block for each pass, all with this number. Shutter and
 * motion times are absolute, and every file that a pass writes has the number in its name.
 */
void animation_play(const Animation *animation, Numbering *numbering, RequestHandler *handler, void *data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Animation, animation_free)
