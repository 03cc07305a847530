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

typedef enum NodeKind { NODE_PRIMITIVES, NODE_SURFACE, NODE_FACES, NODE_PATCH, NODE_GRID } NodeKind;
typedef enum NodeState { NODE_CLOSED, NODE_SURVEYED, NODE_OPEN, NODE_SHADED } NodeState;

typedef struct Node {
    ScreenBound bound; /* within its parent's */
    NodeKind kind;
    _Atomic NodeState state;
    atomic_bool awaits_survey;
    int lock;
    const Surface *surface;
    union {
        struct {
            Item *items;
            int item_count;
        };
        Patch patch;
        struct {
            const DicePlan *plans;
            int plan_count;
        };
    };

    /* Once it is open, it has children or a grid. The grid is freed with the last bucket in `grid_bound`. */
    struct Node *children;
    int child_count;
    Grid *grid;
    ScreenBound grid_bound;
} Node;

Tree *tree_new(Worker *worker, Buckets *buckets);
void tree_free(Tree *tree);

/*
 * Finds where geometry with an unknown reach really lies, by displacing all of it. Every thread calls this once,
 * before its first bucket, and they share the work. Returns the root.
 */
Node *tree_survey(Tree *tree, Worker *worker, unsigned thread);

void node_open(Tree *tree, Worker *worker, const Bucket *bucket, Node *node);
const Grid *node_shade(Worker *worker, Node *node);

/*
 * For a renderer that dices grid nodes itself. A grid whose micropolygons have a larger mean area than
 * node_coarsest_area goes to node_refine, which either opens the node or settles for the grid as it is.
 */
float node_coarsest_area(const Node *node);
void node_refine(Tree *tree, Worker *worker, Node *node, GridShape shape);
