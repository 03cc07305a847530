#include "shading/slopes.h"

#include "base/simd.h"

/* Along u. Those along v are the same, shifted. */
enum { HAS_NEXT = 1, HAS_SECOND_NEXT = 2, HAS_PREVIOUS = 4, HAS_SECOND_PREVIOUS = 8, V_SHIFT = 4 };

SIMD_INLINE vint bit_where(vmask condition, int bit)
{
    return v_select_int(condition, v_splat_int(bit), v_splat_int(0));
}

SIMD_INLINE vint neighbours_at(vfloat place, int count)
{
    return bit_where(v_less(place, v_splat((float)count - 1)), HAS_NEXT) |
           bit_where(v_less(place, v_splat((float)count - 2)), HAS_SECOND_NEXT) |
           bit_where(v_less(v_splat(0), place), HAS_PREVIOUS) |
           bit_where(v_less(v_splat(1), place), HAS_SECOND_PREVIOUS);
}

/* Here and below, a lattice's last vector spills into the next lattice, which then overwrites that. */
static void prepare(const ShadingGrid *grid, const Stencil *stencil)
{
    for (const Lattice *lattice = grid->lattices; lattice < grid->lattices + grid->lattice_count; lattice++) {
        float columns = (float)lattice->columns, per_column = 1 / columns;
        vfloat per_u = v_splat(lattice->u_step != 0 ? 1 / lattice->u_step : 0);
        vfloat per_v = v_splat(lattice->v_step != 0 ? 1 / lattice->v_step : 0);
        for (int k = 0; k < lattice->columns * lattice->rows; k += LANES) {
            vfloat number = v_to_float(v_lane_index() + k);
            vfloat row = v_to_float(v_truncate((number + 0.5f) * per_column));
            vint bits = neighbours_at(number - row * columns, lattice->columns) | neighbours_at(row, lattice->rows)
                                                                                      << V_SHIFT;
            v_store(stencil->neighbours + lattice->first + k, (vfloat)bits);
            v_store(stencil->per_step[0] + lattice->first + k, per_u);
            v_store(stencil->per_step[1] + lattice->first + k, per_v);
        }
    }
}

SIMD_INLINE vint active_neighbours(const float *active, long step)
{
    return ((vint)v_load(active + step) & HAS_NEXT) | ((vint)v_load(active + 2 * step) & HAS_SECOND_NEXT) |
           ((vint)v_load(active - step) & HAS_PREVIOUS) | ((vint)v_load(active - 2 * step) & HAS_SECOND_PREVIOUS);
}

SIMD_INLINE vmask has(vint bits, int wanted)
{
    return v_equal_int(bits & wanted, v_splat_int(wanted));
}

/* The change in one step. */
SIMD_INLINE vfloat difference(const float *x, long step, vint bits)
{
    vfloat next = v_load(x + step), previous = v_load(x - step), central = 0.5f * (next - previous);
    vmask is_inside = has(bits, HAS_NEXT | HAS_PREVIOUS);
    if (v_all(is_inside))
        return central;

    vfloat here = v_load(x);
    vmask forward = has(bits, HAS_NEXT);
    vfloat near = v_select(forward, next - here, v_select(has(bits, HAS_PREVIOUS), here - previous, v_splat(0)));
    vfloat far = v_select(forward, v_load(x + 2 * step) - here, here - v_load(x - 2 * step));
    vmask has_two = has(bits, HAS_NEXT | HAS_SECOND_NEXT) | has(bits, HAS_PREVIOUS | HAS_SECOND_PREVIOUS);
    return v_select(is_inside, central, v_select(has_two, (near + near) - 0.5f * far, near));
}

static void derive(const ShadingGrid *grid, const Stencil *stencil, int along_v, const float *plane,
                   const float *active, float *result)
{
    const float *neighbours = stencil->neighbours, *per_step = stencil->per_step[along_v];
    const Lattice *lattice = grid->lattices, *last = lattice + grid->lattice_count - 1;
    for (; lattice <= last; lattice++) {
        /* Lattices whose neighbours lie equally far apart go as one run. */
        long i = lattice->first, step = along_v ? lattice->columns : 1;
        if (!along_v)
            lattice = last;
        while (lattice < last && lattice[1].columns == step)
            lattice++;

        for (long end = lattice->first + lattice->columns * lattice->rows; i < end; i += LANES) {
            vint bits = (vint)v_load(neighbours + i) >> (along_v * V_SHIFT);
            if (active)
                bits &= active_neighbours(active + i, step);
            v_store(result + i, difference(plane + i, step, bits) * v_load(per_step + i));
        }
    }
}

static void turn_normals(const ShadingGrid *grid, const float *along_u, const float *along_v)
{
    float *normals = grid->variables[GRID_NG];
    for (int i = 0; i < grid->count; i += LANES) {
        vvec3 du = v3_load(along_u + i, grid->stride), dv = v3_load(along_v + i, grid->stride);
        vvec3 turned = v3_scale(v3_cross(du, dv), v_splat(grid->flip_normals ? -1 : 1));
        vvec3 old = v3_load(normals + i, grid->stride);
        vfloat size = v3_dot(du, du) + v3_dot(dv, dv);
        vmask sound = v_less(1e-9f * size * size, v3_dot(turned, turned));
        v3_store(normals + i, grid->stride,
                 (vvec3){v_select(sound, turned.x, old.x), v_select(sound, turned.y, old.y),
                         v_select(sound, turned.z, old.z)});
    }
}

const SlopeKernels SIMD_NAME(slope_kernels) = {prepare, derive, turn_normals};
