#include "reyes/surface.h"

/* In pixels. Each is some times the disagreement that it covers. */
#define PLAIN_HEM (1.0f / 128)
#define DISPLACED_HEM (1.0f / 48)
#define FILTERED_HEM (1.0f / 12)

/* Shapes bound exact surfaces, and points are computed in floats. */
#define BOX_SLACK 4e-6f

const NamedValue *shape_variable_for(const Shape *shape, const MaterialInput *input)
{
    for (int i = 0; i < shape->variable_count; i++) {
        const NamedValue *variable = &shape->variables[i];
        if (variable->name == input->name && (variable->type == VALUE_STRING) == (input->type == VALUE_STRING) &&
            named_value_width(variable) == value_type_width(input->type) * input->array_length)
            return variable;
    }
    return NULL;
}

const NamedValue *shape_variable_named(const Shape *shape, const char *name, int width)
{
    return shape_variable_for(shape, &(MaterialInput){.name = name, .type = VALUE_FLOAT, .array_length = width});
}

float surface_shutter_time(const View *view, const Pose *pose)
{
    return view->camera->shutter_open + pose->time * (view->camera->shutter_close - view->camera->shutter_open);
}

Matrix surface_carry(const Surface *surface, int pose)
{
    const Pose *poses = surface->primitive->poses;
    return matrix_multiply(&poses[0].placement->from_camera, &poses[pose].placement->to_camera);
}

static bool has_per_face_inputs(const Shape *shape, const MaterialTraits *traits)
{
    for (int i = 0; i < traits->input_count && shape->variable_count; i++) {
        const NamedValue *variable = shape_variable_for(shape, &traits->inputs[i]);
        if (variable && !traits->inputs[i].varying && variable->storage != STORAGE_CONSTANT)
            return true;
    }
    return false;
}

static bool is_surely_opaque(const Surface *surface, const View *view)
{
    const Shape *shape = surface->primitive->poses[0].shape;
    for (int i = 0; i < shape->variable_count; i++)
        if (shape->variables[i].name == view->names.Os)
            return false;
    const Attributes *attributes = surface->primitive->attributes;
    return surface->traits->opaque_if_os_is && !attributes->solid && attributes->opacity[0] >= 1 &&
           attributes->opacity[1] >= 1 && attributes->opacity[2] >= 1;
}

static GridVariableSet find_shading_uses(const Surface *surface, const View *view, bool opaque)
{
    if (opaque && !view->value_count)
        return 0;
    GridVariableSet uses = surface->traits->surface_uses | GRID_BIT(GRID_CI) | GRID_BIT(GRID_OI);
    for (int i = 0; i < view->frame->extra_channel_count; i++)
        uses |= shading_output_uses(view->frame->extra_channels[i].name);
    return uses;
}

void surface_init(Surface *surface, Worker *worker, int rank)
{
    const Primitive *primitive = &worker->view->frame->primitives[rank];
    const Shape *shape = primitive->poses[0].shape;
    *surface = (Surface){
        .primitive = primitive,
        .traits = material_traits(primitive->poses[0].material),
        .rank = rank,
        .side = sqrtf(primitive->attributes->shading_rate * worker->view->coarseness),
        .blurred = primitive->pose_count > 1 || worker->view->lens_radius > 0,
        .one_sided = !primitive->attributes->two_sided && !shape->faces_camera && !primitive->attributes->solid,
    };
    for (int i = 0; i < primitive->pose_count; i++) {
        const MaterialTraits *traits = material_traits(primitive->poses[i].material);
        surface->moves_points |= traits->moves_points;
        surface->moves_by_slopes |= traits->moves_points && traits->moves_by_slopes;
    }
    surface->faces_separate = has_per_face_inputs(shape, surface->traits);
    surface->reach = !surface->moves_points       ? 0
                     : worker->view->skips_proofs ? INFINITY
                                                  : surface_find_reach(surface, worker);

    bool opaque = is_surely_opaque(surface, worker->view);
    surface->opaque = opaque;
    surface->shading_uses = find_shading_uses(surface, worker->view, opaque);
    bool straight = shape->form == FACE_RIBBON || (shape->form == FACE_BILINEAR && opaque);
    surface->stitched = surface->moves_points || !straight;
    if (shape->form == FACE_RIBBON || shape->form == FACE_SPECK)
        surface->hem = 0;
    else if (surface->moves_by_slopes)
        surface->hem = FILTERED_HEM * float_max(1, surface->side);
    else
        surface->hem = surface->moves_points ? DISPLACED_HEM : PLAIN_HEM;
}

Box surface_box(const Surface *surface)
{
    Box box = box_empty();
    for (int i = 0; i < surface->primitive->pose_count; i++) {
        const Pose *pose = &surface->primitive->poses[i];
        box = box_union(box, matrix_transform_box(&pose->placement->to_camera, pose->shape->bound));
    }
    return box;
}

Box surface_face_box(const Surface *surface, int face, UvRect rect)
{
    Box box = box_empty();
    for (int i = 0; i < surface->primitive->pose_count; i++) {
        const Pose *pose = &surface->primitive->poses[i];
        box = box_union(box, pose->shape->methods->bound(pose->shape, pose->placement, face, rect));
    }
    return box;
}

ScreenBound surface_bound(const Surface *surface, const View *view, Box box)
{
    if (!isfinite(surface->reach))
        return view_bound_unknown(view);
    float size = float_max(float_max(box.max.z, -box.min.z), float_max(box.max.x - box.min.x, box.max.y - box.min.y));
    box = box_grow(box, surface->reach * (1 + 1e-3f) + size * BOX_SLACK);
    return view_bound_camera_box(view, box, surface_margin(surface));
}
