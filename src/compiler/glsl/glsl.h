/*
 * A shader as GLSL. A work group plays the part of the vector: it takes one grid, its threads share the points of each
 * segment, and barriers stand at the cuts. The text calls on gl/glsl/shader.glsl.
 *
 * No value from the scene is in the text. It reads those from a record of words, which the renderer fills for each
 * grid.
 */
#pragma once

#include "compiler/vector/code.h"

/* What goes in the record for one node. A source is two words that say where a value lies: see gl/layout.h. */
typedef enum GlslNeedKind {
    NEED_VALUE,   /* the node's value */
    NEED_SOURCE,  /* a source */
    NEED_SOURCES, /* the address of a source for each light of the node's list, and their count */
    NEED_LIGHTS,  /* the address of the lights to run, their count, and the first plane of their points */
    NEED_MAPS,    /* the address of the maps that a look-up may name, and their count */
    NEED_ANSWER,  /* whether the question could be answered beforehand, and then its results */
    NEED_WARNING, /* which flag to raise */
} GlslNeedKind;

typedef struct GlslNeed {
    GlslNeedKind kind;
    const KernelNode *node;
    int at;
} GlslNeed;

typedef struct GlslCode {
    char *text;          /* defines SELF(run), so several shaders can share a program */
    GBytes *description; /* as in VectorCode */
    Kernel *kernel;      /* holds the nodes; it refers to the IrShader */
    int *places;         /* by node id, in the description: a question's or warning's site, or a constant's string */
    GArray *needs;       /* a light list's points come before its sources */
    int record_size, scratch_planes;
} GlslCode;

/* `varying` is as for kernel_new. NULL if the shader's arrays are too large for a thread. */
GlslCode *glsl_code_new(const IrShader *shader, const bool *varying);
void glsl_code_free(GlslCode *code);
