/* From a geometry request's arguments to the constructor of its shape. */
#include "scene/state.h"

/* A recorded request gives the same shape each time that it is played in a world, unless these have changed. */
struct SharedShape {
    const Shape *shape;
    const Basis *bases;
    const Request *trim;
    bool keep_outside_trim;
};

static IntList ints(const Request *request, int index)
{
    return (IntList){request->arguments[index].ints, request->arguments[index].count};
}

static FloatList floats(const Request *request, int index)
{
    return (FloatList){request->arguments[index].floats, request->arguments[index].count};
}

static const Shape *make_quadric(const ShapeInput *input, const Request *request)
{
    const float *n = request->numbers;
    switch (request->kind) {
    case RIB_SPHERE: return sphere_new(input, n[0], n[1], n[2], n[3]);
    case RIB_CONE: return cone_new(input, n[0], n[1], n[2]);
    case RIB_CYLINDER: return cylinder_new(input, n[0], n[1], n[2], n[3]);
    case RIB_HYPERBOLOID: return hyperboloid_new(input, (Vec3){n[0], n[1], n[2]}, (Vec3){n[3], n[4], n[5]}, n[6]);
    case RIB_PARABOLOID: return paraboloid_new(input, n[0], n[1], n[2], n[3]);
    case RIB_DISK: return disk_new(input, n[0], n[1], n[2]);
    default: return torus_new(input, n[0], n[1], n[2], n[3], n[4]);
    }
}

/* These give 0 or 1, or -1 after an error. */

static int is_bicubic(Scene *scene, const Request *request)
{
    return scene_choose(scene, request, 0, WORDS("bilinear", "bicubic"));
}

static int is_periodic(Scene *scene, const Request *request, int index)
{
    int wrap = scene_choose(scene, request, index, WORDS("nonperiodic", "periodic", "nowrap", "wrap"));
    return wrap < 0 ? wrap : wrap % 2;
}

static const Shape *make_patch(Scene *scene, const ShapeInput *input, const Request *request)
{
    int cubic = is_bicubic(scene, request);
    const Basis *bases = scene->state.bases;
    return cubic < 0 ? NULL : patch_new(input, cubic ? &bases[0] : NULL, cubic ? &bases[1] : NULL);
}

static const Shape *make_patch_mesh(Scene *scene, const ShapeInput *input, const Request *request)
{
    int cubic = is_bicubic(scene, request);
    PatchAxis axes[2];
    for (int i = 0; i < 2; i++) {
        int periodic = is_periodic(scene, request, 2 + 2 * i);
        if (cubic < 0 || periodic < 0)
            return NULL;
        axes[i] = (PatchAxis){cubic ? &scene->state.bases[i] : NULL, request_int(request, 1 + 2 * i), periodic};
    }
    return patch_mesh_new(input, axes[0], axes[1]);
}

static const Shape *make_curves(Scene *scene, const ShapeInput *input, const Request *request)
{
    int cubic = scene_choose(scene, request, 0, WORDS("linear", "cubic")), periodic = is_periodic(scene, request, 2);
    if (cubic < 0 || periodic < 0)
        return NULL;
    return curves_new(input, cubic ? &scene->state.bases[1] : NULL, ints(request, 1), periodic);
}

static const Trim *current_trim(Scene *scene, ShapeInput input)
{
    World *world = scene->world;
    const Request *trim = scene->state.trim;
    if (trim && trim != world->last_trim_request) {
        TrimCurves curves = {ints(trim, 0), ints(trim, 1),   floats(trim, 2), floats(trim, 3), floats(trim, 4),
                             ints(trim, 5), floats(trim, 6), floats(trim, 7), floats(trim, 8)};
        input.where = trim->where;
        world->last_trim = trim_new(&input, &curves);
        world->last_trim_request = trim;
    }
    return trim ? world->last_trim : NULL;
}

static NurbsAxis nurbs_axis(const Request *request, int first)
{
    return (NurbsAxis){request_int(request, first), request_int(request, first + 1), floats(request, first + 2),
                       request_float(request, first + 3), request_float(request, first + 4)};
}

static const Shape *make_subdivision(const ShapeInput *input, const Request *request)
{
    const Argument *names = &request->arguments[3];
    SubdivisionTags tags = {names->strings, names->count, ints(request, 4), ints(request, 5), floats(request, 6)};
    return subdivision_new(input, request_string(request, 0), ints(request, 1), ints(request, 2), &tags);
}

static const Shape *make_shape(Scene *scene, const Request *request, bool moves, const Shape *earlier_pose)
{
    const ShapeInput input = {.arena = scene->world->frame->arena,
                              .cache = scene->world->shapes,
                              .moves = moves,
                              .earlier_pose = earlier_pose,
                              .values = request->parameters,
                              .value_count = request->parameter_count,
                              .where = request->where,
                              .diagnostics = scene->diagnostics};
    switch (request->kind) {
    case RIB_POLYGON: return polygon_new(&input);
    case RIB_GENERAL_POLYGON: return general_polygon_new(&input, ints(request, 0));
    case RIB_POINTS_POLYGONS: return polygon_mesh_new(&input, ints(request, 0), ints(request, 1));
    case RIB_POINTS_GENERAL_POLYGONS:
        return general_polygon_mesh_new(&input, ints(request, 0), ints(request, 1), ints(request, 2));
    case RIB_PATCH: return make_patch(scene, &input, request);
    case RIB_PATCH_MESH: return make_patch_mesh(scene, &input, request);
    case RIB_NU_PATCH:
        return nurbs_new(&input, nurbs_axis(request, 0), nurbs_axis(request, 5), current_trim(scene, input),
                         scene->state.keep_outside_trim);
    case RIB_SUBDIVISION_MESH: return make_subdivision(&input, request);
    case RIB_POINTS: return points_new(&input);
    case RIB_CURVES: return make_curves(scene, &input, request);
    case RIB_GEOMETRY: return scene_choose(scene, request, 0, WORDS("teapot")) < 0 ? NULL : teapot_new(&input);
    case RIB_BLOBBY: scene_error(scene, request->where, "Blobby is not supported"); return NULL;
    default: return make_quadric(&input, request);
    }
}

static bool still_fits(const SharedShape *shared, const GraphicsState *state)
{
    for (int i = 0; i < 2 && shared->bases != state->bases; i++)
        if (shared->bases[i].step != state->bases[i].step ||
            !matrix_equal(&shared->bases[i].matrix, &state->bases[i].matrix))
            return false;
    return shared->trim == state->trim && shared->keep_outside_trim == state->keep_outside_trim;
}

const Shape *shape_for_pose(Scene *scene, const Request *request, const Shape *earlier_pose)
{
    return make_shape(scene, request, true, earlier_pose);
}

const Shape *shape_from_request(Scene *scene, const Request *request)
{
    if (request != scene->replayed)
        return make_shape(scene, request, false, NULL);
    const GraphicsState *state = &scene->state;
    if (!*scene->shared_shape || !still_fits(*scene->shared_shape, state)) {
        SharedShape shared = {make_shape(scene, request, false, NULL), state->bases, state->trim,
                              state->keep_outside_trim};
        *scene->shared_shape = scope_copy(scene, &shared, sizeof shared);
    }
    return (*scene->shared_shape)->shape;
}
