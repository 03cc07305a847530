/* Opens the tree down to its grids, on all threads. */
#include "gl/drawing.h"

typedef struct Walk {
    Drawing *drawing;
    GAsyncQueue *nodes; /* the walk itself stands for the end */
    atomic_int unfinished;
} Walk;

static void share(Walk *walk, Node *node)
{
    walk->unfinished++;
    g_async_queue_push(walk->nodes, node);
}

static void visit(Walk *walk, Packer *packer, Node *node)
{
    Drawing *drawing = walk->drawing;
    if (!bounds_overlap(&node->bound, &drawing->strata) || drawing_should_stop(drawing))
        return;
    if (node->kind == NODE_GRID && node->state != NODE_OPEN) {
        g_ptr_array_add(packer->grids, node);
        return;
    }
    node_open(drawing->tree, &packer->worker, NULL, node);
    for (int k = node->child_count - 1; k >= 0; k--) {
        if (k > 0 && walk->unfinished < 2 * drawing->threads && node->children[k].kind != NODE_GRID)
            share(walk, &node->children[k]);
        else
            visit(walk, packer, &node->children[k]);
    }
}

static void take_nodes(G_GNUC_UNUSED int index, int member, void *data)
{
    Walk *walk = data;
    for (void *node = g_async_queue_pop(walk->nodes); node != walk; node = g_async_queue_pop(walk->nodes)) {
        visit(walk, &walk->drawing->packers[member], node);
        if (--walk->unfinished == 0)
            break;
    }
    g_async_queue_push(walk->nodes, walk);
}

static int nearest_first(const void *first, const void *second)
{
    const Node *a = *(Node *const *)first, *b = *(Node *const *)second;
    return (a->bound.z > b->bound.z) - (a->bound.z < b->bound.z);
}

GPtrArray *find_grids(Drawing *drawing, const GPtrArray *roots)
{
    g_autoptr(GAsyncQueue) nodes = g_async_queue_new();
    Walk walk = {.drawing = drawing, .nodes = nodes};
    for (guint k = 0; k < roots->len; k++)
        share(&walk, roots->pdata[k]);
    team_for(drawing->renderer->team, drawing->threads, drawing->threads, take_nodes, &walk);

    GPtrArray *grids = g_ptr_array_new();
    for (int k = 0; k < drawing->threads; k++) {
        g_ptr_array_extend(grids, drawing->packers[k].grids, NULL, NULL);
        g_ptr_array_set_size(drawing->packers[k].grids, 0);
    }
    g_ptr_array_sort(grids, nearest_first);
    return grids;
}
