/*
 * A kernel is one use of a shader, made ready for a back end. It has the IR's operations and blocks, but globals and
 * parameters are explicit inputs and outputs, and variables are gone: a node names its operands directly, and where
 * control paths meet, a value passes through a slot that serves that place alone. So it is easy to see what an output
 * needs, and what is the same for all points.
 *
 *     kernel_new     IR -> nodes, folded, with dead code removed and uniformity known
 *     kernel_mask    branches that differ between points -> masks
 *     kernel_cut     -> loops over the grid, with whatever needs the whole grid between them
 */
#pragma once

#include "compiler/ir.h"

typedef enum KernelPurpose { KERNEL_WHOLE, KERNEL_POSITION, KERNEL_PURPOSE_COUNT } KernelPurpose;

/* These go on from IrOp. IR_ASSUME_*, IR_LIGHT_LOOP and IR_AMBIENT do not appear in a kernel. */
enum {
    /* Leaves, which lie in no region and may be read anywhere. */
    NODE_CONSTANT = IR_OP_COUNT,
    NODE_GLOBAL,      /* `component` of the IrGlobal `index`, as the kernel finds it */
    NODE_PERSPECTIVE, /* 1, or 0 in an orthographic view */
    NODE_PARAMETER,   /* `component` of parameter `index`; an int comes as a float */
    NODE_GIVEN,       /* 1 if the scene gave parameter `index` a value */
    NODE_MESSAGE,     /* name -> `component` of what `origin` asks another shader for, or MESSAGE_FOUND */
    NODE_ARGUMENT,    /* number `index` of a function */
    NODE_EVERY_POINT, /* the mask that leaves out only the padding */

    NODE_RESULT, /* number `index` of in[0]; it lies in no region either */
    NODE_MULTIPLY_ADD,
    NODE_COPY,

    NODE_LIGHT_POINTS,  /* [x, y, z] -> where to run lights; the grid's P if there are no operands */
    NODE_LIGHT_LIST,    /* points, category -> the lights, run there. With `index` 1, the ambient ones as one. */
    NODE_LIGHT_COUNT,   /* list */
    NODE_LIGHT_VALUE,   /* list, number -> `component` of the IrGlobal `index`: L, Cl or LIT */
    NODE_LIGHT_MESSAGE, /* list, number, name -> as NODE_MESSAGE */

    NODE_OUTPUT_GLOBAL,    /* value, for `index` and `component` */
    NODE_OUTPUT_PARAMETER, /* likewise */
    NODE_CHECK_FINITE,     /* condition: where it holds, the IrGlobal `index` was not a number */
    NODE_CHECK_INDEX,      /* index, into an array of length `index` */

    NODE_SEGMENT, /* runs `body` for each vector of the grid */
};

enum { MESSAGE_FOUND = -1 };

typedef struct KernelNode KernelNode;

typedef struct Region {
    KernelNode *first, *last;
    int depth;
    bool open; /* while it is being built */
} Region;

typedef struct Slot {
    int id;
    IrType type;
    int length;        /* 0 unless it is one of the shader's arrays */
    KernelNode *owner; /* the IR_IF or IR_LOOP whose outcome it holds, if any */
    GSList *writes;
    bool live, varying;

    const KernelNode *segment; /* the last one that uses it */
    bool in_planes;            /* it outlives a segment */
} Slot;

struct KernelNode {
    int op; /* an IrOp or one of the above */
    int id;
    IrType type;

    /* The arguments, and then a mask if only some points may take part. */
    KernelNode **in;
    int in_count, argument_count;

    IrConstant constant;
    int index, component;
    Slot *slot;                  /* IR_GET and IR_SET */
    const IrInstruction *origin; /* for its place, function or query */

    KernelNode **results; /* of calls, derivatives and look-ups */
    int result_count;

    /*
     * IR_IF and IR_LOOP. `before` runs first in any case, and gives slots their starting values. After kernel_mask, an
     * IR_IF runs `body` if its condition holds for any point.
     */
    Region before, body, otherwise;
    bool bounded; /* an IR_LOOP that is sure to end */

    Region *region;
    KernelNode *parent, *next;

    bool live;
    bool varying;    /* between points. For IR_IF and IR_LOOP: points may take different paths. */
    bool everywhere; /* it is right at all points, since no mask held where it was computed */

    const KernelNode *segment; /* NULL outside segments */
    bool in_planes;            /* it is used outside its segment */
    bool waiting;              /* a cut that waits for its segment to end */
};

typedef struct Kernel {
    Arena *arena;
    const IrShader *shader;
    Region body;
    GPtrArray *nodes, *slots;  /* by id */
    KernelNode **results;      /* a function's, ending with NULL */
    bool looks_up_in_segments; /* for kernel_cut: look-ups take one point at a time, and so are no cuts */
} Kernel;

/* `varying` has a flag for each parameter, or is NULL to take them as declared. */
Kernel *kernel_new(const IrShader *shader, KernelPurpose purpose, const bool *varying);
Kernel *kernel_new_function(const IrShader *shader, const IrFunction *function);
void kernel_free(Kernel *kernel);

/* The IrGlobals that it reads and writes, a bit each. */
uint32_t kernel_reads(const Kernel *kernel);
uint32_t kernel_writes(const Kernel *kernel);

bool kernel_runs_lights(const Kernel *kernel);
int64_t kernel_array_elements(const Kernel *kernel);

/* Its outputs depend on derivatives, du or dv. */
bool kernel_uses_slopes(const Kernel *kernel);

/* Proven: it leaves Oi at 1 if it finds Os and Oi at 1. Ask before kernel_mask. */
bool kernel_keeps_opaque(const Kernel *kernel);

void kernel_mask(Kernel *kernel);
void kernel_cut(Kernel *kernel);

static inline bool node_is_leaf(const KernelNode *node)
{
    return node->op >= NODE_CONSTANT && node->op <= NODE_EVERY_POINT;
}

static inline bool node_is_derivative(const KernelNode *node)
{
    return node->op == IR_DU || node->op == IR_DV;
}

static inline bool node_is_lookup(const KernelNode *node)
{
    return node->op >= IR_TEXTURE && node->op <= IR_SHADOW;
}

/* It needs the whole grid at once. */
static inline bool node_is_cut(const KernelNode *node)
{
    return node_is_derivative(node) || node_is_lookup(node) || node->op == NODE_LIGHT_POINTS ||
           node->op == NODE_LIGHT_LIST;
}

/* NULL if all points take part. */
static inline KernelNode *node_mask(const KernelNode *node)
{
    return node->in_count > node->argument_count ? node->in[node->argument_count] : NULL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_free)
