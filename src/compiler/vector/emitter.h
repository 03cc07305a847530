/* Writes one kernel or function as vector C. expressions.c knows values, and statements.c all the rest. */
#pragma once

#include "compiler/vector/describer.h"

typedef struct Emitter {
    GString *out;
    int depth;
    Describer *describer;
    const Kernel *kernel;
    const char *symbol;  /* begins the name of each function */
    GStringChunk *texts; /* holds what the functions below return */
    int *node_planes;    /* by id, for those that are in planes */
    int *slot_planes;
    const Node *segment; /* the one being written */
} Emitter;

const char *emit_text(Emitter *emitter, const char *format, ...) G_GNUC_PRINTF(2, 3);

const char *emit_type(IrType type);

/* The node's value where the emitter is now. */
const char *emit_value(Emitter *emitter, const Node *node);

/* Memory holds all types as the bits of floats. */
const char *emit_bits(Emitter *emitter, const Node *node);
const char *emit_from_bits(Emitter *emitter, IrType type, const char *bits);

/* How to work out a node that has one value and no effect. */
const char *emit_expression(Emitter *emitter, const Node *node);

/* Each takes a kernel that is ready for it, and appends a function to `out`. */
void emit_kernel(GString *out, Describer *describer, const Kernel *kernel, const char *symbol, const char *name);
void emit_function(GString *out, Describer *describer, const Kernel *kernel, const char *symbol,
                   const IrFunction *function, bool inlined);
