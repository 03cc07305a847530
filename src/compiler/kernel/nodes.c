#include "compiler/kernel/nodes.h"

#include <string.h>

Kernel *kernel_new_empty(const IrShader *shader)
{
    Arena *arena = arena_new();
    Kernel *kernel = ARENA_NEW(arena, Kernel, 1);
    *kernel = (Kernel){
        .arena = arena,
        .shader = shader,
        .body.open = true,
        .nodes = g_ptr_array_new(),
        .slots = g_ptr_array_new(),
    };
    return kernel;
}

void kernel_free(Kernel *kernel)
{
    if (!kernel)
        return;
    for (guint id = 0; id < kernel->slots->len; id++)
        g_slist_free(((Slot *)kernel->slots->pdata[id])->writes);
    g_ptr_array_unref(kernel->slots);
    g_ptr_array_unref(kernel->nodes);
    arena_free(kernel->arena);
}

KernelNode *node_new(Kernel *kernel, const KernelNode *pattern)
{
    KernelNode *node = arena_copy(kernel->arena, pattern, sizeof *pattern);
    node->id = (int)kernel->nodes->len;
    node->in_count = pattern->argument_count;
    node->in = ARENA_NEW(kernel->arena, KernelNode *, node->in_count + 1); /* with room for a mask */
    for (int k = 0; k < node->in_count; k++)
        node->in[k] = pattern->in[k];
    g_ptr_array_add(kernel->nodes, node);
    return node;
}

Slot *slot_new(Kernel *kernel, IrType type, KernelNode *owner)
{
    Slot *slot = ARENA_NEW(kernel->arena, Slot, 1);
    *slot = (Slot){.id = (int)kernel->slots->len, .type = type, .owner = owner};
    g_ptr_array_add(kernel->slots, slot);
    return slot;
}

KernelNode *region_append(Region *region, KernelNode *node)
{
    *(region->last ? &region->last->next : &region->first) = node;
    region->last = node;
    node->next = NULL;
    node->region = region;
    return node;
}

KernelNode *region_take(Region *region)
{
    region->last = NULL;
    return g_steal_pointer(&region->first);
}

static bool region_contains(const Region *region, NodeTest *test, const void *data)
{
    for (const KernelNode *node = region->first; node; node = node->next)
        if (node_contains(node, test, data))
            return true;
    return false;
}

bool node_contains(const KernelNode *node, NodeTest *test, const void *data)
{
    return test(node, data) || region_contains(&node->before, test, data) || region_contains(&node->body, test, data) ||
           region_contains(&node->otherwise, test, data);
}

static bool region_breaks_out(const Region *region)
{
    for (const KernelNode *node = region->first; node; node = node->next)
        if (node_breaks_out(node))
            return true;
    return false;
}

bool node_breaks_out(const KernelNode *node)
{
    if (node->op == IR_IF)
        return region_breaks_out(&node->body) || region_breaks_out(&node->otherwise);
    return node->op == IR_BREAK;
}

bool node_names_plain_space(const KernelNode *name)
{
    static const char *const plain[] = {"current", "camera", "world", "object", "shader", NULL};
    return name->op == NODE_CONSTANT && g_strv_contains(plain, name->constant.s);
}

bool node_is_pure(const KernelNode *node)
{
    switch (node->op) {
    case IR_SPACE: return node_names_plain_space(node->in[0]) && node_names_plain_space(node->in[1]);
    case IR_FORMAT:
    case IR_QUERY:
    case IR_SHADER_NAME:
    case NODE_MULTIPLY_ADD:
    case NODE_COPY:
    case NODE_LIGHT_COUNT: return true;
    default: return node->op <= IR_CALL;
    }
}
