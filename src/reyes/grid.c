#include "reyes/grid.h"

void grid_free(Grid *grid)
{
    g_aligned_free(grid->unshaded);
    g_aligned_free(grid->channels);
    g_aligned_free(grid);
}

Lattice plan_lattice(const Shape *shape, const DicePlan *plan, int first)
{
    const Patch *patch = &plan->patch;
    UvRect range = face_parameter_range(shape, patch->face);
    return (Lattice){
        .first = first,
        .columns = plan->rates[0] + 1,
        .rows = plan->rates[1] + 1,
        .u_step = uv_to_float(patch->max[0] - patch->min[0]) * (range.u_max - range.u_min) / (float)plan->rates[0],
        .v_step = uv_to_float(patch->max[1] - patch->min[1]) * (range.v_max - range.v_min) / (float)plan->rates[1],
    };
}
