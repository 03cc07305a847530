/* The transform requests, and named coordinate systems. */
#include "scene/state.h"

#include <string.h>

Matrix spaces_at_shutter_open(const Scene *scene, const Transform *transform)
{
    return transform_at(transform, scene->options.camera.shutter[0]);
}

static Vec3 vec3_at(const float *numbers)
{
    return (Vec3){numbers[0], numbers[1], numbers[2]};
}

/* Exporters leave rounding errors in the last column, or a scale in its corner. */
static Matrix matrix_as_written(const float *numbers)
{
    Matrix matrix;
    memcpy(matrix.m, numbers, sizeof matrix.m);
    float w = matrix.m[3][3], tolerance = 1e-6F * fabsf(w);
    if (matrix_is_affine(&matrix) ||
        !(fabsf(matrix.m[0][3]) + fabsf(matrix.m[1][3]) + fabsf(matrix.m[2][3]) < tolerance))
        return matrix;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 3; j++)
            matrix.m[i][j] /= w;
        matrix.m[i][3] = i == 3 ? 1 : 0;
    }
    return matrix;
}

/* Slides points along the second direction, until the first has turned toward it by the angle. */
static Matrix skew(Scene *scene, const Request *request)
{
    Vec3 first = vec3_normalize(vec3_at(request->numbers + 1)), along = vec3_normalize(vec3_at(request->numbers + 4));
    float cosine = vec3_dot(first, along);
    Vec3 across = vec3_sub(first, vec3_scale(along, cosine));
    double before = atan2f(vec3_length(across), cosine), after = before - request->numbers[0] * (G_PI / 180);
    Matrix matrix = matrix_identity();
    if (vec3_length(across) < 1e-6F || vec3_length(along) == 0 || after < 1e-6 || after > G_PI - 1e-6) {
        scene_error(scene, request->where, "Skew needs two different directions, and cannot turn one onto the other");
        return matrix;
    }
    Vec3 shift = vec3_scale(vec3_normalize(across), (float)(1 / tan(after) - 1 / tan(before)));
    for (int i = 0; i < 3; i++) {
        float weight = (const float[]){shift.x, shift.y, shift.z}[i];
        matrix.m[i][0] += weight * along.x;
        matrix.m[i][1] += weight * along.y;
        matrix.m[i][2] += weight * along.z;
    }
    return matrix;
}

static Matrix request_matrix(Scene *scene, const Request *request)
{
    const float *numbers = request->numbers;
    switch (request->kind) {
    case RIB_TRANSLATE: return matrix_translation(vec3_at(numbers));
    case RIB_SCALE: return matrix_scaling(vec3_at(numbers));
    case RIB_SKEW: return skew(scene, request);
    case RIB_ROTATE:
        if (numbers[0] != 0 && numbers[1] == 0 && numbers[2] == 0 && numbers[3] == 0)
            scene_error(scene, request->where, "Rotate needs an axis, and 0 0 0 is none");
        return matrix_rotation(numbers[0], vec3_at(numbers + 1));
    default: return matrix_as_written(numbers);
    }
}

static bool share_one_axis(const Keys *keys)
{
    Vec3 axis = vec3_normalize(vec3_at(keys->requests[0]->numbers + 1));
    for (int i = 1; i < keys->count; i++)
        if (vec3_length(vec3_sub(vec3_normalize(vec3_at(keys->requests[i]->numbers + 1)), axis)) > 1e-6F)
            return false;
    return true;
}

static MovementPath choose_path(const Scene *scene, const Keys *keys)
{
    RequestKind kind = keys->requests[0]->kind;
    if (kind == RIB_TRANSLATE || kind == RIB_SCALE || kind == RIB_SKEW)
        return PATH_STRAIGHT;
    if (kind == RIB_ROTATE && share_one_axis(keys))
        return PATH_GIVEN;
    return scene->world ? PATH_OBJECT : PATH_CAMERA;
}

static void concat(Scene *scene, const Keys *keys)
{
    Position *position = &scene->state.position;
    MovementPath path = keys->count > 1 ? choose_path(scene, keys) : PATH_STRAIGHT;
    TransformKey single, *steps = keys->count > 1 ? ARENA_NEW(scene->scratch, TransformKey, keys->count) : &single;
    for (int i = 0; i < keys->count; i++) {
        const Request *request = keys->requests[i];
        steps[i] = (TransformKey){.time = keys->times ? keys->times[i] : 0, .matrix = request_matrix(scene, request)};
        if (path == PATH_GIVEN && i + 1 < keys->count) {
            steps[i].axis = vec3_at(request->numbers + 1);
            steps[i].degrees = keys->requests[i + 1]->numbers[0] - request->numbers[0];
        }
        if (!position->spoiled_at.file &&
            (matrix_determinant3(&steps[i].matrix) == 0 || !matrix_is_affine(&steps[i].matrix)))
            position->spoiled_at = request->where;
    }
    if (keys->count > 1 && transform_movement_count(&position->transform) == DEEPEST_MOTION)
        scene_error(scene, keys->requests[0]->where, "only %d moving transforms may be combined", DEEPEST_MOTION);
    else
        transform_concat_keys(&position->transform, steps, keys->count, path, scene_scope(scene)->arena);
}

/* Before the camera is placed, Perspective is the old way to say Projection. */
static void apply_perspective(Scene *scene, const Request *request)
{
    if (scene->world || scene->options.camera.perspective)
        scene_error(scene, request->where, "Perspective is supported only in place of Projection");
    else
        options_set_projection(scene, request, true, request_float(request, 0));
}

static void tell_shaders(Scene *scene, const char *name, const Position *position)
{
    Matrix to_camera = spaces_at_shutter_open(scene, &position->transform);
    if (scene_is_building(scene))
        shading_world_name_space(scene->world->shading, name, &to_camera);
}

void spaces_enter_world(Scene *scene)
{
    const World *world = scene->world;
    Matrix inverse;
    const Matrix *camera = &world->frame->camera.world_to_camera;
    if (!matrix_is_affine(camera) || !matrix_invert(camera, &inverse)) {
        scene_error(scene, world->position.spoiled_at.file ? world->position.spoiled_at : world->frame->where,
                    "the camera's transform is %s",
                    matrix_is_projective(camera) ? "projective; use Projection for perspective"
                                                 : "singular or too large");
        world_abandon(scene);
    }
    for (int i = 0; i < scene->scope_count; i++) {
        GHashTableIter iterator;
        g_hash_table_iter_init(&iterator, scene->scopes[i].spaces);
        for (void *name = NULL, *position = NULL; g_hash_table_iter_next(&iterator, &name, &position);)
            tell_shaders(scene, name, position);
    }
}

static bool is_standard_space(const char *name)
{
    return g_strv_contains(WORDS("current", "object", "shader", "world", "camera", "screen", "NDC", "raster"), name);
}

/* Each begins with its NamedSpace, so that a look's list of those leads to the positions too. */
typedef struct ScopedPosition {
    NamedSpace space;
    Position position;
} ScopedPosition;

static const Position *find_space(Scene *scene, const char *name)
{
    for (const NamedSpace *space = scene->state.look->spaces; space; space = space->outer)
        if (space->name == name)
            return &((const ScopedPosition *)space)->position;
    return SCOPE_LOOK_UP(scene, spaces, name);
}

static void scope_space(Scene *scene, const Request *request)
{
    Look *look = look_edit(scene);
    const char *name = request_string(request, 0);
    const NamedSpace *outer = look->spaces && look->spaces->name == name ? look->spaces->outer : look->spaces;
    int count = 1;
    for (const NamedSpace *space = outer; space; space = space->outer)
        count++;
    if (count > MOST_SCOPED_SPACES) {
        scene_error(scene, request->where, "only %d scoped coordinate systems may apply at once", MOST_SCOPED_SPACES);
        return;
    }
    const Position *position = &scene->state.position;
    ScopedPosition scoped = {{name, spaces_at_shutter_open(scene, &position->transform), outer}, *position};
    look->spaces = scope_copy(scene, &scoped, sizeof scoped);
}

/* A scoped name is made global as well, for the shaders that use it from outside its block. */
static void name_space(Scene *scene, const Request *request)
{
    const char *name = request_string(request, 0);
    const Position *position = &scene->state.position;
    if (is_standard_space(name)) {
        scene_warning(scene, request->where, "\"%s\" is a standard coordinate system, and keeps its meaning", name);
        return;
    }
    if (request->kind == RIB_SCOPED_COORDINATE_SYSTEM)
        scope_space(scene, request);
    g_hash_table_insert(scene_scope(scene)->spaces, (char *)name, scope_copy(scene, position, sizeof *position));
    tell_shaders(scene, name, position);
}

static Position projected_space(const CameraProjection *projection, const char *name, Location where)
{
    Matrix to_space = projection->camera_to_screen;
    if (!g_str_equal(name, "screen"))
        to_space = matrix_multiply(&to_space, &projection->screen_to_ndc);
    if (g_str_equal(name, "raster"))
        to_space = matrix_multiply(&to_space, &projection->ndc_to_raster);
    Position position = {.spoiled_at = where};
    matrix_invert(&to_space, &position.transform.matrix);
    return position;
}

static void enter_space(Scene *scene, const Request *request)
{
    const char *name = request_string(request, 0);
    const Position *named = find_space(scene, name);
    Position *position = &scene->state.position;
    if (named)
        *position = *named;
    else if (g_strv_contains(WORDS("camera", "current"), name))
        *position = (Position){.transform.matrix = matrix_identity()};
    else if (g_strv_contains(WORDS("object", "shader"), name))
        return;
    else if (!scene->world || !is_standard_space(name))
        scene_error(scene, request->arguments[0].where, "no coordinate system \"%s\" has been defined yet", name);
    else if (g_str_equal(name, "world"))
        *position = scene->world->position;
    else
        *position = projected_space(&scene->world->projection, name, request->where);
}

bool spaces_apply(Scene *scene, const Keys *keys)
{
    const Request *request = keys->requests[0];
    switch (request->kind) {
    case RIB_IDENTITY: scene->state.position = *scene->state.origin; break;
    case RIB_TRANSFORM:
        scene->state.position = *scene->state.origin;
        concat(scene, keys);
        break;
    case RIB_CONCAT_TRANSFORM:
    case RIB_TRANSLATE:
    case RIB_ROTATE:
    case RIB_SCALE:
    case RIB_SKEW: concat(scene, keys); break;
    case RIB_PERSPECTIVE: apply_perspective(scene, request); break;
    case RIB_COORDINATE_SYSTEM:
    case RIB_SCOPED_COORDINATE_SYSTEM: name_space(scene, request); break;
    case RIB_COORD_SYS_TRANSFORM: enter_space(scene, request); break;
    default: return false;
    }
    return true;
}
