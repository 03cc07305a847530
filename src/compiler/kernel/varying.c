/*
 * Finds what differs between points. All starts out uniform, and variation spreads until nothing changes. A value
 * need only agree among the points that reach it: a loop's counter stays uniform though points leave at different
 * turns.
 */
#include "compiler/kernel/nodes.h"

static bool spread(bool *flag, bool varying)
{
    bool changed = varying && !*flag;
    *flag |= varying;
    return changed;
}

static bool varies_of_itself(const KernelNode *node)
{
    if (node->op == IR_GET)
        return node->slot->varying;
    if (node->op == IR_SET && node->slot->length)
        return node->slot->varying || node->parent; /* a uniform array is filled once, before any loop over the grid */
    if (node->op == IR_SET)
        return node->slot->varying || (node->slot->owner && node->slot->owner->varying);
    return node->op == NODE_LIGHT_VALUE || node->op == IR_PRINT || node_is_lookup(node);
}

static bool has_varying_operand(const KernelNode *node)
{
    if (node->op == NODE_LIGHT_POINTS || node->op == NODE_LIGHT_LIST)
        return false;
    for (int k = 0; k < node->in_count; k++)
        if (node->in[k]->varying)
            return true;
    return false;
}

static bool spread_to_loop(const KernelNode *exit)
{
    bool parts = false;
    KernelNode *around = exit->parent;
    for (; around->op != IR_LOOP; around = around->parent)
        parts |= around->varying;
    return spread(&around->varying, parts);
}

static bool spread_through(KernelNode *node)
{
    if (node->op == IR_BREAK)
        return spread_to_loop(node);
    bool changed = spread(&node->varying, varies_of_itself(node) || has_varying_operand(node));
    return (node->op == IR_SET && spread(&node->slot->varying, node->varying)) || changed;
}

static bool is_output(const KernelNode *node)
{
    return node->op == NODE_OUTPUT_GLOBAL || node->op == NODE_OUTPUT_PARAMETER;
}

/* A light may leave one value for the whole grid, if it does so for all of a colour's or vector's components. */
static void spread_across_outputs(const Kernel *kernel)
{
    for (KernelNode *node = kernel->body.first; node; node = node->next) {
        if (!is_output(node) || node->component != 0)
            continue;
        bool varying = kernel->shader->kind != SHADER_LIGHT;
        for (KernelNode *other = node; other; other = other->next)
            varying |= other->op == node->op && other->index == node->index && other->varying;
        for (KernelNode *other = node; other; other = other->next)
            if (other->op == node->op && other->index == node->index)
                other->varying = varying;
    }
}

void kernel_find_varying(Kernel *kernel)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (guint id = 0; id < kernel->nodes->len; id++) {
            KernelNode *node = kernel->nodes->pdata[id];
            changed |= node->live && spread_through(node);
        }
    }
    spread_across_outputs(kernel);
}
