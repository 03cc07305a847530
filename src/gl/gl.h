/* The OpenGL renderer: a frame in, finished pixels out, as from reyes_render. It needs no window and no display. */
#pragma once

#include "reyes/reyes.h"

/*
 * It has a context of its own, and keeps programs and textures from frame to frame. A program is compiled again only
 * when a shader's source changes. Any thread that has no other context current may call; calls take turns.
 */
typedef struct GlRenderer GlRenderer;

/* Loads the OpenGL libraries. The error says what is missing. */
GlRenderer *gl_renderer_new(GError **error);
void gl_renderer_free(GlRenderer *renderer);

/* As the driver gives it, such as "llvmpipe (LLVM 15.0.6, 256 bits)". */
const char *gl_renderer_name(const GlRenderer *renderer);
bool gl_renderer_is_software(const GlRenderer *renderer);

/* All zero is the scene's own quality. */
typedef struct GlQuality {
    float coarseness; /* multiplies every shading rate, if it is above 1 */
    bool draft;       /* few samples, a box filter and no blur */
    bool wireframe;   /* draws the outlines of grids over the picture */
} GlQuality;

typedef enum GlOutcome {
    OUTCOME_UNFINISHED, /* after an error, or cancelled */
    OUTCOME_DRAWN,
    OUTCOME_DRAWN_BY_CPU, /* a note says why */
} GlOutcome;

GlOutcome gl_render(GlRenderer *renderer, const Frame *frame, const ReyesOptions *options, GlQuality quality,
                    Diagnostics *diagnostics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GlRenderer, gl_renderer_free)
