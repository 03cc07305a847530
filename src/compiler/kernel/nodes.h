/* What the passes share for making and walking nodes. */
#pragma once

#include "compiler/kernel/kernel.h"

Kernel *kernel_new_empty(const IrShader *shader);

/* Copies `pattern` and its operands. The new node lies in no region. */
Node *node_new(Kernel *kernel, const Node *pattern);
Slot *slot_new(Kernel *kernel, IrType type, Node *owner);

/* Fills a node's operands in a pattern: (Node){.op = IR_ADD, OPERANDS(a, b)}. */
#define OPERANDS(...) .in = (Node *[]){__VA_ARGS__}, .argument_count = G_N_ELEMENTS(((Node *[]){__VA_ARGS__}))

Node *region_append(Region *region, Node *node);

/* Empties the region, and gives what it held. */
Node *region_take(Region *region);

/* The node may be moved to another region meanwhile. */
#define FOR_EACH_NODE(node, first)                                                                                   \
    for (Node *node = (first), *following; (node) && (following = (node)->next, true); (node) = following) /* NOLINT \
                                                                                                            */

/* Whether `test` holds for the node or for any within it. */
typedef bool NodeTest(const Node *node, const void *data);
bool node_contains(const Node *node, NodeTest *test, const void *data);

/* Whether it holds an IR_BREAK for a loop around it. */
bool node_breaks_out(const Node *node);

/* It has no effect and cannot fail, so it may run early or needlessly. */
bool node_is_pure(const Node *node);

/* The name is a constant, and the space is always there and has no perspective. */
bool node_names_plain_space(const Node *name);

/* With `keep_effects`, all that the user could notice stays: printing, and loops that may never end. */
void kernel_remove_dead_code(Kernel *kernel, bool keep_effects);
void kernel_find_varying(Kernel *kernel);
