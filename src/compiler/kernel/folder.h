/* Adds nodes to a kernel, but first looks for a simpler way to the same value, or a node that already has it. */
#pragma once

#include "compiler/kernel/nodes.h"

typedef struct Folder {
    Kernel *kernel;
    Region *region; /* where nodes go */
    Node *parent;   /* the node that holds that region */
    GHashTable *known;
} Folder;

Folder folder_start(Kernel *kernel);
void folder_finish(Folder *folder);

/* Always makes a new node, at the end of the current region. */
Node *fold_statement(Folder *folder, const Node *pattern);

/* For nodes without effects. A leaf goes in no region. */
Node *fold_shared(Folder *folder, const Node *pattern);

/* Likewise, but as far out of branches and loops as its operands allow. */
Node *fold_early(Folder *folder, const Node *pattern);

/* For the operations that ir_evaluate knows. */
Node *fold_operation(Folder *folder, IrOp op, IrType type, Node *const *in, int count);
#define FOLD(folder, op, type, ...) \
    fold_operation(folder, op, type, (Node *[]){__VA_ARGS__}, G_N_ELEMENTS(((Node *[]){__VA_ARGS__})))

Node *fold_constant(Folder *folder, IrType type, IrConstant constant);
Node *fold_float(Folder *folder, float value);
Node *fold_int(Folder *folder, int value);
Node *fold_zero(Folder *folder, IrType type);

/* `index` is NULL unless the slot is an array. */
Node *fold_get(Folder *folder, Slot *slot, Node *index, const IrInstruction *origin);
void fold_set(Folder *folder, Slot *slot, Node *value, Node *index, const IrInstruction *origin);
