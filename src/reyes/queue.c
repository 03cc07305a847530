#include "reyes/queue.h"

void queue_push(Queue *queue, Visit visit)
{
    if (queue->count == queue->capacity) {
        queue->capacity = MAX(256, 2 * queue->capacity);
        queue->heap = g_renew(Visit, queue->heap, queue->capacity);
    }
    int at = queue->count++;
    for (; at > 0 && visit.key < queue->heap[(at - 1) / 2].key; at = (at - 1) / 2)
        queue->heap[at] = queue->heap[(at - 1) / 2];
    queue->heap[at] = visit;
}

Visit queue_pop(Queue *queue)
{
    Visit *heap = queue->heap, first = heap[0], moved = heap[--queue->count];
    int at = 0;
    for (int child = 1; child < queue->count; at = child, child = 2 * at + 1) {
        child += heap[child + 1].key < heap[child].key; /* at worst it reads `moved`, just past the end */
        if (heap[child].key >= moved.key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return first;
}
