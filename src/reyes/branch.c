#include "reyes/branch.h"

#include <string.h>

enum {
    WIDEST_BRANCH = 8,

    /* Faces this few, this small and this close together are diced into shared grids. */
    CLUSTER_FACES = 96,
    CLUSTER_POINTS = 2 * GRID_POINTS,
    CLUSTER_PIXELS = 48,

    /* Meshes mostly list neighbours in a row. Taking such a run as one item saves most of the sorting. */
    RUN_FACES = 8,
    RUN_POINTS = GRID_POINTS / 4,
    RUN_PIXELS = 24,

    /* The primitives of a group this small are about to be opened. */
    PREFETCHED_PRIMITIVES = 32,

    /* A larger lattice is worth culling and refining on its own. */
    SHARED_LATTICE_POINTS = 256,
};

#define DEEP_GROUP 2.0f

static const UvRect whole_face = {0, 1, 0, 1};

Item item_make(const View *view, const Surface *surface, Box box, int index)
{
    Item item = {.bound = surface_bound(surface, view, box), .index = index, .count = 1, .points = INFINITY};
    ScreenBound flat = surface->moves_points ? view_bound_camera_box(view, box, 0) : item.bound;
    if (bound_is_empty(flat))
        return item;
    item.points = 1;
    item.centre[2] = 0.5f * (box.min.z + box.max.z);
    for (int axis = 0; axis < 2; axis++) {
        item.centre[axis] = 0.5f * (float)(flat.min[axis] + flat.max[axis]);
        item.points *= 2 + (float)(flat.max[axis] - flat.min[axis]) / ((float)view->samples[axis] * surface->side);
    }
    return item;
}

static Arena *node_memory(const Growth *growth)
{
    return buckets_memory(growth->tree->buckets, growth->worker, growth->bucket, growth->node->bound);
}

static void make_room(const Growth *growth, int children)
{
    growth->node->children = ARENA_NEW_RAW(node_memory(growth), TreeNode, children);
}

static void add_child(const Growth *growth, TreeNode child)
{
    TreeNode *parent = growth->node;
    child.bound = bound_intersection(child.bound, parent->bound);
    child.awaits_survey = bound_is_unknown(child.bound);
    if (!bound_is_empty(child.bound) && bounds_overlap(&child.bound, &growth->tree->extent))
        parent->children[parent->child_count++] = child;
}

static ScreenBound patch_bound(const Growth *growth, const Patch *patch)
{
    const Surface *surface = growth->node->surface;
    return surface_bound(surface, growth->tree->view, surface_face_box(surface, patch->face, patch_extent(patch)));
}

static void add_face(const Growth *growth, int face, ScreenBound bound)
{
    add_child(growth, (TreeNode){.kind = NODE_FACE, .bound = bound, .surface = growth->node->surface, .face = face});
}

static uint32_t stir(uint32_t hash, int32_t value)
{
    hash = (hash ^ (uint32_t)value) * 0x9e3779b1U;
    return hash ^ hash >> 15;
}

void node_drop_plans(TreeNode *node)
{
    if (node->plan_count > 1)
        g_free((void *)g_steal_pointer(&node->plans));
}

/* The plans of small faces take more room than their grid, so they are kept apart, and only until it is shaded. */
static void keep_plans(const Growth *growth, TreeNode *node)
{
    size_t size = sizeof(DicePlan) * (size_t)node->plan_count;
    Arena *arena = node_memory(growth);
    node->plans = node->plan_count > 1 ? g_memdup2(node->plans, size) : arena_copy(arena, node->plans, size);
    if (node->plan_count > 1)
        arena_defer(arena, (GDestroyNotify)node_drop_plans, node);
}

static void add_grid(const Growth *growth, const DicePlan *plans, int count)
{
    const Surface *surface = growth->node->surface;
    const Patch *patch = &plans->patch;
    int place = growth->node->child_count;
    add_child(growth, (TreeNode){.kind = NODE_GRID,
                                 .bound = growth->node->bound,
                                 .tie_break = stir(stir(stir(stir(0, surface->rank), patch->face), patch->min[0]),
                                                   patch->min[1]),
                                 .surface = surface,
                                 .plans = plans,
                                 .plan_count = count});
    if (growth->node->child_count > place)
        keep_plans(growth, &growth->node->children[place]);
}

void node_grow_patch(const Growth *growth, const Patch *patch)
{
    DicePlan plan;
    Patch halves[2];
    if (patch_plan(growth->worker, growth->node->surface, patch, &plan, halves)) {
        make_room(growth, 1);
        add_grid(growth, &plan, 1);
        return;
    }
    make_room(growth, 2);
    const Patch *kept = arena_copy(node_memory(growth), halves, sizeof halves);
    for (int i = 0; i < 2; i++)
        add_child(growth, (TreeNode){.kind = NODE_PATCH,
                                     .bound = patch_bound(growth, &kept[i]),
                                     .surface = growth->node->surface,
                                     .patch = &kept[i]});
}

static void grow_face(const Growth *growth, int face)
{
    Patch patch = patch_whole_face(face);
    node_grow_patch(growth, &patch);
}

/* The samplers run on across neighbouring lattices of one width. A counting sort keeps the order otherwise. */
static void sort_by_width(const DicePlan *plans, int count, DicePlan *sorted)
{
    enum { WIDE = 8 };
    int starts[WIDE + 2] = {0};
    for (int i = 0; i < count; i++)
        starts[MIN(plans[i].rates[0], WIDE) + 1]++;
    for (int rate = 1; rate <= WIDE; rate++)
        starts[rate] += starts[rate - 1];
    for (int i = 0; i < count; i++)
        sorted[starts[MIN(plans[i].rates[0], WIDE)]++] = plans[i];
}

static void grow_cluster(const Growth *growth, const Item *items, int item_count)
{
    const Surface *surface = growth->node->surface;
    DicePlan unsorted[CLUSTER_FACES], plans[CLUSTER_FACES];
    int large[CLUSTER_FACES], plan_count = 0, large_count = 0;
    for (const Item *item = items; item < items + item_count; item++)
        for (int face = item->index; face < item->index + item->count; face++) {
            Patch patch = patch_whole_face(face), halves[2];
            DicePlan *plan = &unsorted[plan_count];
            if (patch_plan(growth->worker, surface, &patch, plan, halves) &&
                plan_point_count(plan) <= SHARED_LATTICE_POINTS)
                plan_count++;
            else
                large[large_count++] = face;
        }
    sort_by_width(unsorted, plan_count, plans);

    int grid_starts[CLUSTER_FACES + 1], grid_count = 0;
    for (int i = 0, points = 0; i < plan_count; i++) {
        points += plan_point_count(&plans[i]);
        if (!grid_count || points > GRID_POINTS || surface->faces_separate) {
            grid_starts[grid_count++] = i;
            points = plan_point_count(&plans[i]);
        }
    }
    grid_starts[grid_count] = plan_count;

    make_room(growth, grid_count + large_count);
    for (int i = 0; i < grid_count; i++)
        add_grid(growth, plans + grid_starts[i], grid_starts[i + 1] - grid_starts[i]);
    for (int i = 0; i < large_count; i++) {
        Patch patch = patch_whole_face(large[i]);
        add_face(growth, large[i], patch_bound(growth, &patch));
    }
}

typedef struct Group {
    Item *items;
    int count, members; /* items, and the primitives or faces in them */
    ScreenBound bound;
    float low[3], high[3]; /* of the centres */
    float points;
} Group;

static Group group_of(Item *items, int count)
{
    Group group = {items, count, 0, bound_empty(), {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY},
                   0};
    for (const Item *item = items; item < items + count; item++) {
        group.bound = bound_union(group.bound, item->bound);
        group.points += item->points;
        group.members += item->count;
        for (int axis = 0; axis < 3; axis++) {
            group.low[axis] = float_min(group.low[axis], item->centre[axis]);
            group.high[axis] = float_max(group.high[axis], item->centre[axis]);
        }
    }
    return group;
}

/* How many pixels the distance between two depths would span, seen from the side. */
static float depth_in_pixels(const View *view, float near, float far)
{
    return (far - near) * view->focal / (view->camera->perspective ? 0.5f * (fabsf(near) + fabsf(far)) : 1);
}

/*
 * Cuts across the middle of the longer side, or parts near from far in a deep group, so that the far side of a mesh
 * can be culled. Returns how many items come first.
 */
static int partition(const View *view, const Group *group)
{
    int axis = group->high[1] - group->low[1] > group->high[0] - group->low[0];
    float pixels = (group->high[axis] - group->low[axis]) / (float)view->samples[axis];
    if (depth_in_pixels(view, group->low[2], group->high[2]) > DEEP_GROUP * pixels)
        axis = 2;
    float middle = 0.5f * (group->low[axis] + group->high[axis]);
    int before = 0;
    for (int i = 0; i < group->count; i++) {
        Item item = group->items[i];
        group->items[i] = group->items[before];
        group->items[before] = item;
        before += item.centre[axis] < middle;
    }
    return before ? before : group->count / 2;
}

static void add_group(const Growth *growth, const Group *group)
{
    const Surface *surface = growth->node->surface;
    if (surface && group->members == 1)
        add_face(growth, group->items->index, group->bound);
    else
        add_child(
            growth,
            (TreeNode){.kind = surface            ? NODE_FACES
                               : group->count > 1 ? NODE_PRIMITIVES
                                                  : NODE_SURFACE,
                       .bound = group->bound,
                       .surface = surface || group->count > 1 ? surface : &growth->tree->surfaces[group->items->index],
                       .items = group->items,
                       .item_count = group->count});
}

static bool is_cluster(const Growth *growth, const Group *group)
{
    const int *samples = growth->tree->view->samples;
    return growth->node->surface && group->members <= CLUSTER_FACES && group->points <= CLUSTER_POINTS &&
           group->high[0] - group->low[0] <= (float)(CLUSTER_PIXELS * samples[0]) &&
           group->high[1] - group->low[1] <= (float)(CLUSTER_PIXELS * samples[1]);
}

/* Neighbours on the screen lie far apart in memory. Following all their pointers in step overlaps the waits. */
static void prefetch_primitives(const Tree *tree, const Item *items, int count)
{
    const Primitive *primitives = tree->view->frame->primitives;
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(&tree->surfaces[items[i].index]);
        __builtin_prefetch(&primitives[items[i].index]);
    }
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(primitives[items[i].index].poses);
        __builtin_prefetch(primitives[items[i].index].attributes);
    }
    for (int i = 0; i < count; i++) {
        const Pose *pose = primitives[items[i].index].poses;
        __builtin_prefetch(pose->shape);
        __builtin_prefetch(&pose->placement->to_camera);
        __builtin_prefetch(&pose->placement->from_camera);
    }
}

/* Halves the most numerous part again and again. A wide node saves buckets from stepping through narrow ones. */
static void grow_group(const Growth *growth, Item *items, int count)
{
    Group parts[WIDEST_BRANCH] = {group_of(items, count)};
    if (parts->members > 1 && is_cluster(growth, parts)) {
        grow_cluster(growth, items, count);
        return;
    }
    if (!growth->node->surface && count <= PREFETCHED_PRIMITIVES)
        prefetch_primitives(growth->tree, items, count);
    int part_count = count > 0;
    while (part_count < WIDEST_BRANCH) {
        Group *largest = NULL;
        for (Group *part = parts; part < parts + part_count; part++)
            if (part->count > (largest ? largest->count : 1) && !is_cluster(growth, part))
                largest = part;
        if (!largest)
            break;
        int before = partition(growth->tree->view, largest);
        parts[part_count++] = group_of(largest->items + before, largest->count - before);
        *largest = group_of(largest->items, before);
    }
    make_room(growth, part_count);
    for (int i = 0; i < part_count; i++)
        add_group(growth, &parts[i]);
}

/* True if the faces within `box`, of which `first` is one, are worth keeping together. */
static bool make_run(const View *view, const Surface *surface, Box box, Item first, int count, Item *run)
{
    float across = float_max(box.max.x - box.min.x, box.max.y - box.min.y) * view->focal;
    if (view->camera->perspective)
        across /= float_max(box.min.z, 0);
    if (!(first.points * (float)count <= RUN_POINTS && across <= RUN_PIXELS &&
          depth_in_pixels(view, box.min.z, box.max.z) <= RUN_PIXELS))
        return false;
    *run = item_make(view, surface, box, first.index);
    run->count = count;
    run->points = first.points * (float)count;
    return true;
}

/* Adds the items for up to RUN_FACES faces, and returns their end. */
static Item *list_faces(const View *view, const Surface *surface, int first, int count, Item *items)
{
    Box boxes[RUN_FACES], all = box_empty();
    for (int i = 0; i < count; i++) {
        boxes[i] = surface_face_box(surface, first + i, whole_face);
        all = box_union(all, boxes[i]);
    }
    for (int i = 0; i < count; i++) {
        *items = item_make(view, surface, boxes[i], first + i);
        if (i == 0 && make_run(view, surface, all, *items, count, items))
            return items + 1;
        items += !bound_is_empty(items->bound);
    }
    return items;
}

static void grow_surface(const Growth *growth)
{
    const Surface *surface = growth->node->surface;
    int face_count = surface->primitive->poses[0].shape->face_count;
    if (face_count == 1) {
        grow_face(growth, 0);
    } else if (face_count <= CLUSTER_FACES && growth->node->items->points <= 0.5f * GRID_POINTS) {
        grow_cluster(growth, &(Item){.count = face_count}, 1);
    } else {
        Item *items = ARENA_NEW_RAW(node_memory(growth), Item, face_count), *end = items;
        for (int face = 0; face < face_count; face += RUN_FACES)
            end = list_faces(growth->tree->view, surface, face, MIN(RUN_FACES, face_count - face), end);
        grow_group(growth, items, (int)(end - items));
    }
}

void node_grow(const Growth *growth)
{
    TreeNode *node = growth->node;
    if (node->kind == NODE_SURFACE)
        grow_surface(growth);
    else if (node->kind == NODE_FACE)
        grow_face(growth, node->face);
    else if (node->kind == NODE_PATCH)
        node_grow_patch(growth, node->patch);
    else
        grow_group(growth, node->items, node->item_count);
}
