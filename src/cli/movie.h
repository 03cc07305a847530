/* Movies. The frames are rendered to a folder beside the movie, and ffmpeg joins them. */
#pragma once

#include "base/diagnostics.h"

#include <stdbool.h>

/* Whether the name ends in .mp4, .gif or the like. */
bool movie_is_named(const char *path);

/* Call before rendering: reports, and returns false, if ffmpeg is missing. */
bool movie_is_possible(Diagnostics *diagnostics);

/* Where the frames go, with #### for the number. It is the same on each run, so a render can resume. Use g_free. */
char *movie_frame_pattern(const char *path);

/* `pictures` are files of one size, in order, up to a NULL. Returns false after reporting a failure. */
bool movie_encode(const char *path, const char *const *pictures, double frame_rate, Diagnostics *diagnostics);

/* Removes the folder of movie_frame_pattern. */
void movie_remove_frames(const char *path);
