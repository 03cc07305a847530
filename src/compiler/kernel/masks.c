/*
 * Lets many points run side by side. Where they may part ways, both ways run, and a mask says which points take each.
 * Arithmetic ignores it: only slots, checks and calls to the renderer look at the mask.
 */
#include "compiler/kernel/nodes.h"

/* Up to this many plain operations cost less than asking whether any point needs them. */
enum { CHEAP_BRANCH = 16 };

typedef struct Masker {
    Kernel *kernel;
    KernelNode *every_point;
    Region *region; /* where nodes go */
    KernelNode *mask;
    Slot *running; /* the points still in the innermost loop, if they may leave at different turns */
} Masker;

static void mask_nodes(Masker *masker, KernelNode *first, bool is_loop_body);

static KernelNode *add(const Masker *masker, KernelNode pattern)
{
    pattern.live = true;
    return region_append(masker->region, node_new(masker->kernel, &pattern));
}

static KernelNode *add_logic(const Masker *masker, KernelNode pattern)
{
    pattern.type = IR_BOOL;
    pattern.varying = true;
    return add(masker, pattern);
}

static KernelNode *add_and(const Masker *masker, KernelNode *a, KernelNode *b)
{
    return add_logic(masker, (KernelNode){.op = IR_AND, OPERANDS(a, b)});
}

static KernelNode *add_and_not(const Masker *masker, KernelNode *a, KernelNode *b)
{
    return add_and(masker, a, add_logic(masker, (KernelNode){.op = IR_NOT, OPERANDS(b)}));
}

static KernelNode *get_running(const Masker *masker)
{
    return add_logic(masker, (KernelNode){.op = IR_GET, .slot = masker->running});
}

static void set_running(const Masker *masker, KernelNode *mask)
{
    add_logic(masker, (KernelNode){.op = IR_SET, .slot = masker->running, OPERANDS(mask)});
}

static void put_under_mask(const Masker *masker, KernelNode *node)
{
    node->in[node->in_count++] = masker->mask;
}

static void mask_region(Masker masker, Region *region, bool is_loop_body)
{
    masker.region = region;
    mask_nodes(&masker, region_take(region), is_loop_body);
}

static bool is_cheap(const Region *region)
{
    int count = 0;
    for (const KernelNode *node = region->first; node; node = node->next) {
        bool is_plain = node->op < IR_SIN || (node->op > IR_POW && node->op < IR_CALL) ||
                        node->op == NODE_MULTIPLY_ADD || node->op == IR_BREAK || (node->slot && !node->slot->length);
        if (!is_plain || ++count > CHEAP_BRANCH)
            return false;
    }
    return true;
}

static void mask_branch(Masker masker, Region *branch, KernelNode *mask)
{
    if (!is_cheap(branch))
        masker.region = &add(&masker, (KernelNode){.op = IR_IF, .varying = true, OPERANDS(mask)})->body;
    masker.mask = mask;
    mask_nodes(&masker, region_take(branch), false);
}

static void mask_if(Masker *masker, KernelNode *node)
{
    if (!node->varying) {
        mask_region(*masker, &node->body, false);
        mask_region(*masker, &node->otherwise, false);
        region_append(masker->region, node);
        return;
    }
    FOR_EACH_NODE (start, region_take(&node->before))
        region_append(masker->region, start);
    if (node->body.first)
        mask_branch(*masker, &node->body, add_and(masker, masker->mask, node->in[0]));
    if (node->otherwise.first)
        mask_branch(*masker, &node->otherwise, add_and_not(masker, masker->mask, node->in[0]));
}

static void mask_loop(const Masker *masker, KernelNode *node)
{
    Masker inside = *masker;
    KernelNode *body = region_take(&node->body);
    inside.running = NULL;
    if (node->varying) {
        inside.running = slot_new(masker->kernel, IR_BOOL, NULL);
        inside.running->live = inside.running->varying = true;
        inside.region = &node->before;
        set_running(&inside, masker->mask);
    }
    inside.region = &node->body;
    if (node->varying)
        inside.mask = get_running(&inside);
    mask_nodes(&inside, body, true);
    region_append(masker->region, node);
}

static void check_index(const Masker *masker, const KernelNode *access)
{
    KernelNode *index = access->in[access->argument_count - 1];
    if (index->op == NODE_CONSTANT && index->constant.i >= 0 && index->constant.i < access->slot->length)
        return;
    KernelNode *check = add(masker, (KernelNode){.op = NODE_CHECK_INDEX,
                                                 .index = access->slot->length,
                                                 .origin = access->origin,
                                                 .varying = index->varying || masker->mask != masker->every_point,
                                                 OPERANDS(index)});
    if (check->varying)
        put_under_mask(masker, check);
}

static bool needs_mask(const Masker *masker, const KernelNode *node)
{
    bool some_rest = masker->mask != masker->every_point;
    switch (node->op) {
    case IR_SET: return some_rest && (node->slot->length || (node->slot->owner && node->slot->owner->varying));
    case IR_DU:
    case IR_DV: return some_rest && !node->in[0]->everywhere;
    case IR_TEXTURE:
    case IR_ENVIRONMENT:
    case IR_SHADOW: return some_rest;
    case NODE_CHECK_FINITE: return node->varying;
    default: return node->op >= IR_SPACE && node->op <= IR_WARN && node->varying;
    }
}

static void mask_plain(const Masker *masker, KernelNode *node)
{
    if (node_is_derivative(node) && !node->varying) {
        *node->results[0] = (KernelNode){.op = NODE_CONSTANT, .id = node->results[0]->id, .live = true};
        return;
    }
    if (node->slot && node->slot->length)
        check_index(masker, node);
    if (needs_mask(masker, node))
        put_under_mask(masker, node);

    node->everywhere = masker->mask == masker->every_point || (node->op == NODE_COPY && node_is_leaf(node->in[0]));
    for (int k = 0; k < node->result_count; k++)
        node->results[k]->everywhere = node->everywhere;
    region_append(masker->region, node);
}

/* After some points may have left the loop. */
static void go_on_without_leavers(Masker *masker, bool is_loop_body)
{
    KernelNode *running = get_running(masker);
    if (!is_loop_body) {
        masker->mask = add_and(masker, masker->mask, running);
        return;
    }
    masker->mask = running;
    Masker none_left = *masker;
    none_left.region = &add(masker, (KernelNode){.op = IR_IF, .varying = true, OPERANDS(running)})->otherwise;
    add(&none_left, (KernelNode){.op = IR_BREAK});
}

static void mask_nodes(Masker *masker, KernelNode *first, bool is_loop_body)
{
    FOR_EACH_NODE (node, first) {
        if (node->op == IR_IF) {
            bool some_leave = masker->running && node_breaks_out(node);
            mask_if(masker, node);
            if (some_leave)
                go_on_without_leavers(masker, is_loop_body);
        } else if (node->op == IR_LOOP) {
            mask_loop(masker, node);
        } else if (node->op == IR_BREAK && masker->running && !is_loop_body) {
            set_running(masker, add_and_not(masker, get_running(masker), masker->mask));
            masker->mask = add_and_not(masker, masker->mask, masker->mask);
        } else {
            mask_plain(masker, node);
        }
    }
}

void kernel_mask(Kernel *kernel)
{
    KernelNode *every_point = node_new(kernel, &(KernelNode){.op = NODE_EVERY_POINT, .type = IR_BOOL, .varying = true});
    mask_region((Masker){.kernel = kernel, .every_point = every_point, .mask = every_point}, &kernel->body, false);
}
