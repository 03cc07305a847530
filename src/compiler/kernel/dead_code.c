/* Marks what the outputs need, and removes the rest. */
#include "compiler/kernel/nodes.h"

static void need(GPtrArray *work, KernelNode *node)
{
    if (node && !node->live) {
        node->live = true;
        g_ptr_array_add(work, node);
    }
}

static void need_breaks(GPtrArray *work, const Region *region)
{
    for (KernelNode *node = region->first; node; node = node->next) {
        if (node->op == IR_BREAK)
            need(work, node);
        if (node->op == IR_IF) {
            need_breaks(work, &node->body);
            need_breaks(work, &node->otherwise);
        }
    }
}

static void need_sources(GPtrArray *work, const KernelNode *node)
{
    need(work, node->parent);
    for (int k = 0; k < node->in_count; k++)
        need(work, node->in[k]);
    if (node->op == IR_LOOP)
        need_breaks(work, &node->body);
    if (node->op == IR_GET && !node->slot->live) {
        node->slot->live = true;
        need(work, node->slot->owner);
        for (GSList *write = node->slot->writes; write; write = write->next)
            need(work, write->data);
    }
}

static bool is_root(const KernelNode *node, bool keep_effects)
{
    switch (node->op) {
    case NODE_OUTPUT_GLOBAL:
    case NODE_OUTPUT_PARAMETER:
    case NODE_CHECK_FINITE: return true;
    case IR_PRINT:
    case IR_WARN: return keep_effects;
    case IR_LOOP: return keep_effects && !node->bounded;
    default: return false;
    }
}

static void sweep(Region *region)
{
    FOR_EACH_NODE (node, region_take(region)) {
        if (!node->live)
            continue;
        sweep(&node->before);
        sweep(&node->body);
        sweep(&node->otherwise);
        region_append(region, node);
    }
}

void kernel_remove_dead_code(Kernel *kernel, bool keep_effects)
{
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    for (guint id = 0; id < kernel->nodes->len; id++)
        if (is_root(kernel->nodes->pdata[id], keep_effects))
            need(work, kernel->nodes->pdata[id]);
    for (KernelNode **result = kernel->results; result && *result; result++)
        need(work, *result);
    while (work->len)
        need_sources(work, g_ptr_array_steal_index(work, work->len - 1));
    sweep(&kernel->body);
}
