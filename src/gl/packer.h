/*
 * From a grid's plans to its packet. Shapes are evaluated here, by the CPU's own code: at the corners of each lattice
 * if the face is bilinear, and otherwise at every point. The vertices that stitch lattices together come from that code
 * too, so the two devices close surfaces alike. All else is left to the GPU.
 */
#pragma once

#include "gl/record.h"
#include "reyes/tree.h"

typedef struct FoundGrid {
    TreeNode *node;
    float z;
} FoundGrid;

/* A grid in a batch. */
typedef struct BatchEntry {
    Head head; /* first, so that it can be sent alone */
    TreeNode *node;
    int first_stage, stage_count;
} BatchEntry;

/* What one thread owns. */
typedef struct Packer {
    Worker worker;
    Catalogue *catalogue;
    Shading *shading;        /* for records, which ask questions that no point may get to */
    Diagnostics *unanswered; /* where those fail, unseen */
    Packet packet;

    /* What it has come upon, until that is merged with the other threads'. */
    GPtrArray *unopened;
    GArray *grids, *entries, *stages;
} __attribute__((aligned(VECTOR_ALIGNMENT))) Packer;

void packer_init(Packer *packer, const View *view, Catalogue *catalogue, Diagnostics *diagnostics);
void packer_clear(Packer *packer);

void packer_pack(Packer *packer, const TreeNode *node);

/* A vertex has these many vectors for the frame's extra channels. */
static inline int extra_vectors(const View *view)
{
    return (view->value_count - (view->frame->wants_color ? 3 : 0) + 3) / 4;
}
