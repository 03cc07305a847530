/* Fills a grid's variables from the shape, its primitive variables and its attributes. */
#include "reyes/planes.h"
#include "reyes/points.h"

#include <string.h>

static void interpolate(const Shape *shape, const NamedValue *variable, const PointSet *points, float *planes)
{
    for (int i = 0; i < points->run_count; i++) {
        FacePoints on_face = point_run_on_face(points, &points->runs[i]);
        shape->methods->interpolate(shape, variable, &on_face, planes + points->runs[i].first);
    }
}

/* The affine map that takes a value of this type from object space to camera space. */
static bool spatial_transform(ValueType type, const Placement *placement, Matrix *transform)
{
    if (type != VALUE_POINT && type != VALUE_VECTOR && type != VALUE_NORMAL)
        return false;
    *transform = placement->to_camera;
    for (int i = 0; i < 3 && type != VALUE_POINT; i++) {
        transform->m[3][i] = 0;
        for (int j = 0; j < 3 && type == VALUE_NORMAL; j++)
            transform->m[i][j] = placement->from_camera.m[j][i];
    }
    return true;
}

static void to_camera_space(ValueType type, int array_length, const Placement *placement, const PointSet *points,
                            float *planes)
{
    Matrix transform;
    if (!spatial_transform(type, placement, &transform))
        return;
    for (int i = 0; i < array_length; i++) {
        float *element = plane_at(planes, 3 * i, points->stride);
        planes_transform(element, element, points->count, points->stride, transform);
    }
}

/* Shapes differentiate by a face's own u and v, and shaders by the primitive's. */
static void rescale_tangents(const Shape *shape, const PointRun *run, int stride, const SurfacePlanes *planes)
{
    UvRect range = face_parameter_range(shape, run->face);
    for (int c = 0; c < 3; c++) {
        if (planes->dPdu)
            plane_map(plane_at(planes->dPdu, c, stride), plane_at(planes->dPdu, c, stride), run->count,
                      1 / (range.u_max - range.u_min), 0);
        if (planes->dPdv)
            plane_map(plane_at(planes->dPdv, c, stride), plane_at(planes->dPdv, c, stride), run->count,
                      1 / (range.v_max - range.v_min), 0);
    }
}

static float *offset_or_null(float *plane, int first)
{
    return plane ? plane + first : NULL;
}

void SIMD_NAME(points_evaluate)(Worker *worker, const Surface *surface, int pose, const PointSet *points,
                                ShadingGrid *grid)
{
    const Shape *shape = surface->primitive->poses[pose].shape;
    const Placement *placement = surface->primitive->poses[0].placement;
    float *N = grid->variables[GRID_N];
    const NamedValue *given = N ? shape_variable_named(shape, worker->view->names.N, 3) : NULL;
    if (N && !given)
        given = shape_variable_named(shape, worker->view->names.Np, 3);
    float *Ng = grid->variables[GRID_NG] || given ? grid->variables[GRID_NG] : N;

    for (int i = 0; i < points->run_count; i++) {
        const PointRun *run = &points->runs[i];
        FacePoints on_face = point_run_on_face(points, run);
        SurfacePlanes planes = {grid->variables[GRID_P] + run->first,
                                offset_or_null(grid->variables[GRID_DPDU], run->first),
                                offset_or_null(grid->variables[GRID_DPDV], run->first), offset_or_null(Ng, run->first)};
        shape->methods->evaluate(shape, placement, &on_face, &planes);
        if (shape->methods->parameter_range && (planes.dPdu || planes.dPdv))
            rescale_tangents(shape, run, points->stride, &planes);
    }

    if (Ng && grid->flip_normals)
        plane_map(Ng, Ng, 3 * points->stride, -1, 0);
    if (given) {
        interpolate(shape, given, points, N);
        to_camera_space(VALUE_NORMAL, 1, placement, points, N);
    } else if (N && N != Ng) {
        memcpy(N, Ng, sizeof(float[3]) * (size_t)points->stride);
    }
}

static void fill_color(const Shape *shape, const char *name, const float attribute[3], const PointSet *points,
                       float *planes)
{
    const NamedValue *given = shape_variable_named(shape, name, 3);
    if (given)
        interpolate(shape, given, points, planes);
    for (int c = 0; c < 3 && !given; c++)
        plane_fill(plane_at(planes, c, points->stride), points->count, attribute[c]);
}

static void fill_parameters(const Shape *shape, const PointSet *points, float *u, float *v)
{
    for (int i = 0; i < points->run_count; i++) {
        const PointRun *run = &points->runs[i];
        UvRect range = face_parameter_range(shape, run->face);
        plane_map(u + run->first, points->u + run->first, run->count, range.u_max - range.u_min, range.u_min);
        plane_map(v + run->first, points->v + run->first, run->count, range.v_max - range.v_min, range.v_min);
    }
}

/* `st` has three planes, as a position needs. */
static void fill_default_st(const Shape *shape, const Attributes *attributes, const PointSet *points, float *st)
{
    if (shape->st_from_position) {
        Placement in_place = {matrix_identity(), matrix_identity(), false};
        for (int i = 0; i < points->run_count; i++) {
            FacePoints on_face = point_run_on_face(points, &points->runs[i]);
            shape->methods->evaluate(shape, &in_place, &on_face, &(SurfacePlanes){.P = st + points->runs[i].first});
        }
        return;
    }
    fill_parameters(shape, points, st, st + points->stride);
    const float(*corners)[2] = attributes->texture_corners;
    for (int i = 0; i < points->count; i += LANES) {
        vfloat u = v_load(st + i), v = v_load(st + points->stride + i);
        for (int c = 0; c < 2; c++) {
            vfloat top = corners[0][c] + u * (corners[1][c] - corners[0][c]);
            vfloat bottom = corners[2][c] + u * (corners[3][c] - corners[2][c]);
            v_store(plane_at(st, c, points->stride) + i, top + v * (bottom - top));
        }
    }
}

static void attach_st(Worker *worker, const Shape *shape, const Attributes *attributes, const PointSet *points,
                      ShadingGrid *grid)
{
    const View *view = worker->view;
    float *st = worker_planes(worker, 3, points->stride);
    const NamedValue *both = shape_variable_named(shape, view->names.st, 2);
    const NamedValue *s = shape_variable_named(shape, view->names.s, 1),
                     *t = shape_variable_named(shape, view->names.t, 1);
    if (both)
        interpolate(shape, both, points, st);
    else if (!s || !t)
        fill_default_st(shape, attributes, points, st);
    if (s)
        interpolate(shape, s, points, st);
    if (t)
        interpolate(shape, t, points, st + points->stride);
    grid->variables[GRID_S] = st;
    grid->variables[GRID_T] = st + points->stride;
}

static float *lattice_steps(Worker *worker, const PointSet *points)
{
    float *steps = worker_planes(worker, 2, points->stride);
    if (!points->lattice_count)
        plane_fill(steps, 2 * points->stride, 0);
    for (const Lattice *lattice = points->lattices; lattice < points->lattices + points->lattice_count; lattice++) {
        int count = lattice->columns * lattice->rows;
        plane_fill(steps + lattice->first, count, fabsf(lattice->u_step));
        plane_fill(steps + points->stride + lattice->first, count, fabsf(lattice->v_step));
    }
    return steps;
}

static float *smooth_steps(Worker *worker, const Surface *surface, const PointSet *points)
{
    const float *spans = SIMD_PICK(points_ideal_spans)(worker, surface, points).seen;
    float *steps = worker_planes(worker, 2, points->stride);
    for (const PointRun *run = points->runs; run < points->runs + points->run_count; run++) {
        UvRect range = face_parameter_range(surface->primitive->poses[0].shape, run->face);
        int second = points->stride + run->first;
        plane_map(steps + run->first, spans + run->first, run->count, fabsf(range.u_max - range.u_min), 0);
        plane_map(steps + second, spans + second, run->count, fabsf(range.v_max - range.v_min), 0);
    }
    return steps;
}

static void attach_spans(Worker *worker, const Surface *surface, const PointSet *points, GridVariableSet uses,
                         ShadingGrid *grid)
{
    float *spans = points->spans,
          *footprints = spans ? plane_at(spans, 2, points->stride) : lattice_steps(worker, points);
    if (!spans)
        spans = uses & (GRID_BIT(GRID_DU) | GRID_BIT(GRID_DV)) ? smooth_steps(worker, surface, points) : footprints;
    grid->variables[GRID_DU] = spans;
    grid->variables[GRID_DV] = spans + points->stride;
    grid->variables[GRID_FOOTPRINT_U] = footprints;
    grid->variables[GRID_FOOTPRINT_V] = footprints + points->stride;
}

/* A uniform parameter takes the value at the middle of the face: see Surface.faces_separate. */
static const float *uniform_value(Worker *worker, const Shape *shape, const NamedValue *variable,
                                  const Placement *placement, int face)
{
    int width = named_value_width(variable);
    PointSet middle = point_set_new(worker, 1, 1);
    middle.u[0] = middle.v[0] = 0.5f;
    middle.runs[0] = (PointRun){.face = face, .count = 1};
    float *planes = worker_planes(worker, width, middle.stride);
    interpolate(shape, variable, &middle, planes);
    to_camera_space(variable->type, variable->array_length, placement, &middle, planes);
    for (int c = 1; c < width; c++)
        planes[c] = *plane_at(planes, c, middle.stride);
    return planes;
}

static GridInput make_input(Worker *worker, const Shape *shape, const NamedValue *variable, bool varying,
                            const Placement *placement, const PointSet *points)
{
    int face = points->runs[0].face;
    if (variable->type == VALUE_STRING) {
        int element = shape->methods->uniform_index ? shape->methods->uniform_index(shape, face) : face;
        int first = variable->storage == STORAGE_UNIFORM ? element * variable->array_length : 0;
        return (GridInput){.strings = variable->strings + first};
    }
    if (!varying)
        return (GridInput){.floats = uniform_value(worker, shape, variable, placement, face)};
    float *planes = worker_planes(worker, named_value_width(variable), points->stride);
    interpolate(shape, variable, points, planes);
    to_camera_space(variable->type, variable->array_length, placement, points, planes);
    return (GridInput){.floats = planes};
}

static const GridInput *make_inputs(Worker *worker, const Pose *pose, const Placement *placement,
                                    const PointSet *points)
{
    const MaterialTraits *traits = material_traits(pose->material);
    GridInput *inputs = NULL;
    for (int i = 0; i < traits->input_count && pose->shape->variable_count; i++) {
        const NamedValue *variable = shape_variable_for(pose->shape, &traits->inputs[i]);
        if (!variable)
            continue;
        if (!inputs)
            inputs = ARENA_NEW(worker->scratch, GridInput, traits->input_count);
        inputs[i] = make_input(worker, pose->shape, variable, traits->inputs[i].varying, placement, points);
    }
    return inputs;
}

void SIMD_NAME(points_attach)(Worker *worker, const Surface *surface, int pose, const PointSet *points,
                              GridVariableSet uses, ShadingGrid *grid)
{
    const Pose *poses = surface->primitive->poses;
    const Shape *shape = poses[pose].shape;
    const Attributes *attributes = surface->primitive->attributes;
    float **variables = grid->variables;

    for (GridVariable variable = GRID_DPDTIME; variable <= GRID_OI; variable++)
        if (uses & GRID_BIT(variable) && !variables[variable])
            variables[variable] = worker_planes(worker, 3, points->stride);
    if (uses & GRID_BIT(GRID_DPDTIME))
        plane_fill(variables[GRID_DPDTIME], 3 * points->stride, 0);
    if (uses & GRID_BIT(GRID_CS))
        fill_color(shape, worker->view->names.Cs, attributes->color, points, variables[GRID_CS]);
    if (uses & GRID_BIT(GRID_OS))
        fill_color(shape, worker->view->names.Os, attributes->opacity, points, variables[GRID_OS]);
    if (uses & (GRID_BIT(GRID_U) | GRID_BIT(GRID_V))) {
        variables[GRID_U] = worker_planes(worker, 1, points->stride);
        variables[GRID_V] = worker_planes(worker, 1, points->stride);
        fill_parameters(shape, points, variables[GRID_U], variables[GRID_V]);
    }
    if (uses & (GRID_BIT(GRID_S) | GRID_BIT(GRID_T)))
        attach_st(worker, shape, attributes, points, grid);
    if (uses & (GRID_BIT(GRID_DU) | GRID_BIT(GRID_DV) | GRID_BIT(GRID_FOOTPRINT_U) | GRID_BIT(GRID_FOOTPRINT_V)))
        attach_spans(worker, surface, points, uses, grid);
    grid->inputs = make_inputs(worker, &poses[pose], poses[0].placement, points);
}
