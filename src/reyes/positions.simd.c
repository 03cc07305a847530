/* Where points are, once displaced, at each pose. */
#include "reyes/patch.h"
#include "reyes/planes.h"
#include "reyes/points.h"

#include <string.h>

/* In pixels. Shorter steps drown in rounding, and with longer ones two faces disagree on the slope at their edge. */
#define STENCIL_STEP 0.5f

static void displace(Worker *worker, const Surface *surface, int pose, const PointSet *points, float *P,
                     float *undisplaced)
{
    const Material *material = surface->primitive->poses[pose].material;
    const MaterialTraits *traits = material_traits(material);
    GridVariableSet uses = traits->moves_points ? traits->position_uses : 0;
    ShadingGrid grid = shading_grid_for(worker, surface, pose, points);
    grid.variables[GRID_P] = P;
    for (GridVariable variable = GRID_N; variable <= GRID_DPDV; variable++)
        if (uses & GRID_BIT(variable))
            grid.variables[variable] = worker_planes(worker, 3, points->stride);
    SIMD_PICK(points_evaluate)(worker, surface, pose, points, &grid);
    if (undisplaced)
        memcpy(undisplaced, P, sizeof(float[3]) * (size_t)points->stride);
    if (!traits->moves_points)
        return;

    SIMD_PICK(points_attach)(worker, surface, pose, points, uses, &grid);
    grid.carried = worker_planes(worker, traits->carried_planes, points->stride);
    ReyesStage outer = worker_enter(worker, STAGE_DISPLACE);
    shading_position(worker->shading, material, &grid);
    worker_enter(worker, outer);
}

void SIMD_NAME(points_locate)(Worker *worker, const Surface *surface, const PointSet *points, float *positions)
{
    displace(worker, surface, 0, points, positions, NULL);
}

void SIMD_NAME(points_follow)(Worker *worker, const Surface *surface, const PointSet *points, float *positions)
{
    const Pose *poses = surface->primitive->poses;
    for (int i = 1; i < surface->primitive->pose_count; i++) {
        float *P = plane_at(positions, 3 * i, points->stride);
        bool rigid = pose_is_rigid(surface, i);
        if (pose_is_evaluated_in_place(surface, i)) {
            points_evaluate_in_place(&poses[i], points, (SurfacePlanes){.P = P});
            continue;
        }
        if (!rigid)
            displace(worker, surface, i, points, P, NULL);
        planes_transform(P, rigid ? positions : P, points->count, points->stride, surface_carry(surface, i));
    }
}

static bool is_on_face_edge(const PointSet *points, int i)
{
    return points->u[i] == 0 || points->u[i] == 1 || points->v[i] == 0 || points->v[i] == 1;
}

typedef struct StencilAxis {
    float span, footprint, step; /* in the face's own units */
    float scale;                 /* from those to the ones that shaders see */
} StencilAxis;

/* Sets one axis of a point's stencil, and returns its step in the units that shaders see. */
static float set_stencil_axis(PointSet *stencils, const Lattice *stencil, int axis, float at, StencilAxis own)
{
    float step = float_clamp(floorf(own.step * UV_ONE), 8, 0.125f * UV_ONE) / UV_ONE, scale = own.scale;
    if (at + 2 * step > 1)
        step = -step;
    /* Faces agree on nothing across their common edge, so there a texture is filtered along the edge alone. */
    float footprint = at == 0 || at == 1 ? 0 : own.footprint;
    for (int row = 0, i = stencil->first; row < stencil->rows; row++)
        for (int column = 0; column < stencil->columns; column++, i++) {
            (axis ? stencils->v : stencils->u)[i] = at + step * (float)(axis ? row : column);
            plane_at(stencils->spans, axis, stencils->stride)[i] = own.span * fabsf(scale);
            plane_at(stencils->spans, 2 + axis, stencils->stride)[i] = footprint * fabsf(scale);
        }
    return step * scale;
}

/* Gives each point a small lattice of its own to take derivatives on, with the point at its first corner. */
static PointSet make_stencils(Worker *worker, const Surface *surface, const PointSet *points)
{
    IdealSpans spans = SIMD_PICK(points_ideal_spans)(worker, surface, points);
    Lattice *lattices = ARENA_NEW_RAW(worker->scratch, Lattice, points->count + 1);
    lattices[0].first = 0;
    for (int i = 0; i < points->count; i++) {
        /*
         * Two faces take their differences from opposite sides of an edge. First-order ones would give them different
         * normals there, and tear a shader that displaces along a normal it has calculated.
         */
        int side = lattices[i].columns = lattices[i].rows = is_on_face_edge(points, i) ? 3 : 2;
        lattices[i + 1].first = lattices[i].first + side * side;
    }
    PointSet stencils = point_set_new(worker, lattices[points->count].first, points->run_count);
    stencils.lattices = lattices;
    stencils.lattice_count = points->count;
    stencils.spans = worker_planes(worker, 4, stencils.stride);
    for (int r = 0; r < points->run_count; r++) {
        const PointRun *run = &points->runs[r];
        int first = lattices[run->first].first;
        stencils.runs[r] = (PointRun){run->face, first, lattices[run->first + run->count].first - first};
        UvRect range = face_parameter_range(surface->primitive->poses[0].shape, run->face);
        const float scales[2] = {range.u_max - range.u_min, range.v_max - range.v_min};
        for (int i = run->first; i < run->first + run->count; i++)
            for (int axis = 0; axis < 2; axis++) {
                float side_on = plane_at(spans.side_on, axis, points->stride)[i],
                      seen = plane_at(spans.seen, axis, points->stride)[i];
                StencilAxis own = {seen, seen, side_on * STENCIL_STEP / surface->side, scales[axis]};
                if (is_on_face_edge(points, i)) {
                    own.span = float_min(side_on * spans.unskew[i], 1);
                    own.footprint = side_on;
                }
                *(axis ? &lattices[i].v_step : &lattices[i].u_step) =
                    set_stencil_axis(&stencils, &lattices[i], axis, (axis ? points->v : points->u)[i], own);
            }
    }
    return stencils;
}

void SIMD_NAME(points_locate_loose)(Worker *worker, const Surface *surface, const PointSet *points, float *positions,
                                    float *undisplaced)
{
    if (!surface->moves_by_slopes) {
        displace(worker, surface, 0, points, positions, undisplaced);
        SIMD_PICK(points_follow)(worker, surface, points, positions);
        return;
    }
    if (undisplaced)
        points_evaluate_in_place(&surface->primitive->poses[0], points, (SurfacePlanes){.P = undisplaced});
    PointSet stencils = make_stencils(worker, surface, points);
    int planes = 3 * surface->primitive->pose_count;
    float *all = worker_planes(worker, planes, stencils.stride);
    displace(worker, surface, 0, &stencils, all, NULL);
    SIMD_PICK(points_follow)(worker, surface, &stencils, all);
    for (int plane = 0; plane < planes; plane++)
        for (long i = 0; i < points->count; i++)
            plane_at(positions, plane, points->stride)[i] =
                plane_at(all, plane, stencils.stride)[stencils.lattices[i].first];
}

void SIMD_NAME(poses_velocity)(const View *view, const Surface *surface, const float *positions, int stride,
                               float *velocity)
{
    int last = surface->primitive->pose_count - 1;
    const float *close = const_plane_at(positions, 3 * last, stride);
    float per_time = 1 / (view->camera->shutter_close - view->camera->shutter_open);
    for (int i = 0; i < 3 * stride && last; i += LANES)
        v_store(velocity + i, (v_load(close + i) - v_load(positions + i)) * per_time);
}
