/* How each kind of node grows its children. Private to the tree. */
#pragma once

#include "reyes/tree.h"

/* A primitive, or a few small faces in a row, while it is in a group. */
struct Item {
    ScreenBound bound;
    float centre[3]; /* in strata and depth, before displacement */
    float points;    /* a guess at how many it will be diced into */
    int index, count;
};

struct Tree {
    const View *view;
    Buckets *buckets;
    ScreenBound extent;
    Surface *surfaces;
    Item *items;
    TreeNode root;

    /* Of grids that are displaced, and wait to be seen. */
    atomic_long waiting_bytes;
    long most_waiting_bytes;
};

/* One opening of a node. `bucket` is NULL during the survey, when nothing can be freed early. */
typedef struct Growth {
    Tree *tree;
    Worker *worker;
    const Bucket *bucket;
    TreeNode *node;
} Growth;

Item item_make(const View *view, const Surface *surface, Box box, int index);
void node_grow(const Growth *growth);

/* For a grid that will not be diced again. */
void node_drop_plans(TreeNode *node);

/* Gives the node a patch to dice more finely, in place of a grid. */
void node_grow_patch(const Growth *growth, const Patch *patch);
