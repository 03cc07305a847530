/* What a renderer wants to know about a kernel, so that it can skip work. */
#include "compiler/kernel/kernel.h"

#include <math.h>

enum { DEEPEST_PROOF = 10 };

/* A bit for the `index` of each live node with this operation. */
static uint32_t indices_of(const Kernel *kernel, int op)
{
    uint32_t indices = 0;
    for (guint id = 0; id < kernel->nodes->len; id++) {
        const KernelNode *node = kernel->nodes->pdata[id];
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
        const KernelNode *node = kernel->nodes->pdata[id];
        if (!node->live)
            continue;
        if ((node_is_derivative(node) && node->varying) ||
            (node->op == NODE_GLOBAL && node->index >= IR_GLOBAL_DU && node->index <= IR_GLOBAL_FOOTPRINT_V))
            return true;
    }
    return false;
}

/* offset + factor * unknown. One unknown is enough to see that mix(Oi, 1, x) is 1. */
typedef struct Line {
    float offset, factor;
    const KernelNode *unknown;
} Line;

static const Line anything = {NAN, 0, NULL};

static Line either(Line a, Line b)
{
    return a.offset == b.offset && a.factor == 0 && b.factor == 0 ? a : anything;
}

static Line sum(Line a, Line b)
{
    if (a.factor != 0 && b.factor != 0 && a.unknown != b.unknown)
        return anything;
    return (Line){a.offset + b.offset, a.factor + b.factor, a.factor != 0 ? a.unknown : b.unknown};
}

static Line scaled(Line line, float scale)
{
    return (Line){line.offset * scale, line.factor * scale, line.unknown};
}

static Line product(Line a, Line b)
{
    return a.factor == 0 ? scaled(b, a.offset) : b.factor == 0 ? scaled(a, b.offset) : anything;
}

static Line when_opaque(const KernelNode *node, int depth);

static Line slot_when_opaque(const Slot *slot, int depth)
{
    Line line = anything;
    for (const GSList *write = slot->owner ? slot->writes : NULL; write; write = write->next) {
        Line written = when_opaque(((const KernelNode *)write->data)->in[0], depth);
        line = either(write == slot->writes ? written : line, written);
        if (isnan(line.offset))
            break;
    }
    return line;
}

static Line operation_when_opaque(const KernelNode *node, int depth)
{
#define OPERAND(k) when_opaque(node->in[k], depth)
    switch (node->op) {
    case NODE_CONSTANT: return (Line){.offset = node->constant.f};
    case NODE_GLOBAL:
        return node->index == IR_GLOBAL_OS || node->index == IR_GLOBAL_OI ? (Line){.offset = 1} : anything;
    case NODE_COPY: return OPERAND(0);
    case IR_NEGATE: return scaled(OPERAND(0), -1);
    case IR_ADD: return sum(OPERAND(0), OPERAND(1));
    case IR_SUBTRACT: return sum(OPERAND(0), scaled(OPERAND(1), -1));
    case IR_MULTIPLY: return product(OPERAND(0), OPERAND(1));
    case NODE_MULTIPLY_ADD: return sum(product(OPERAND(0), OPERAND(1)), OPERAND(2));
    case IR_SELECT: return either(OPERAND(1), OPERAND(2));
    case IR_GET: return slot_when_opaque(node->slot, depth);
    default: return anything;
    }
#undef OPERAND
}

/* What the node is when Os and Oi come in as 1. */
static Line when_opaque(const KernelNode *node, int depth)
{
    Line line = depth < DEEPEST_PROOF ? operation_when_opaque(node, depth + 1) : anything;
    return isfinite(line.offset) && isfinite(line.factor) ? line : (Line){0, 1, node};
}

bool kernel_keeps_opaque(const Kernel *kernel)
{
    for (const KernelNode *node = kernel->body.first; node; node = node->next) {
        if (node->op != NODE_OUTPUT_GLOBAL || node->index != IR_GLOBAL_OI)
            continue;
        Line line = when_opaque(node->in[0], 0);
        if (line.offset != 1 || line.factor != 0)
            return false;
    }
    return true;
}

int64_t kernel_array_elements(const Kernel *kernel)
{
    int64_t elements = 0;
    for (guint id = 0; id < kernel->slots->len; id++) {
        const Slot *slot = kernel->slots->pdata[id];
        elements += slot->live ? slot->length : 0;
    }
    return elements;
}
