/* What a renderer wants to know about a kernel, so that it can skip work. */
#include "compiler/kernel/kernel.h"

#include <math.h>

enum { DEEPEST_PROOF = 10 };

/* A bit for the `index` of each live node with this operation. */
static uint32_t indices_of(const Kernel *kernel, int op)
{
    uint32_t indices = 0;
    for (guint id = 0; id < kernel->nodes->len; id++) {
        const Node *node = kernel->nodes->pdata[id];
        if (node->live && node->op == op)
            indices |= 1U << node->index;
    }
    return indices;
}

uint32_t kernel_reads(const Kernel *kernel)
{
    return indices_of(kernel, NODE_GLOBAL);
}

uint32_t kernel_writes(const Kernel *kernel)
{
    return indices_of(kernel, NODE_OUTPUT_GLOBAL);
}

bool kernel_runs_lights(const Kernel *kernel)
{
    return indices_of(kernel, NODE_LIGHT_LIST) != 0;
}

bool kernel_uses_slopes(const Kernel *kernel)
{
    for (guint id = 0; id < kernel->nodes->len; id++) {
        const Node *node = kernel->nodes->pdata[id];
        if (!node->live)
            continue;
        if ((node_is_derivative(node) && node->varying) ||
            (node->op == NODE_GLOBAL && node->index >= IR_GLOBAL_DU && node->index <= IR_GLOBAL_FOOTPRINT_V))
            return true;
    }
    return false;
}

static float either(float a, float b)
{
    return a == b ? a : NAN;
}

static float product(float a, float b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

/* What the node is when Os and Oi come in as 1, or NaN if that is not known. */
static float when_opaque(const Node *node, int depth)
{
    if (depth > DEEPEST_PROOF || node->type != IR_FLOAT)
        return NAN;
#define OPERAND(k) when_opaque(node->in[k], depth + 1)
    switch (node->op) {
    case NODE_CONSTANT: return node->constant.f;
    case NODE_GLOBAL: return node->index == IR_GLOBAL_OS || node->index == IR_GLOBAL_OI ? 1 : NAN;
    case NODE_COPY: return OPERAND(0);
    case IR_NEGATE: return -OPERAND(0);
    case IR_ADD: return OPERAND(0) + OPERAND(1);
    case IR_SUBTRACT: return OPERAND(0) - OPERAND(1);
    case IR_MULTIPLY: return product(OPERAND(0), OPERAND(1));
    case NODE_MULTIPLY_ADD: return product(OPERAND(0), OPERAND(1)) + OPERAND(2);
    case IR_SELECT: return either(OPERAND(1), OPERAND(2));
    case IR_GET: break;
    default: return NAN;
    }
#undef OPERAND

    float value = NAN;
    for (const GSList *write = node->slot->owner ? node->slot->writes : NULL; write; write = write->next) {
        float written = when_opaque(((const Node *)write->data)->in[0], depth + 1);
        value = write == node->slot->writes ? written : either(value, written);
        if (isnan(value))
            break;
    }
    return value;
}

bool kernel_keeps_opaque(const Kernel *kernel)
{
    for (guint id = 0; id < kernel->nodes->len; id++) {
        const Node *node = kernel->nodes->pdata[id];
        if (node->op == NODE_OUTPUT_GLOBAL && node->index == IR_GLOBAL_OI && when_opaque(node->in[0], 0) != 1)
            return false;
    }
    return true;
}
