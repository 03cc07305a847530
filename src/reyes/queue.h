/* The nodes that a bucket has yet to visit, nearest first. */
#pragma once

#include "reyes/tree.h"

typedef struct Visit {
    float z;
    bool to_grid; /* to the grid that the node has become, and not to the node */
    Node *node;
} Visit;

typedef struct Queue {
    Visit *heap;
    int count, capacity;
} Queue;

void queue_push(Queue *queue, Visit visit);
Visit queue_pop(Queue *queue);
