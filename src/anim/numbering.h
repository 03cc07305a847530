/*
 * A filter that places requests in one frame of an animation. Their times, which count from the frame, become
 * absolute. Each file that they write gets the frame's number, and so does each later mention of it: frames that
 * render at once share no shadow map.
 */
#pragma once

#include "rib/request.h"

typedef struct Numbering Numbering;

/* A world that has no Display gets one called `default_name`. */
Numbering *numbering_new(int frame, const char *default_name, RequestHandler *handler, void *data);
void numbering_free(Numbering *numbering);

/* A RequestHandler, whose data is the Numbering. Its own handler may call it again, for an archive's requests. */
void numbering_filter(const Request *request, void *numbering);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Numbering, numbering_free)
