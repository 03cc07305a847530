/* Puts a shape into the frame, with the poses that follow it through the shutter. This runs for every primitive. */
#include "scene/state.h"

#include <string.h>

static bool floats_equal(const float *a, const float *b, int count)
{
    for (int i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

static bool attributes_equal(const Attributes *a, const Attributes *b)
{
    for (int i = 0; i < 4; i++)
        if (!floats_equal(a->texture_corners[i], b->texture_corners[i], 2))
            return false;
    return floats_equal(a->color, b->color, 3) && floats_equal(a->opacity, b->opacity, 3) &&
           a->shading_rate == b->shading_rate && a->smooth_shading == b->smooth_shading &&
           a->two_sided == b->two_sided && a->matte == b->matte && a->presence_low == b->presence_low &&
           a->presence_high == b->presence_high && a->solid == b->solid;
}

static const Attributes *share_attributes(World *world, const Attributes *attributes)
{
    if (!world->last_attributes || !attributes_equal(world->last_attributes, attributes))
        world->last_attributes = arena_copy(world->frame->arena, attributes, sizeof *attributes);
    return world->last_attributes;
}

/* A frame has one field of view, so a zoom is shown by moving everything out from the axis of view. */
static Matrix to_camera_at(const Scene *scene, float time)
{
    const Transform *zoom = &scene->options.zoom;
    Matrix to_camera = transform_at(&scene->state.position.transform, time);
    if (!zoom->movement)
        return to_camera;
    float factor = transform_at(zoom, time).m[0][0] / spaces_at_shutter_open(scene, zoom).m[0][0];
    Matrix scaling = matrix_scaling((Vec3){factor, factor, 1});
    return matrix_multiply(&to_camera, &scaling);
}

static bool place(const Scene *scene, const PoseTimes *times, int index, Placement *placement)
{
    placement->perspective = scene->world->frame->camera.perspective;
    placement->to_camera = to_camera_at(scene, times->times[index]);
    if (matrix_invert(&placement->to_camera, &placement->from_camera))
        return matrix_is_affine(&placement->to_camera);
    if (times->count == 1)
        return false;
    /* What grows from nothing is singular for an instant only, so it is taken just after. */
    float neighbour = times->times[index ? index - 1 : 1];
    placement->to_camera = to_camera_at(scene, times->times[index] + (neighbour - times->times[index]) / 256);
    return matrix_invert(&placement->to_camera, &placement->from_camera) && matrix_is_affine(&placement->to_camera);
}

static void report_bad_transform(Scene *scene, const Request *request, const Matrix *matrix)
{
    Location where = scene->state.position.spoiled_at;
    bool projective = matrix_is_projective(matrix);
    if (scene->given.tweened && where.file && !projective)
        return;
    scene_error(scene, where.file ? where : request->where, "%s, so the %s at %s:%d cannot be drawn",
                projective   ? "projective transforms are not supported"
                : where.file ? "this transform is singular"
                             : "the current transform is singular or too large",
                request_name(request), request->where.file, request->where.line);
}

/* One for each time, or NULL after an error. */
static const Placement *share_placements(Scene *scene, const Request *request, const PoseTimes *times)
{
    World *world = scene->world;
    const Transform *transform = &scene->state.position.transform;
    if (world->last_placements && transform_equal(&world->last_transform, transform) &&
        world->last_times.count == times->count && floats_equal(world->last_times.times, times->times, times->count))
        return world->last_placements;

    Placement *placements = ARENA_NEW(world->frame->arena, Placement, times->count);
    for (int i = 0; i < times->count; i++)
        if (!place(scene, times, i, &placements[i])) {
            report_bad_transform(scene, request, &placements[i].to_camera);
            return NULL;
        }
    world->last_transform = *transform;
    world->last_times.count = times->count;
    memcpy(world->last_times.times, times->times, times->count * sizeof(float));
    return world->last_placements = placements;
}

/* False after an error. */
static bool choose_times(Scene *scene, const Keys *keys, PoseTimes *times)
{
    const GraphicsState *state = &scene->state;
    const float *shutter = scene->options.camera.shutter;
    times->count = 1;
    times->times[0] = shutter[0];
    if (keys->count == 1 && !state->position.transform.movement && !scene->options.zoom.movement && !look_moves(scene))
        return true;
    *times = pose_times_new(shutter[0], shutter[1]);
    for (int i = 0; keys->count > 1 && i < keys->count; i++)
        pose_times_add(times, keys->times[i]);
    look_add_times(state->look, times);
    pose_times_follow(times, &scene->options.zoom);
    pose_times_follow(times, &state->position.transform);
    if (times->degrees <= 360 * MOST_TURNS + 1)
        return true;
    scene_error(scene, keys->requests[0]->where, "this %s turns %.3g times within the shutter; the limit is %d",
                request_name(keys->requests[0]), times->degrees / 360, MOST_TURNS);
    return false;
}

/* False if there is nothing to draw. */
static bool give_shapes(Scene *scene, const Keys *keys, const PoseTimes *times, Pose *poses)
{
    const Request *previous = keys_at(keys, times->times[0], scene->scratch);
    bool deforms = keys->count > 1 && times->count > 1;
    const Shape *shape = deforms ? shape_for_pose(scene, previous, NULL) : shape_from_request(scene, previous);
    if (!shape)
        return false;
    poses[0].shape = shape;
    for (int i = 1; i < times->count; i++) {
        const Request *request = keys_at(keys, times->times[i], scene->scratch);
        poses[i].shape = request == previous ? poses[i - 1].shape : shape_for_pose(scene, request, shape);
        previous = request;
        if (!poses[i].shape)
            return false;
        if (poses[i].shape->face_count != shape->face_count) {
            scene_error(scene, request->where, "this %s changes its form too much within the shutter to be blurred",
                        request_name(request));
            return false;
        }
    }
    return shape->face_count > 0;
}

static bool stands_still(const Pose *poses, int count)
{
    for (int i = 1; i < count; i++)
        if (poses[i].shape != poses[0].shape || poses[i].material != poses[0].material ||
            !matrix_equal(&poses[i].placement->to_camera, &poses[0].placement->to_camera))
            return false;
    return true;
}

static bool may_add(Scene *scene, const Request *request)
{
    const GraphicsState *state = &scene->state;
    if (scene->solid && !state->attributes.solid) {
        scene_error(scene, request->where, "within a solid, %s must be inside SolidBegin \"primitive\"",
                    request_name(request));
        return false;
    }
    if (scene->world->primitives->len == MOST_PRIMITIVES) {
        scene_error(scene, request->where, "a world may hold only %d primitives; join small ones into meshes",
                    MOST_PRIMITIVES);
        world_abandon(scene);
        return false;
    }
    return !state->hidden && state->attributes.presence_low < state->attributes.presence_high;
}

static void add_primitive(Scene *scene, Keys keys)
{
    const Request *request = keys.requests[0];
    scope_note_strings(scene, request);
    if (!scene_is_building(scene) || !may_add(scene, request))
        return;
    if (keys.count > 1 && (!keys_check_alike(&keys, scene->diagnostics) || keys_are_equal(&keys)))
        keys.count = 1;

    World *world = scene->world;
    PoseTimes times;
    Pose poses[MOST_POSES];
    if (!choose_times(scene, &keys, &times) || !give_shapes(scene, &keys, &times, poses))
        return;
    const Placement *placements = share_placements(scene, request, &times);
    if (!placements)
        return;
    for (int i = 0; i < times.count; i++) {
        poses[i].time = i ? (times.times[i] - times.times[0]) / (times.times[times.count - 1] - times.times[0]) : 0;
        poses[i].material = material_for_variables(world->shading, look_material(scene, times.times[i]),
                                                   poses[i].shape->variables, poses[i].shape->variable_count);
        poses[i].placement = &placements[i];
    }

    int count = stands_still(poses, times.count) ? 1 : times.count;
    Primitive primitive = {.attributes = share_attributes(world, &scene->state.attributes),
                           .poses = arena_copy(world->frame->arena, poses, count * sizeof(Pose)),
                           .pose_count = count,
                           .flip_normals = scene->state.reversed != (matrix_determinant3(&placements->to_camera) < 0),
                           .where = request->where};
    g_array_append_val(world->primitives, primitive);
}

bool primitives_apply(Scene *scene, const Keys *keys)
{
    const unsigned shape_traits = REQUEST_DRAWS | REQUEST_MOVES;
    RequestKind kind = keys->requests[0]->kind;
    if ((request_form(kind)->traits & shape_traits) != shape_traits && kind != RIB_GEOMETRY)
        return false;
    add_primitive(scene, *keys);
    return true;
}
