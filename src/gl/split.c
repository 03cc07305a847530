/* Opens the tree down to its grids, on all threads: a few levels at a time, so that the work stays evenly shared. */
#include "gl/drawing.h"

enum { MOST_LEVELS_A_ROUND = 4 };

typedef struct SplitRound {
    Drawing *drawing;
    GPtrArray *nodes;
    int levels;
} SplitRound;

static void visit(Drawing *drawing, Packer *packer, TreeNode *node, int levels)
{
    if (!bounds_overlap(&node->bound, &drawing->strata) || drawing_should_stop(drawing))
        return;
    if (node->kind == NODE_GRID && node->state != NODE_OPEN) {
        g_array_append_val(packer->grids, ((FoundGrid){node, node->bound.z}));
    } else if (levels == 0) {
        g_ptr_array_add(packer->unopened, node);
    } else {
        node_open(drawing->tree, &packer->worker, NULL, node);
        for (int k = 0; k < node->child_count; k++)
            visit(drawing, packer, &node->children[k], levels - 1);
    }
}

static void visit_branch(int index, int member, void *data)
{
    const SplitRound *round = data;
    visit(round->drawing, &round->drawing->packers[member], round->nodes->pdata[index], round->levels);
}

static int nearest_first(const void *first, const void *second)
{
    const FoundGrid *a = first, *b = second;
    return (a->z > b->z) - (a->z < b->z);
}

GArray *find_grids(Drawing *drawing, GPtrArray *roots)
{
    gint64 began = g_get_monotonic_time();
    GArray *grids = g_array_new(false, false, sizeof(FoundGrid));
    while (roots->len) {
        int levels = MIN((int)g_bit_storage(roots->len / (guint)drawing->threads), MOST_LEVELS_A_ROUND);
        team_for(drawing->renderer->team, (int)roots->len, drawing->threads, visit_branch,
                 &(SplitRound){drawing, roots, levels});
        g_ptr_array_set_size(roots, 0);
        for (Packer *packer = drawing->packers; packer < drawing->packers + drawing->threads; packer++) {
            g_ptr_array_extend(roots, packer->unopened, NULL, NULL);
            g_ptr_array_set_size(packer->unopened, 0);
            g_array_append_vals(grids, packer->grids->data, packer->grids->len);
            g_array_set_size(packer->grids, 0);
        }
    }
    g_array_sort(grids, nearest_first);
    drawing_charge(drawing, STAGE_SPLIT, began);
    return grids;
}
