/* The nodes that a bucket has yet to visit, nearest first. */
#pragma once

#include "reyes/tree.h"

typedef struct Visit {
    uint64_t key;
    TreeNode *node;
} Visit;

/*
 * Any two grids are sampled in the same order in every bucket, which makes exact ties in depth come out the same
 * way. No child is nearer than its parent, and at one depth all nodes are opened before any leaf is sampled.
 */
static inline Visit visit_to(TreeNode *node, float z)
{
    union {
        float depth;
        int32_t bits;
    } pun = {z};
    uint32_t ordered = (uint32_t)pun.bits ^ ((uint32_t)(pun.bits >> 31) | 1U << 31);
    return (Visit){(uint64_t)ordered << 32 | (node_is_leaf(node) ? node->tie_break | 1 : 0), node};
}

static inline bool visit_is_to_leaf(Visit visit)
{
    return visit.key & 1;
}

typedef struct Queue {
    Visit *heap;
    int count, capacity;
} Queue;

void queue_push(Queue *queue, Visit visit);
Visit queue_pop(Queue *queue);
