/* Plans to displaced positions. */
#include "reyes/quads.h"

#include <string.h>

/* Carves aligned pieces from one allocation: once with no memory to find its size, and once to place them. */
typedef struct Layout {
    char *memory;
    size_t size;
} Layout;

static void *place(Layout *layout, size_t size)
{
    void *piece = layout->memory ? layout->memory + layout->size : NULL;
    layout->size += (size + VECTOR_ALIGNMENT - 1) & -(size_t)VECTOR_ALIGNMENT;
    return piece;
}

static float *place_planes(Layout *layout, int planes, int stride)
{
    return place(layout, sizeof(float) * (size_t)planes * (size_t)stride);
}

static void lay_out_unshaded(Layout *layout, const Grid *grid, GridVariableSet uses, int border, Unshaded *unshaded)
{
    place(layout, sizeof(Unshaded));
    unshaded->points.runs = place(layout, sizeof(PointRun) * (size_t)grid->lattice_count);
    unshaded->points.u = place_planes(layout, 1, grid->stride);
    unshaded->points.v = place_planes(layout, 1, grid->stride);
    unshaded->snaps = place(layout, sizeof(Snap) * (size_t)border);
    for (GridVariable variable = GRID_P; variable <= GRID_DPDV; variable++)
        if (uses & GRID_BIT(variable))
            unshaded->shading.variables[variable] = place_planes(layout, 3, grid->stride);
    unshaded->shading.carried = place_planes(layout, grid->surface->traits->carried_planes, grid->stride);
}

static Unshaded *unshaded_new(Worker *worker, const Grid *grid, int border)
{
    const Surface *surface = grid->surface;
    Unshaded unshaded = {.points = {.count = grid->count,
                                    .stride = grid->stride,
                                    .run_count = grid->lattice_count,
                                    .lattices = grid->lattices,
                                    .lattice_count = grid->lattice_count}};
    unshaded.shading = shading_grid_for(worker, surface, 0, &unshaded.points);
    GridVariableSet uses = GRID_BIT(GRID_P) | surface->traits->displace_uses | surface->shading_uses;
    Layout layout = {0};
    lay_out_unshaded(&layout, grid, uses, border, &unshaded);

    /* An aligned allocation would take the allocator's slow path, and leave fragments behind. */
    unshaded.size = (long)layout.size;
    unshaded.allocation = g_malloc(layout.size + VECTOR_ALIGNMENT);
    layout =
        (Layout){.memory = (char *)unshaded.allocation + (-(uintptr_t)unshaded.allocation & (VECTOR_ALIGNMENT - 1))};
    lay_out_unshaded(&layout, grid, uses, border, &unshaded);
    return memcpy(layout.memory, &unshaded, sizeof unshaded);
}

static Grid *grid_new(Worker *worker, const Surface *surface, const DicePlan *plans, int plan_count)
{
    Grid *grid = ARENA_NEW_RAW(worker->scratch, Grid, 1);
    *grid = (Grid){.surface = surface, .lattice_count = plan_count};
    int border = 0;
    for (int i = 0; i < plan_count; i++) {
        grid->count += plan_point_count(&plans[i]);
        border += surface->stitched ? 2 * (plans[i].rates[0] + plans[i].rates[1] + 2) : 0;
    }
    grid->stride = plane_stride(grid->count);
    grid->lattices = ARENA_NEW_RAW(worker->scratch, Lattice, plan_count);
    grid->positions = worker_planes(worker, 3 * surface->primitive->pose_count, grid->stride);
    grid->unshaded = unshaded_new(worker, grid, border);
    return grid;
}

static void fill_lattice(const DicePlan *plan, const Lattice *lattice, float *u, float *v)
{
    const Patch *patch = &plan->patch;
    float row[lattice->columns + LANES];
    for (int i = 0; i < lattice->columns; i++)
        row[i] = uv_to_float(uv_between(patch->min[0], patch->max[0], i, 1.0 / plan->rates[0]));
    v_store(row + lattice->columns, v_splat(0));
    for (int j = 0; j < lattice->rows; j++, u += lattice->columns, v += lattice->columns) {
        vfloat height = v_splat(uv_to_float(uv_between(patch->min[1], patch->max[1], j, 1.0 / plan->rates[1])));
        for (int i = 0; i < lattice->columns; i += LANES) {
            v_store(u + i, v_load(row + i));
            v_store(v + i, height);
        }
    }
}

void SIMD_NAME(points_from_plans)(const Shape *shape, const DicePlan *plans, PointSet *points)
{
    for (int i = 0, first = 0; i < points->lattice_count; first += plan_point_count(&plans[i++])) {
        const Patch *patch = &plans[i].patch;
        points->runs[i] = (PointRun){patch->face, first, plan_point_count(&plans[i])};
        points->lattices[i] = plan_lattice(shape, &plans[i], first);
        fill_lattice(&plans[i], &points->lattices[i], points->u + first, points->v + first);
    }
    plane_fill(points->u + points->count, WIDEST_LANES, 0);
    plane_fill(points->v + points->count, WIDEST_LANES, 0);
}

static void displace(Worker *worker, Grid *grid)
{
    const Surface *surface = grid->surface;
    Unshaded *unshaded = grid->unshaded;
    SIMD_PICK(points_evaluate)(worker, surface, 0, &unshaded->points, &unshaded->shading);
    if (surface->traits->displaces) {
        ShadingGrid shading = unshaded->shading;
        SIMD_PICK(points_attach)(worker, surface, 0, &unshaded->points, surface->traits->displace_uses, &shading);
        worker_enter(worker, STAGE_DISPLACE);
        shading_displace(worker->shading, surface->primitive->poses[0].material, &shading);
        worker_enter(worker, STAGE_DICE);
    }
    if (surface->traits->surface_moves)
        SIMD_PICK(points_locate)(worker, surface, &unshaded->points, grid->positions);
    else
        memcpy(grid->positions, unshaded->shading.variables[GRID_P], sizeof(float[3]) * (size_t)grid->stride);
    SIMD_PICK(points_follow)(worker, surface, &unshaded->points, grid->positions);
}

/* A point behind the eye becomes NaN. Dicing keeps the micropolygons that share it out of view. */
SIMD_INLINE vvec3 to_raster(const Camera *camera, vvec3 P)
{
    vfloat factor = camera->perspective ? v_select(v_less(v_splat(0), P.z), 1 / P.z, v_splat(NAN)) : v_splat(1);
    vfloat x = P.x * factor * camera->raster_scale[0] + camera->raster_offset[0];
    vfloat y = P.y * factor * camera->raster_scale[1] + camera->raster_offset[1];
    return (vvec3){v_floor(x * SUBPIXELS + 0.5f) * (1 / SUBPIXELS), v_floor(y * SUBPIXELS + 0.5f) * (1 / SUBPIXELS),
                   P.z};
}

static ScreenBound project(const View *view, Grid *grid)
{
    float margin = surface_margin(grid->surface);
    if (grid->surface->blurred) {
        Box box = box_empty();
        for (int pose = 0; pose < grid->surface->primitive->pose_count; pose++)
            box = box_union(box,
                            planes_bound(plane_at(grid->positions, 3 * pose, grid->stride), grid->count, grid->stride));
        return view_bound_camera_box(view, box, margin);
    }
    for (int i = 0; i < grid->count; i += LANES)
        v3_store(grid->positions + i, grid->stride,
                 to_raster(view->camera, v3_load(grid->positions + i, grid->stride)));
    return view_bound_raster_box(view, planes_bound(grid->positions, grid->count, grid->stride), margin);
}

Grid *SIMD_NAME(grid_dice)(Worker *worker, const Surface *surface, const DicePlan *plans, int plan_count)
{
    ReyesStage outer = worker_enter(worker, STAGE_DICE);
    arena_reset(worker->scratch);
    Grid *grid = grid_new(worker, surface, plans, plan_count);
    SIMD_NAME(points_from_plans)(surface->primitive->poses[0].shape, plans, &grid->unshaded->points);
    displace(worker, grid);
    if (surface->stitched)
        grid_stitch(worker, grid, plans, grid->positions);
    grid->bound = project(worker->view, grid);
    worker_enter(worker, outer);
    return grid;
}

SIMD_INLINE void load_raster_corners(const View *view, const Grid *grid, const Lattice *lattice, int offset, Corners *x,
                                     Corners *y)
{
    *x = corners_load(grid->positions, lattice, offset);
    *y = corners_load(grid->positions + grid->stride, lattice, offset);
    if (!grid->surface->blurred)
        return;
    Corners z = corners_load(plane_at(grid->positions, 2, grid->stride), lattice, offset);
    for (int i = 0; i < 4; i++) {
        vvec3 raster = to_raster(view->camera, (vvec3){x->at[i], y->at[i], z.at[i]});
        x->at[i] = raster.x;
        y->at[i] = raster.y;
    }
}

GridShape SIMD_NAME(grid_measure)(const View *view, const Grid *grid)
{
    const vfloat zero = {0};
    vfloat count = zero, area = zero, lengths[2] = {zero, zero}, most_facing = zero;
    float facing = front_facing_sign(view, grid->surface);
    for (const Lattice *lattice = grid->lattices; lattice < grid->lattices + grid->lattice_count; lattice++)
        for (int offset = 0; offset < lattice_span(lattice); offset += LANES) {
            Corners x, y;
            load_raster_corners(view, grid, lattice, offset, &x, &y);
            vfloat first = triangle_area(x, y, 1, 3), second = triangle_area(x, y, 3, 2);
            vmask real = quads_at(lattice, offset) & corners_are_finite(x) & corners_are_finite(y);
            most_facing = v_max(v_select(real, v_max(first * facing, second * facing), zero), most_facing);

            real &= v_less(zero, corners_max(x)) & v_less(corners_min(x), v_splat((float)view->camera->width)) &
                    v_less(zero, corners_max(y)) & v_less(corners_min(y), v_splat((float)view->camera->height));
            count += v_select(real, v_splat(1), zero);
            area += v_select(real, 0.5f * v_abs(first + second), zero);
            for (int axis = 0; axis < 2; axis++) {
                vfloat dx = x.at[1 + axis] - x.at[0], dy = y.at[1 + axis] - y.at[0];
                lengths[axis] += v_select(real, v_sqrt(dx * dx + dy * dy), zero);
            }
        }
    return (GridShape){(int)v_sum(count),
                       v_sum(area),
                       {v_sum(lengths[0]), v_sum(lengths[1])},
                       grid->surface->blurred || v_largest(most_facing) > 0};
}
