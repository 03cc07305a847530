#include "reyes/grid.h"

#include <string.h>

void grid_drop(Grid *grid)
{
    Unshaded *unshaded = g_steal_pointer(&grid->unshaded);
    if (!unshaded)
        return;
    if (unshaded->tally)
        *unshaded->tally -= unshaded->size;
    g_free(unshaded->allocation);
}

static void stack_lattices(Grid *grid, Arena *arena)
{
    grid->stacks = grid->lattices;
    grid->stack_count = 1;
    if (grid->lattice_count == 1)
        return;
    grid->stacks = arena_copy(arena, grid->lattices, sizeof(Lattice) * (size_t)grid->lattice_count);
    for (const Lattice *lattice = grid->lattices + 1; lattice < grid->lattices + grid->lattice_count; lattice++) {
        Lattice *stack = &grid->stacks[grid->stack_count - 1];
        if (lattice->columns != stack->columns) {
            grid->stacks[grid->stack_count++] = *lattice;
            continue;
        }
        stack->rows += lattice->rows;
        if (!grid->joints)
            grid->joints = ARENA_NEW(arena, float, grid->stride);
        for (int i = lattice->first - lattice->columns; i < lattice->first; i++)
            grid->joints[i] = 1;
    }
}

Grid *grid_keep(const Grid *grid, Arena *arena, atomic_long *waiting_bytes)
{
    Grid *kept = arena_copy(arena, grid, sizeof *grid);
    kept->lattices = arena_copy(arena, grid->lattices, sizeof(Lattice) * (size_t)grid->lattice_count);
    size_t size = sizeof(float[3]) * (size_t)grid->surface->primitive->pose_count * (size_t)grid->stride;
    kept->positions = memcpy(arena_alloc_vectors(arena, size), grid->positions, size);

    stack_lattices(kept, arena);

    Unshaded *unshaded = kept->unshaded;
    unshaded->shading.lattices = unshaded->points.lattices = kept->lattices;
    unshaded->tally = waiting_bytes;
    *waiting_bytes += unshaded->size;
    arena_defer(arena, (GDestroyNotify)grid_drop, kept);
    return kept;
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
