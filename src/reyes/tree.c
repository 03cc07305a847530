#include "reyes/branch.h"
#include "reyes/limits.h"

/* A lattice is diced again if displacement left its micropolygons this many times too large, on average. */
#define TOO_COARSE 1.5f

/* Grids wait for about a row of buckets, or for more if their reach is long. */
enum { WAITING_BYTES_A_COLUMN = 12 << 10, LEAST_WAITING_BYTES = 8 << 20 };

enum { MOST_REFINEMENTS = 2, SPINS_BEFORE_SLEEP = 2000 };

Tree *tree_new(Worker *worker, Buckets *buckets)
{
    const Frame *frame = worker->view->frame;
    Tree *tree = g_new0(Tree, 1);
    tree->view = worker->view;
    tree->buckets = buckets;
    tree->extent = buckets_extent(buckets);
    tree->most_waiting_bytes = MAX(LEAST_WAITING_BYTES, (long)frame->camera.width * WAITING_BYTES_A_COLUMN);
    tree->surfaces = g_new(Surface, frame->primitive_count);
    tree->items = g_new(Item, frame->primitive_count);
    tree->root = (TreeNode){.kind = NODE_PRIMITIVES, .bound = bound_empty(), .items = tree->items};

    for (int i = 0; i < frame->primitive_count; i++) {
        Surface *surface = &tree->surfaces[i];
        surface_init(surface, worker, i);
        Box box = surface_box(surface);
        Item item = item_make(tree->view, surface, box, i);
        if (!limits_check_distance(worker, surface, box) || bound_is_empty(item.bound))
            continue;
        tree->items[tree->root.item_count++] = item;
        tree->root.bound = bound_union(tree->root.bound, item.bound);
    }
    tree->root.awaits_survey = bound_is_unknown(tree->root.bound);
    return tree;
}

void tree_free(Tree *tree)
{
    g_free(tree->surfaces);
    g_free(tree->items);
    g_free(tree);
}

/* Another thread holds a node for microseconds, unless it is waiting for a file. */
static void node_lock(Worker *worker, TreeNode *node)
{
    if (g_bit_trylock(&node->lock, 0))
        return;
    ReyesStage outer = worker_enter(worker, STAGE_WAIT);
    for (int i = 0; i < SPINS_BEFORE_SLEEP && g_atomic_int_get(&node->lock); i++)
        cpu_relax();
    g_bit_lock(&node->lock, 0);
    worker_enter(worker, outer);
}

static void node_unlock(TreeNode *node)
{
    g_bit_unlock(&node->lock, 0);
}

static bool may_refine(const TreeNode *node)
{
    return node->surface->moves_points && node->plan_count == 1 && node->plans->patch.refinements < MOST_REFINEMENTS;
}

/* Returns true with a patch to dice more finely, if displacement stretched the lattice between the probe's points. */
static bool refine(const Surface *surface, const DicePlan *plan, GridShape shape, Patch *finer)
{
    float excess = shape.area / ((float)shape.count * surface->side * surface->side);
    if (!(excess > TOO_COARSE) || plan->patch.refinements == MOST_REFINEMENTS)
        return false;
    /* Make the sides equal, as far as neither gets longer. */
    float factors[2] = {float_clamp(sqrtf(excess * shape.lengths[0] / shape.lengths[1]), 1, excess)};
    factors[1] = excess / factors[0];

    *finer = plan->patch;
    finer->refinements++;
    float gain = 1;
    for (int axis = 0; axis < 2; axis++) {
        float rate = (float)plan->rates[axis];
        finer->least_rates[axis] = float_clamp(rate * factors[axis], rate, float_max(plan->most_rates[axis], rate));
        gain *= finer->least_rates[axis] / rate;
    }
    return gain > TOO_COARSE;
}

float node_coarsest_area(const TreeNode *node)
{
    float side = node->surface->side;
    return node->state == NODE_CLOSED && may_refine(node) ? TOO_COARSE * side * side : INFINITY;
}

void node_refine(Tree *tree, Worker *worker, TreeNode *node, GridShape shape)
{
    Patch finer;
    bool refined = refine(node->surface, node->plans, shape, &finer);
    if (refined)
        node_grow_patch(&(Growth){tree, worker, NULL, node}, &finer);
    node->state = refined ? NODE_OPEN : NODE_SURVEYED;
}

static Grid *dice(const Growth *growth)
{
    TreeNode *node = growth->node;
    Grid *grid = SIMD_PICK(grid_dice)(growth->worker, node->surface, node->plans, node->plan_count);
    growth->worker->stats.grids++;
    growth->worker->stats.micropolygons_diced += grid_micropolygon_count(grid);
    return grid;
}

static void keep(const Growth *growth, const Grid *grid)
{
    Tree *tree = growth->tree;
    Arena *arena = buckets_memory(tree->buckets, growth->worker, growth->bucket, growth->node->bound);
    growth->node->grid = grid_keep(grid, arena, &tree->waiting_bytes);
}

/* A grid that is dropped is diced again if it comes to be seen. One that faces away is the least likely to be. */
static bool is_worth_keeping(const Growth *growth, GridShape shape)
{
    const Tree *tree = growth->tree;
    if (!growth->bucket)
        return false;
    return bounds_overlap(&growth->node->bound, &growth->bucket->strata) ||
           tree->waiting_bytes < (shape.faces_eye ? tree->most_waiting_bytes : tree->most_waiting_bytes / 2);
}

static TreeNodeState open_grid(const Growth *growth)
{
    TreeNode *node = growth->node;
    const Surface *surface = node->surface;
    Grid *grid = dice(growth);
    ScreenBound bound = bound_intersection(grid->bound, node->bound);
    GridShape shape = {.faces_eye = true};
    if (!bound_is_empty(bound) && (may_refine(node) || surface->one_sided))
        shape = SIMD_PICK(grid_measure)(growth->worker->view, grid);

    Patch finer;
    if (may_refine(node) && refine(surface, node->plans, shape, &finer)) {
        grid_drop(grid);
        node_grow_patch(growth, &finer);
        if (!node->child_count)
            node_shrink(node, bound_empty());
        return NODE_OPEN;
    }
    bool unseen = bound_is_empty(bound) || (surface->one_sided && !shape.faces_eye);
    node_shrink(node, unseen ? bound_empty() : bound);
    if (unseen || !is_worth_keeping(growth, shape)) {
        grid_drop(grid);
        return NODE_SURVEYED;
    }
    keep(growth, grid);
    return NODE_OPEN;
}

void node_open(Tree *tree, Worker *worker, const Bucket *bucket, TreeNode *node)
{
    if (node->state != NODE_CLOSED)
        return;
    node_lock(worker, node);
    if (node->state == NODE_CLOSED) {
        ReyesStage outer = worker_enter(worker, STAGE_SPLIT);
        Growth growth = {tree, worker, bucket, node};
        if (node->kind != NODE_GRID)
            node_grow(&growth);
        node->state = node->kind == NODE_GRID ? open_grid(&growth) : NODE_OPEN;
        worker_enter(worker, outer);
    }
    node_unlock(node);
}

const Grid *node_shade(Tree *tree, Worker *worker, const Bucket *bucket, TreeNode *node)
{
    if (node->state == NODE_SHADED)
        return node->grid;
    node_lock(worker, node);
    Growth growth = {tree, worker, bucket, node};
    if (node->state == NODE_SURVEYED)
        keep(&growth, dice(&growth));
    if (node->state != NODE_SHADED) {
        SIMD_PICK(grid_shade)(worker, node->grid, buckets_memory(tree->buckets, worker, bucket, node->bound));
        node_drop_plans(node);
        node->state = NODE_SHADED;
        if (worker->counting) {
            GridShape shape = SIMD_PICK(grid_measure)(worker->view, node->grid);
            worker->stats.micropolygons_shaded += grid_micropolygon_count(node->grid);
            worker->stats.mean_micropolygon_area += shape.area;
            worker->micropolygons_measured += shape.count;
        }
    }
    node_unlock(node);
    return node->grid;
}

static void tighten(TreeNode *node)
{
    ScreenBound bound = node_is_leaf(node) ? node->bound : bound_empty();
    for (int i = 0; i < node->child_count; i++)
        bound = bound_union(bound, node_bound(&node->children[i]));
    node_shrink(node, bound);
    node->awaits_survey = false;
}

/* The bits of `turns` send threads down different branches first. */
static void survey(Tree *tree, Worker *worker, TreeNode *node, unsigned turns)
{
    if (!node->awaits_survey)
        return;
    node_open(tree, worker, NULL, node);
    unsigned count = (unsigned)node->child_count;
    for (unsigned i = 0; i < count; i++)
        survey(tree, worker, &node->children[(i + turns) % count], count > 1 ? (turns >> 1 | turns << 31) : turns);
    node_lock(worker, node);
    if (node->awaits_survey)
        tighten(node);
    node_unlock(node);
}

TreeNode *tree_survey(Tree *tree, Worker *worker, unsigned thread)
{
    survey(tree, worker, &tree->root, thread * 0x9e3779b9U);
    return &tree->root;
}
