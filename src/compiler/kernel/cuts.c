/*
 * Gathers the work on points into segments: loops over the grid, within which values stay in registers. A cut needs
 * its operands at all points, so it falls between segments, and the branches and loops around it steer the whole grid.
 * Uniform work moves out in front. Cuts wait until a result is wanted, so that several share one break.
 */
#include "compiler/kernel/nodes.h"

typedef struct Cutter {
    Kernel *kernel;
    Region *region;      /* where finished work goes */
    KernelNode *segment; /* the one being filled */
    Region waiting;      /* cuts that follow it */
} Cutter;

static void cut_region(Kernel *kernel, Region *region);

static const KernelNode *maker(const KernelNode *value)
{
    return value->op == NODE_RESULT ? value->in[0] : value;
}

/* A uniform call that may fail cannot move out of its branch, so the branch moves out of the segment. */
static bool stands_between_segments(const KernelNode *node, const void *kernel)
{
    if (node_is_lookup(node))
        return !((const Kernel *)kernel)->looks_up_in_segments;
    return node_is_cut(node) || (node->op == IR_SPACE && !node->varying && !node_is_pure(node));
}

static bool is_varying(const KernelNode *node, G_GNUC_UNUSED const void *data)
{
    return node->varying;
}

static bool needs_segment(const KernelNode *node, const void *segment)
{
    for (int k = 0; k < node->in_count; k++)
        if (maker(node->in[k])->segment == segment)
            return true;
    return node->slot && node->slot->segment == segment;
}

static bool needs_waiting_cut(const KernelNode *node, G_GNUC_UNUSED const void *data)
{
    for (int k = 0; k < node->in_count; k++)
        if (maker(node->in[k])->waiting)
            return true;
    return false;
}

static void end_segment(Cutter *cutter)
{
    if (cutter->segment && cutter->segment->body.first)
        region_append(cutter->region, cutter->segment);
    FOR_EACH_NODE (cut, region_take(&cutter->waiting))
        region_append(cutter->region, cut)->waiting = false;
    cutter->segment = node_new(cutter->kernel, &(KernelNode){.op = NODE_SEGMENT, .live = true});
}

static void move_into_segment(Cutter *cutter, Region *region, KernelNode *node);

static void move_region_into_segment(Cutter *cutter, Region *region)
{
    FOR_EACH_NODE (node, region_take(region)) {
        if (!node->varying && node_is_pure(node) && !needs_segment(node, cutter->segment))
            region_append(cutter->region, node);
        else
            move_into_segment(cutter, region, node);
    }
}

static void move_into_segment(Cutter *cutter, Region *region, KernelNode *node)
{
    region_append(region, node)->segment = cutter->segment;
    if (node->slot)
        node->slot->segment = cutter->segment;
    move_region_into_segment(cutter, &node->before);
    move_region_into_segment(cutter, &node->body);
    move_region_into_segment(cutter, &node->otherwise);
}

static void place(Cutter *cutter, KernelNode *node);

static void place_grid_control(Cutter *cutter, KernelNode *node)
{
    FOR_EACH_NODE (start, region_take(&node->before))
        place(cutter, start);
    end_segment(cutter);
    cut_region(cutter->kernel, &node->body);
    cut_region(cutter->kernel, &node->otherwise);
    region_append(cutter->region, node);
}

static void place_cut(Cutter *cutter, KernelNode *node)
{
    node->waiting = needs_segment(node, cutter->segment) || needs_waiting_cut(node, NULL);
    region_append(node->waiting ? &cutter->waiting : cutter->region, node);
}

static void place_work(Cutter *cutter, KernelNode *node)
{
    bool uniform = !node_contains(node, is_varying, NULL);
    bool fills_array = uniform && node->op == IR_SET && node->slot->length;

    /* Cuts may read the grid's globals, so they come before any is overwritten. */
    bool overwrites = node->op == NODE_OUTPUT_GLOBAL && cutter->waiting.first;
    if (overwrites || node_contains(node, needs_waiting_cut, NULL) ||
        (fills_array && needs_segment(node, cutter->segment)))
        end_segment(cutter);

    if (uniform && !node_contains(node, needs_segment, cutter->segment))
        region_append(cutter->region, node);
    else
        move_into_segment(cutter, &cutter->segment->body, node);
}

static bool needs_no_segment(const Cutter *cutter, const KernelNode *node)
{
    return !node_contains(node, is_varying, NULL) && !node_contains(node, needs_segment, cutter->segment) &&
           !node_contains(node, needs_waiting_cut, NULL);
}

static void place(Cutter *cutter, KernelNode *node)
{
    if (stands_between_segments(node, cutter->kernel))
        place_cut(cutter, node);
    else if (node_breaks_out(node) ||
             (node_contains(node, stands_between_segments, cutter->kernel) && !needs_no_segment(cutter, node)))
        place_grid_control(cutter, node);
    else
        place_work(cutter, node);
}

static void cut_region(Kernel *kernel, Region *region)
{
    Cutter cutter = {.kernel = kernel, .region = region};
    KernelNode *first = region_take(region);
    end_segment(&cutter);
    FOR_EACH_NODE (node, first)
        place(&cutter, node);
    end_segment(&cutter);
}

/* `repeats` says that the region's segments lie in a loop, so an array must outlive them. */
static void find_planes(const Region *region, bool repeats)
{
    for (KernelNode *node = region->first; node; node = node->next) {
        for (int k = 0; k < node->in_count; k++) {
            KernelNode *operand = node->in[k];
            const KernelNode *home = maker(operand)->segment;
            operand->in_planes |= operand->varying && !node_is_leaf(operand) && (!home || home != node->segment);
        }
        Slot *slot = node->slot;
        if (slot)
            slot->in_planes |= slot->varying && (slot->segment != node->segment || (slot->length && repeats));
        find_planes(&node->before, repeats);
        find_planes(&node->body, repeats || (node->op == IR_LOOP && !node->segment));
        find_planes(&node->otherwise, repeats);
    }
}

void kernel_cut(Kernel *kernel)
{
    cut_region(kernel, &kernel->body);
    find_planes(&kernel->body, false);
}
