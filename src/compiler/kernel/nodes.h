/* What the passes share for making and walking nodes. */
#pragma once

#include "compiler/kernel/kernel.h"

Kernel *kernel_new_empty(const IrShader *shader);

/* Copies `pattern` and its operands. The new node lies in no region. */
KernelNode *node_new(Kernel *kernel, const KernelNode *pattern);
Slot *slot_new(Kernel *kernel, IrType type, KernelNode *owner);

/* Fills a node's operands in a pattern: (KernelNode){.op = IR_ADD, OPERANDS(a, b)}. */
#define OPERANDS(...) \
    .in = (KernelNode *[]){__VA_ARGS__}, .argument_count = G_N_ELEMENTS(((KernelNode *[]){__VA_ARGS__}))

KernelNode *region_append(Region *region, KernelNode *node);

/* Empties the region, and gives what it held. */
KernelNode *region_take(Region *region);

/* The node may be moved to another region meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `node` is declared here. */
#define FOR_EACH_NODE(node, first) \
    for (KernelNode *node = (first), *following; (node) && (following = (node)->next, true); (node) = following)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether `test` holds for the node or for any within it. */
typedef bool NodeTest(const KernelNode *node, const void *data);
bool node_contains(const KernelNode *node, NodeTest *test, const void *data);

/* Whether it holds an IR_BREAK for a loop around it. */
bool node_breaks_out(const KernelNode *node);

/* It has no effect and cannot fail, so it may run early or needlessly. */
bool node_is_pure(const KernelNode *node);

/* The name is a constant, and the space is always there and has no perspective. */
bool node_names_plain_space(const KernelNode *name);

/* With `keep_effects`, all that the user could notice stays: printing, and loops that may never end. */
void kernel_remove_dead_code(Kernel *kernel, bool keep_effects);
void kernel_find_varying(Kernel *kernel);
