/* One thread's share of a frame: buckets, from the tree to finished tiles. */
#pragma once

#include "reyes/pattern.h"
#include "reyes/tree.h"

/* What a frame's threads share. */
typedef struct Render {
    View view;
    const ReyesOptions *options;
    Diagnostics *diagnostics;
    Pattern pattern;
    Buckets *buckets;
    Tree *tree;
    bool has_solids;
    atomic_int delivered;
} Render;

static inline bool render_should_stop(const Render *render)
{
    const ReyesOptions *options = render->options;
    return (options->cancel && *options->cancel) ||
           (!options->keep_going && diagnostics_error_count(render->diagnostics));
}

SIMD_FUNCTION(void, render_buckets, Render *render, Worker *worker, TreeNode *root);
