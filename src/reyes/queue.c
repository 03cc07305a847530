#include "reyes/queue.h"

/*
 * Any two grids are sampled in the same order in every bucket, which makes exact ties in depth come out the same
 * way. No child is nearer than its parent, and at one depth all nodes are opened before any grid is sampled.
 */
static bool comes_first(const Visit *a, const Visit *b)
{
    if (a->z != b->z)
        return a->z < b->z;
    if (!a->to_grid || !b->to_grid)
        return !a->to_grid && b->to_grid;
    if (a->node->surface != b->node->surface)
        return a->node->surface->rank < b->node->surface->rank;
    const Patch *p = &a->node->plans->patch, *q = &b->node->plans->patch;
    if (p->face != q->face)
        return p->face < q->face;
    return p->min[1] != q->min[1] ? p->min[1] < q->min[1] : p->min[0] < q->min[0];
}

void queue_push(Queue *queue, Visit visit)
{
    if (queue->count == queue->capacity) {
        queue->capacity = MAX(256, 2 * queue->capacity);
        queue->heap = g_renew(Visit, queue->heap, queue->capacity);
    }
    int at = queue->count++;
    for (; at > 0 && comes_first(&visit, &queue->heap[(at - 1) / 2]); at = (at - 1) / 2)
        queue->heap[at] = queue->heap[(at - 1) / 2];
    queue->heap[at] = visit;
}

Visit queue_pop(Queue *queue)
{
    Visit *heap = queue->heap, first = heap[0], moved = heap[--queue->count];
    int at = 0;
    for (int child = 1; child < queue->count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->count && comes_first(&heap[child + 1], &heap[child]);
        if (!comes_first(&heap[child], &moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return first;
}
