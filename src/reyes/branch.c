#include "reyes/branch.h"

#include <string.h>

enum {
    WIDEST_BRANCH = 8,

    /* Faces this few, this small and this close together are diced into shared grids. */
    CLUSTER_FACES = 96,
    CLUSTER_POINTS = 2 * GRID_POINTS,
    CLUSTER_PIXELS = 48,

    /* A larger lattice is worth culling and refining on its own. */
    SHARED_LATTICE_POINTS = 256,
};

static const UvRect whole_face = {0, 1, 0, 1};

Item item_make(const View *view, const Surface *surface, Box box, int index)
{
    Item item = {.bound = surface_bound(surface, view, box), .index = index, .points = INFINITY};
    ScreenBound flat = surface->moves_points ? view_bound_camera_box(view, box, 0) : item.bound;
    if (bound_is_empty(flat))
        return item;
    item.points = 1;
    for (int axis = 0; axis < 2; axis++) {
        item.centre[axis] = 0.5f * (float)(flat.min[axis] + flat.max[axis]);
        item.points *= 2 + (float)(flat.max[axis] - flat.min[axis]) / ((float)view->samples[axis] * surface->side);
    }
    return item;
}

static void *allocate(const Growth *growth, size_t size)
{
    void *memory = g_malloc(size);
    buckets_retire(growth->tree->buckets, growth->bucket, growth->node->bound, g_free, memory);
    return memory;
}

static void make_room(const Growth *growth, int children)
{
    growth->node->children = allocate(growth, sizeof(Node) * (size_t)children);
}

static void add_child(const Growth *growth, Node child)
{
    Node *parent = growth->node;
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

static void add_patch(const Growth *growth, const Patch *patch, ScreenBound bound)
{
    add_child(growth, (Node){.kind = NODE_PATCH, .bound = bound, .surface = growth->node->surface, .patch = *patch});
}

static void add_grid(const Growth *growth, const DicePlan *plans, int count, ScreenBound bound)
{
    add_child(
        growth,
        (Node){
            .kind = NODE_GRID, .bound = bound, .surface = growth->node->surface, .plans = plans, .plan_count = count});
}

/* Children and the plans that they point at share an allocation. */
static DicePlan *make_room_with_plans(const Growth *growth, int children, const DicePlan *plans, int plan_count)
{
    size_t size = sizeof(DicePlan) * (size_t)plan_count;
    growth->node->children = allocate(growth, sizeof(Node) * (size_t)children + size);
    return memcpy(growth->node->children + children, plans, size);
}

void node_grow_patch(const Growth *growth, const Patch *patch)
{
    DicePlan plan;
    Patch halves[2];
    if (patch_plan(growth->worker, growth->node->surface, patch, &plan, halves)) {
        add_grid(growth, make_room_with_plans(growth, 1, &plan, 1), 1, growth->node->bound);
        return;
    }
    make_room(growth, 2);
    for (int i = 0; i < 2; i++)
        add_patch(growth, &halves[i], patch_bound(growth, &halves[i]));
}

/* `faces` is NULL for the first `count` of the shape. */
static void grow_cluster(const Growth *growth, const Item *faces, int count)
{
    const Surface *surface = growth->node->surface;
    DicePlan plans[CLUSTER_FACES];
    int grid_starts[CLUSTER_FACES + 1], large[CLUSTER_FACES];
    int plan_count = 0, grid_count = 0, large_count = 0, points = 0;
    for (int i = 0; i < count; i++) {
        Patch patch = patch_whole_face(faces ? faces[i].index : i), halves[2];
        DicePlan *plan = &plans[plan_count];
        if (!patch_plan(growth->worker, surface, &patch, plan, halves) ||
            plan_point_count(plan) > SHARED_LATTICE_POINTS) {
            large[large_count++] = patch.face;
            continue;
        }
        points += plan_point_count(plan);
        if (!grid_count || points > GRID_POINTS || surface->faces_separate) {
            grid_starts[grid_count++] = plan_count;
            points = plan_point_count(plan);
        }
        plan_count++;
    }
    grid_starts[grid_count] = plan_count;

    const DicePlan *kept = make_room_with_plans(growth, grid_count + large_count, plans, plan_count);
    for (int i = 0; i < grid_count; i++)
        add_grid(growth, kept + grid_starts[i], grid_starts[i + 1] - grid_starts[i], growth->node->bound);
    for (int i = 0; i < large_count; i++) {
        Patch patch = patch_whole_face(large[i]);
        add_patch(growth, &patch, patch_bound(growth, &patch));
    }
}

typedef struct Group {
    Item *items;
    int count;
    ScreenBound bound;
    float low[2], high[2]; /* of the centres */
    float points;
} Group;

static Group group_of(Item *items, int count)
{
    Group group = {items, count, bound_empty(), {INFINITY, INFINITY}, {-INFINITY, -INFINITY}, 0};
    for (const Item *item = items; item < items + count; item++) {
        group.bound = bound_union(group.bound, item->bound);
        group.points += item->points;
        for (int axis = 0; axis < 2; axis++) {
            group.low[axis] = float_min(group.low[axis], item->centre[axis]);
            group.high[axis] = float_max(group.high[axis], item->centre[axis]);
        }
    }
    return group;
}

static bool is_cluster(const View *view, const Group *group)
{
    return group->count <= CLUSTER_FACES && group->points <= CLUSTER_POINTS &&
           group->high[0] - group->low[0] <= (float)(CLUSTER_PIXELS * view->samples[0]) &&
           group->high[1] - group->low[1] <= (float)(CLUSTER_PIXELS * view->samples[1]);
}

/* Cuts across the middle of the longer side. Returns how many items come first. */
static int partition(const Group *group)
{
    int axis = group->high[1] - group->low[1] > group->high[0] - group->low[0];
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

static void add_item(const Growth *growth, const Item *item)
{
    if (growth->node->surface) {
        Patch patch = patch_whole_face(item->index);
        add_patch(growth, &patch, item->bound);
    } else {
        add_child(growth, (Node){.kind = NODE_SURFACE,
                                 .bound = item->bound,
                                 .surface = &growth->tree->surfaces[item->index],
                                 .items = (Item *)item,
                                 .item_count = 1});
    }
}

static void grow_group(const Growth *growth, Item *items, int count)
{
    const Surface *surface = growth->node->surface;
    Group group = group_of(items, count);
    if (surface && count > 1 && is_cluster(growth->tree->view, &group)) {
        grow_cluster(growth, items, count);
    } else if (count <= (surface ? 2 : WIDEST_BRANCH) ||
               (count <= WIDEST_BRANCH && group.points > (float)(count * GRID_POINTS))) {
        make_room(growth, count);
        for (int i = 0; i < count; i++)
            add_item(growth, &items[i]);
    } else {
        int before = partition(&group);
        const Group halves[2] = {group_of(items, before), group_of(items + before, count - before)};
        make_room(growth, 2);
        for (int i = 0; i < 2; i++)
            add_child(growth, (Node){.kind = surface ? NODE_FACES : NODE_PRIMITIVES,
                                     .bound = halves[i].bound,
                                     .surface = surface,
                                     .items = halves[i].items,
                                     .item_count = halves[i].count});
    }
}

static void grow_surface(const Growth *growth)
{
    const Surface *surface = growth->node->surface;
    int face_count = surface->primitive->poses[0].shape->face_count;
    if (face_count == 1) {
        Patch patch = patch_whole_face(0);
        node_grow_patch(growth, &patch);
    } else if (face_count <= CLUSTER_FACES && growth->node->items->points <= 0.5f * GRID_POINTS) {
        grow_cluster(growth, NULL, face_count);
    } else {
        Item *faces = allocate(growth, sizeof(Item) * (size_t)face_count);
        int count = 0;
        for (int face = 0; face < face_count; face++) {
            faces[count] = item_make(growth->tree->view, surface, surface_face_box(surface, face, whole_face), face);
            count += !bound_is_empty(faces[count].bound);
        }
        grow_group(growth, faces, count);
    }
}

void node_grow(const Growth *growth)
{
    Node *node = growth->node;
    if (node->kind == NODE_SURFACE)
        grow_surface(growth);
    else if (node->kind == NODE_PATCH)
        node_grow_patch(growth, &node->patch);
    else
        grow_group(growth, node->items, node->item_count);
}
