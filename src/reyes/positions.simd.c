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

static void evaluate_in_place(const Pose *pose, const PointSet *points, SurfacePlanes planes)
{
    for (int i = 0; i < points->run_count; i++) {
        FacePoints on_face = point_run_on_face(points, &points->runs[i]);
        int first = points->runs[i].first;
        pose->shape->methods->evaluate(pose->shape, pose->placement, &on_face,
                                       &(SurfacePlanes){.P = planes.P + first,
                                                        .dPdu = planes.dPdu ? planes.dPdu + first : NULL,
                                                        .dPdv = planes.dPdv ? planes.dPdv + first : NULL});
    }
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
            evaluate_in_place(&poses[i], points, (SurfacePlanes){.P = P});
            continue;
        }
        if (!rigid)
            displace(worker, surface, i, points, P, NULL);
        planes_transform(P, rigid ? positions : P, points->count, points->stride, surface_carry(surface, i));
    }
}

/*
 * What du and dv would be on an ideal grid through each point, in the face's own units. The first two planes span
 * an ideal micropolygon's area, and the last two its side.
 */
static float *ideal_spans(Worker *worker, const Surface *surface, const PointSet *points)
{
    const View *view = worker->view;
    int stride = points->stride;
    SurfacePlanes planes = {.P = worker_planes(worker, 3, stride),
                            .dPdu = worker_planes(worker, 3, stride),
                            .dPdv = worker_planes(worker, 3, stride)};
    evaluate_in_place(&surface->primitive->poses[0], points, planes);
    float *spans = worker_planes(worker, 4, stride);
    for (int i = 0; i < points->count; i += LANES) {
        vvec3 P = v3_load(planes.P + i, stride);
        vfloat side = v_splat(surface->side / view->focal);
        /* Pixels look smaller toward the corners of a wide view. */
        if (view->camera->perspective)
            side *= v3_length(P) * v_clamp(P.z * P.z / v3_dot(P, P), 1 / view->off_axis, 1);
        vvec3 tangents[2] = {v3_load(planes.dPdu + i, stride), v3_load(planes.dPdv + i, stride)};
        vfloat speeds[2] = {v3_length(tangents[0]), v3_length(tangents[1])};
        vfloat sine = v3_length(v3_cross(tangents[0], tangents[1])) / (speeds[0] * speeds[1]);
        vfloat unskew = 1 / v_sqrt(v_clamp(sine, 0.1f, 1));
        for (int axis = 0; axis < 2; axis++) {
            vfloat span = side / speeds[axis];
            v_store(plane_at(spans, axis, stride) + i, v_min(span * unskew, v_splat(1)));
            v_store(plane_at(spans, 2 + axis, stride) + i, v_min(span, v_splat(1)));
        }
    }
    return spans;
}

/*
 * Two faces take their differences from opposite sides of an edge. First-order ones would give them different
 * normals there, and tear a shader that displaces along a normal it has calculated.
 */
static int stencil_side(const PointSet *points, int i)
{
    return points->u[i] == 0 || points->u[i] == 1 || points->v[i] == 0 || points->v[i] == 1 ? 3 : 2;
}

/* Sets one axis of a point's stencil, and returns its step in the units that shaders see. */
static float set_stencil_axis(PointSet *stencils, const Lattice *stencil, int axis, float at, const float spans[3],
                              float scale)
{
    float step = float_clamp(floorf(spans[2] * UV_ONE), 8, 0.125f * UV_ONE) / UV_ONE;
    if (at + 2 * step > 1)
        step = -step;
    /* Faces agree on nothing across their common edge, so there a texture is filtered along the edge alone. */
    float footprint = at == 0 || at == 1 ? 0 : spans[1];
    for (int row = 0, i = stencil->first; row < stencil->rows; row++)
        for (int column = 0; column < stencil->columns; column++, i++) {
            (axis ? stencils->v : stencils->u)[i] = at + step * (float)(axis ? row : column);
            plane_at(stencils->spans, axis, stencils->stride)[i] = spans[0] * fabsf(scale);
            plane_at(stencils->spans, 2 + axis, stencils->stride)[i] = footprint * fabsf(scale);
        }
    return step * scale;
}

/* Gives each point a small lattice of its own to take derivatives on, with the point at its first corner. */
static PointSet make_stencils(Worker *worker, const Surface *surface, const PointSet *points)
{
    float *spans = ideal_spans(worker, surface, points);
    Lattice *lattices = ARENA_NEW_RAW(worker->scratch, Lattice, points->count + 1);
    lattices[0].first = 0;
    for (int i = 0; i < points->count; i++) {
        int side = lattices[i].columns = lattices[i].rows = stencil_side(points, i);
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
                float side = plane_at(spans, 2 + axis, points->stride)[i];
                const float own[3] = {plane_at(spans, axis, points->stride)[i], side,
                                      side * STENCIL_STEP / surface->side};
                *(axis ? &lattices[i].v_step : &lattices[i].u_step) = set_stencil_axis(
                    &stencils, &lattices[i], axis, (axis ? points->v : points->u)[i], own, scales[axis]);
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
        evaluate_in_place(&surface->primitive->poses[0], points, (SurfacePlanes){.P = undisplaced});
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
