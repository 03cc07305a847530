/* Writes one kernel or function as vector C. expressions.c knows values, and statements.c all the rest. */
#pragma once

#include "compiler/kernel/listing.h"
#include "compiler/vector/describer.h"

typedef struct Emitter {
    Listing listing;
    Describer *describer;
    const Kernel *kernel;
    const char *symbol; /* begins the name of each function */
    int *node_planes;   /* by id, for those that are in planes */
    int *slot_planes;
    const KernelNode *segment; /* the one being written */
} Emitter;

#define emit_line(emitter, ...) listing_line(&(emitter)->listing, __VA_ARGS__)
#define emit_text(emitter, ...) listing_phrase(&(emitter)->listing, __VA_ARGS__)

const char *emit_type(IrType type);

/* The node's value where the emitter is now. */
const char *emit_value(Emitter *emitter, const KernelNode *node);

/* Memory holds all types as the bits of floats. */
const char *emit_bits(Emitter *emitter, const KernelNode *node);
const char *emit_from_bits(Emitter *emitter, IrType type, const char *bits);

/* How to work out a node that has one value and no effect. */
const char *emit_expression(Emitter *emitter, const KernelNode *node);

/* Each takes a kernel that is ready for it, and appends a function to `out`. */
void emit_kernel(GString *out, Describer *describer, const Kernel *kernel, const char *symbol, const char *name);
void emit_function(GString *out, Describer *describer, const Kernel *kernel, const char *symbol,
                   const IrFunction *function, bool inlined);
