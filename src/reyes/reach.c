/* Tells the range analysis what a primitive feeds its shaders, to learn how far they can move it. */
#include "reyes/points.h"

static const ValueRange nothing = {INFINITY, -INFINITY, true}, anything = {-INFINITY, INFINITY, true};

static ValueRange include(ValueRange range, float value)
{
    return (ValueRange){float_min(range.low, value), float_max(range.high, value), true};
}

static Vec3 in_camera_space(ValueType type, const Placement *placement, Vec3 value)
{
    if (type == VALUE_POINT)
        return matrix_transform_point(&placement->to_camera, value);
    return type == VALUE_VECTOR ? matrix_transform_vector(&placement->to_camera, value)
                                : matrix_transform_normal(&placement->from_camera, value);
}

static ValueRange variable_range(const Shape *shape, const NamedValue *variable, const Placement *placement)
{
    if (!variable)
        return (ValueRange){0};
    /* A spline need not stay between its control values. */
    if (variable->type == VALUE_STRING || (variable->storage == STORAGE_VERTEX && shape->form != FACE_BILINEAR))
        return anything;
    ValueRange range = nothing;
    bool spatial = variable->type == VALUE_POINT || variable->type == VALUE_VECTOR || variable->type == VALUE_NORMAL;
    for (const float *at = variable->floats; at < variable->floats + variable->count; at += spatial ? 3 : 1) {
        Vec3 value =
            spatial ? in_camera_space(variable->type, placement, (Vec3){at[0], at[1], at[2]}) : (Vec3){*at, *at, *at};
        range = include(include(include(range, value.x), value.y), value.z);
    }
    return range;
}

static void set_parameter_ranges(const Shape *shape, ReachQuery *query)
{
    query->u = query->v = include(include(nothing, 0), 1);
    for (int face = 0; face < shape->face_count && shape->methods->parameter_range; face++) {
        UvRect range = face_parameter_range(shape, face);
        query->u = include(include(query->u, range.u_min), range.u_max);
        query->v = include(include(query->v, range.v_min), range.v_max);
    }
}

/* Of s for axis 0, and of t for axis 1. */
static ValueRange texture_range(const View *view, const Attributes *attributes, const Shape *shape,
                                const ReachQuery *query, int axis)
{
    const NamedValue *variable = shape_variable_named(shape, axis ? view->names.t : view->names.s, 1);
    if (!variable)
        variable = shape_variable_named(shape, view->names.st, 2);
    if (variable)
        return variable_range(shape, variable, NULL);
    if (shape->st_from_position)
        return axis ? (ValueRange){shape->bound.min.y, shape->bound.max.y, true}
                    : (ValueRange){shape->bound.min.x, shape->bound.max.x, true};
    if (query->u.low < 0 || query->u.high > 1 || query->v.low < 0 || query->v.high > 1)
        return anything;
    ValueRange range = nothing;
    for (int corner = 0; corner < 4; corner++)
        range = include(range, attributes->texture_corners[corner][axis]);
    return range;
}

static float pose_reach(Worker *worker, const Primitive *primitive, const Pose *pose)
{
    const MaterialTraits *traits = material_traits(pose->material);
    if (!traits->moves_points)
        return 0;
    const Shape *shape = pose->shape;
    const Placement *placement = primitive->poses[0].placement;
    ValueRange inputs[traits->input_count + 1];
    for (int i = 0; i < traits->input_count; i++)
        inputs[i] = variable_range(shape, shape_variable_for(shape, &traits->inputs[i]), placement);
    ReachQuery query = {
        .object_to_camera = &placement->to_camera,
        .camera_to_object = &placement->from_camera,
        .points = matrix_transform_box(&placement->to_camera, shape->bound),
        .inputs = inputs,
        .unit_normals = !shape_variable_named(shape, worker->view->names.N, 3) &&
                        !shape_variable_named(shape, worker->view->names.Np, 3),
        .time = surface_shutter_time(worker->view, pose),
    };
    set_parameter_ranges(shape, &query);
    query.s = texture_range(worker->view, primitive->attributes, shape, &query, 0);
    query.t = texture_range(worker->view, primitive->attributes, shape, &query, 1);
    return material_reach(pose->material, worker->shading, &query);
}

float surface_find_reach(const Surface *surface, Worker *worker)
{
    const Primitive *primitive = surface->primitive;
    float reach = pose_reach(worker, primitive, &primitive->poses[0]);
    for (int i = 1; i < primitive->pose_count; i++) {
        Matrix carry = surface_carry(surface, i);
        reach = float_max(reach, pose_reach(worker, primitive, &primitive->poses[i]) * matrix_largest_stretch(&carry));
    }
    return reach;
}
