#include "reyes/hider.h"

#include "reyes/filter.h"
#include "reyes/imager.h"
#include "reyes/planes.h"
#include "reyes/queue.h"

typedef struct Hider {
    Render *render;
    Worker *worker;
    TreeNode *root;
    Queue queue;
    Queue busy; /* nodes that were put off, because another thread was opening them */
    Samples *samples;
    Filter filter;
    float **planes;
    int plane_count, row_stride, plane_size;
} Hider;

/* Queues the children that reach the bucket, and passes up what has been learnt of their bounds. */
static void visit_children(Hider *hider, const Bucket *bucket, TreeNode *node)
{
    ScreenBound bound = node_bound(node), all = bound_empty();
    for (TreeNode *child = node->children; child < node->children + node->child_count; child++) {
        ScreenBound part = node_bound(child);
        all = bound_union(all, part);
        if (!bounds_overlap(&part, &bucket->strata))
            continue;
        queue_push(&hider->queue, visit_to(child, part.z));
        if (child->state == NODE_SHADED || (child->state == NODE_OPEN && child->child_count))
            __builtin_prefetch(child->children); /* or the grid, which shares the field */
    }
    if (all.z > bound.z || !bound_contains(&all, &bound))
        node_shrink(node, all);
}

static void sample_grid(Hider *hider, const Grid *grid)
{
    if (grid->surface->blurred)
        SIMD_NAME(sample_blurred_grid)(hider->worker, hider->samples, grid);
    else
        SIMD_NAME(sample_sharp_grid)(hider->worker, hider->samples, grid);
}

static bool is_hidden(const Hider *hider, const TreeNode *node, const ScreenBound *bound)
{
    /* Every hit of a solid counts, seen or not. */
    if (hider->render->has_solids && (!node->surface || node->surface->primitive->attributes->solid))
        return false;
    return SIMD_NAME(samples_hide)(hider->samples, bound);
}

static void open_node(Hider *hider, const Bucket *bucket, TreeNode *node)
{
    node_open(hider->render->tree, hider->worker, bucket, node);
    if (node_is_leaf(node))
        queue_push(&hider->queue, visit_to(node, node_bound(node).z));
    else
        visit_children(hider, bucket, node);
}

/* Rather than wait for another thread, this one opens other nodes. Only a grid cannot be taken out of turn. */
static bool next_visit(Hider *hider, const Bucket *bucket, Visit *visit)
{
    while (hider->busy.count && (!hider->queue.count || visit_is_to_leaf(hider->queue.heap[0])))
        open_node(hider, bucket, queue_pop(&hider->busy).node);
    if (!hider->queue.count || render_should_stop(hider->render))
        return false;
    *visit = queue_pop(&hider->queue);
    return true;
}

/* Front to back, so that what is hidden is neither split, nor diced, nor shaded. Returns false if nothing is seen. */
static bool sample_bucket(Hider *hider, const Bucket *bucket)
{
    bool sampled = false;
    hider->queue.count = hider->busy.count = 0;
    queue_push(&hider->queue, visit_to(hider->root, -INFINITY));
    for (Visit visit; next_visit(hider, bucket, &visit);) {
        TreeNode *node = visit.node;
        ScreenBound bound = node_bound(node);
        if (!bounds_overlap(&bound, &bucket->strata) || (sampled && is_hidden(hider, node, &bound)))
            continue;
        if (node_is_busy(node)) {
            queue_push(&hider->busy, visit);
        } else if (!visit_is_to_leaf(visit) || visit.key != visit_to(node, bound.z).key) {
            open_node(hider, bucket, node); /* or queue it afresh, if another thread has diced it meanwhile */
        } else {
            if (!sampled)
                SIMD_NAME(samples_clear)(hider->samples, bucket);
            sampled = true;
            sample_grid(hider, node_shade(hider->render->tree, hider->worker, bucket, node));
        }
    }
    return sampled;
}

static void render_bucket(Hider *hider, const Bucket *bucket)
{
    Render *render = hider->render;
    const Frame *frame = render->view.frame;
    worker_enter(hider->worker, STAGE_SAMPLE);
    bool sampled = sample_bucket(hider, bucket);
    if (render_should_stop(render))
        return;

    worker_enter(hider->worker, STAGE_FILTER);
    if (sampled) {
        SIMD_NAME(samples_resolve)(hider->samples);
        SIMD_NAME(filter_bucket)(&hider->filter, hider->samples, bucket->pixels, hider->planes, hider->row_stride);
    }
    for (int i = 0; i < hider->plane_count && !sampled; i++)
        if (hider->planes[i])
            plane_fill(hider->planes[i], hider->plane_size, i == CHANNEL_DEPTH ? INFINITY : 0);
    if (frame->imager && frame->wants_color)
        SIMD_NAME(run_imager)(hider->worker, bucket->pixels, hider->planes, hider->row_stride, hider->plane_size);

    worker_enter(hider->worker, STAGE_OUTPUT);
    PixelTile tile = {bucket->pixels, (const float *const *)hider->planes, hider->row_stride};
    render->options->deliver(&tile, render->options->data);
    render->delivered++;
}

static void make_planes(Hider *hider, Arena *arena)
{
    const View *view = &hider->render->view;
    int size = buckets_size(hider->render->buckets);
    hider->row_stride = padded_count(size);
    hider->plane_size = plane_stride(size * hider->row_stride);
    hider->plane_count = CHANNEL_FIRST_EXTRA + view->value_count - (view->frame->wants_color ? 3 : 0);
    hider->planes = ARENA_NEW(arena, float *, hider->plane_count);
    float *memory = arena_alloc_vectors(arena, sizeof(float) * (size_t)(hider->plane_count * hider->plane_size));
    plane_fill(memory, hider->plane_count * hider->plane_size, 0);
    for (int i = 0; i < hider->plane_count; i++)
        if (i > CHANNEL_DEPTH || (i == CHANNEL_DEPTH ? view->frame->wants_depth : view->frame->wants_color))
            hider->planes[i] = plane_at(memory, i, hider->plane_size);
}

void SIMD_NAME(render_buckets)(Render *render, Worker *worker, TreeNode *root)
{
    g_autoptr(Arena) arena = arena_new();
    Hider hider = {
        .render = render,
        .worker = worker,
        .root = root,
        .samples = SIMD_NAME(samples_new)(&render->view, &render->pattern, buckets_size(render->buckets)),
        .filter = SIMD_NAME(filter_make)(arena, &render->view),
    };
    hider.samples->has_solids = render->has_solids;
    make_planes(&hider, arena);
    for (int number, end; !render_should_stop(render) && buckets_take(render->buckets, &number, &end);)
        for (; number < end; number++) {
            Bucket bucket = buckets_get(render->buckets, number);
            render_bucket(&hider, &bucket);
            worker_enter(worker, STAGE_DICE);
            buckets_finish(render->buckets, &bucket);
        }
    SIMD_NAME(samples_free)(hider.samples);
    g_free(hider.queue.heap);
    g_free(hider.busy.heap);
}
