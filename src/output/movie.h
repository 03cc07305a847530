/* Movies. The frames are rendered to a folder beside the movie, and ffmpeg joins them. */
#pragma once

#include "base/diagnostics.h"

#include <stdbool.h>

/* Whether the name ends in .mp4, .gif or the like. */
bool movie_is_named(const char *path);

typedef struct Movie Movie;

/* Call it before rendering: it returns NULL, after saying so, if ffmpeg is missing. */
Movie *movie_new(const char *path, Diagnostics *diagnostics);
void movie_free(Movie *movie);

/* Where the frames go, with #### for the number. It is the same on each run, so that a render can resume. */
const char *movie_frame_pattern(const Movie *movie);

/* Frames may come in any order. */
void movie_add_frame(Movie *movie, int number, const char *picture, double frame_rate);

/* Writes the movie, then removes those frames that are in its own folder. Returns false after reporting a failure. */
bool movie_finish(Movie *movie, Diagnostics *diagnostics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Movie, movie_free)
