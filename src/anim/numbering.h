/*
 * A filter that places requests in one frame of an animation. Their times, which count from the frame, become
 * absolute. Each file that they write gets the frame's number, and so does each later mention of it: frames that
 * render at once share no shadow map.
 */
#pragma once

#include "rib/request.h"

typedef struct Numbering Numbering;

/* A world that has no Display gets one called `default_name`. */
Numbering *numbering_new(int frame, const char *default_name);
void numbering_free(Numbering *numbering);

int numbering_frame(const Numbering *numbering);

/* One way through a numbering. The .key file's requests take one, and those of each archive that it reads another. */
typedef struct NumberingFilter {
    Numbering *numbering;
    RequestHandler *handler;
    void *data;
} NumberingFilter;

/* A RequestHandler, whose data is a NumberingFilter. */
void numbering_filter(const Request *request, void *data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Numbering, numbering_free)
