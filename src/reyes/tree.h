/*
 * The scene as a tree that grows on demand: groups of primitives, groups of faces, patches, and at last grids. All
 * threads share it, so each node is split, diced and shaded once. Its shape depends on the frame alone, not on which
 * bucket came first, and a branch is freed when the last bucket that overlaps it is done.
 */
#pragma once

#include "reyes/buckets.h"
#include "reyes/grid.h"

typedef struct Tree Tree;
typedef struct Item Item;

typedef enum __attribute__((packed)) TreeNodeKind {
    NODE_PRIMITIVES,
    NODE_SURFACE,
    NODE_FACES,
    NODE_FACE,
    NODE_PATCH,
    NODE_GRID
} TreeNodeKind;

/* A surveyed node is a grid whose true bound is known, but whose points were not kept. */
typedef enum __attribute__((packed)) TreeNodeState { NODE_CLOSED, NODE_SURVEYED, NODE_OPEN, NODE_SHADED } TreeNodeState;

/* One cache line: buckets spend much of their time reading these. */
typedef struct TreeNode {
    ScreenBound bound; /* within its parent's; it shrinks as the branch is opened */
    TreeNodeKind kind;
    _Atomic TreeNodeState state;
    atomic_bool awaits_survey;
    int lock;
    uint32_t tie_break; /* orders grids at one depth */
    union {
        int item_count, plan_count, face;
    };
    int child_count;
    const Surface *surface;
    union {
        Item *items;
        const Patch *patch;
        const DicePlan *plans;
    };

    /* Once it is open. A grid node has children instead if it was too coarse. */
    union {
        struct TreeNode *children;
        Grid *grid;
    };
} TreeNode;

/*
 * Threads shrink bounds while others read them. No lock is needed, since any mix of old and new numbers still holds
 * all that is in the node.
 */
static inline ScreenBound node_bound(const TreeNode *node)
{
    ScreenBound bound;
    for (int axis = 0; axis < 2; axis++) {
        bound.min[axis] = __atomic_load_n(&node->bound.min[axis], __ATOMIC_RELAXED);
        bound.max[axis] = __atomic_load_n(&node->bound.max[axis], __ATOMIC_RELAXED);
    }
    __atomic_load(&node->bound.z, &bound.z, __ATOMIC_RELAXED);
    return bound;
}

static inline void node_shrink(TreeNode *node, ScreenBound bound)
{
    for (int axis = 0; axis < 2; axis++) {
        __atomic_store_n(&node->bound.min[axis], bound.min[axis], __ATOMIC_RELAXED);
        __atomic_store_n(&node->bound.max[axis], bound.max[axis], __ATOMIC_RELAXED);
    }
    __atomic_store(&node->bound.z, &bound.z, __ATOMIC_RELAXED);
}

static inline bool node_is_leaf(const TreeNode *node)
{
    return node->kind == NODE_GRID && node->state != NODE_CLOSED && !node->child_count;
}

Tree *tree_new(Worker *worker, Buckets *buckets);
void tree_free(Tree *tree);

/*
 * Finds where geometry with an unknown reach really lies, by displacing all of it. Every thread calls this once,
 * before its first bucket, and they share the work. Returns the root.
 */
TreeNode *tree_survey(Tree *tree, Worker *worker, unsigned thread);

/* Gives a closed node its children or, if it is a leaf, its true bound. `bucket` is the one at hand, or NULL. */
void node_open(Tree *tree, Worker *worker, const Bucket *bucket, TreeNode *node);

/* Another thread is opening it. */
static inline bool node_is_busy(TreeNode *node)
{
    return node->state == NODE_CLOSED && g_atomic_int_get(&node->lock);
}

/* For a leaf that overlaps the bucket. */
const Grid *node_shade(Tree *tree, Worker *worker, const Bucket *bucket, TreeNode *node);

/*
 * For a renderer that dices grid nodes itself. A grid whose micropolygons have a larger mean area than
 * node_coarsest_area goes to node_refine, which either opens the node or settles for the grid as it is.
 */
float node_coarsest_area(const TreeNode *node);
void node_refine(Tree *tree, Worker *worker, TreeNode *node, GridShape shape);
