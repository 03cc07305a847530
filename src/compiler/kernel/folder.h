/* Adds nodes to a kernel, but first looks for a simpler way to the same value, or a node that already has it. */
#pragma once

#include "compiler/kernel/nodes.h"

typedef struct Folder {
    Kernel *kernel;
    Region *region;     /* where nodes go */
    KernelNode *parent; /* the node that holds that region */
    GHashTable *known;
} Folder;

Folder folder_start(Kernel *kernel);
void folder_finish(Folder *folder);

/* Always makes a new node, at the end of the current region. */
KernelNode *fold_statement(Folder *folder, const KernelNode *pattern);

/* For nodes without effects. A leaf goes in no region. */
KernelNode *fold_shared(Folder *folder, const KernelNode *pattern);

/* Likewise, but as far out of branches and loops as its operands allow. */
KernelNode *fold_early(Folder *folder, const KernelNode *pattern);

/* For the operations that ir_evaluate knows. */
KernelNode *fold_operation(Folder *folder, IrOp op, IrType type, KernelNode *const *in, int count);
#define FOLD(folder, op, type, ...) \
    fold_operation(folder, op, type, (KernelNode *[]){__VA_ARGS__}, G_N_ELEMENTS(((KernelNode *[]){__VA_ARGS__})))

KernelNode *fold_constant(Folder *folder, IrType type, IrConstant constant);
KernelNode *fold_float(Folder *folder, float value);
KernelNode *fold_int(Folder *folder, int value);
KernelNode *fold_zero(Folder *folder, IrType type);

/* `index` is NULL unless the slot is an array. */
KernelNode *fold_get(Folder *folder, Slot *slot, KernelNode *index, const IrInstruction *origin);
void fold_set(Folder *folder, Slot *slot, KernelNode *value, KernelNode *index, const IrInstruction *origin);
