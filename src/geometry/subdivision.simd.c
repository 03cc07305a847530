#include "geometry/subdivision.h"

#include "geometry/bezier.h"
#include "geometry/bilinear.h"
#include "geometry/grouping.h"

/* A quadrilateral's quarters keep its directions, so that u and v run on across them. */
static UvRect parameter_range(const Shape *shape, int face)
{
    static const UvRect quarters[] = {{0, 0.5f, 0, 0.5f}, {0.5f, 1, 0, 0.5f}, {0.5f, 1, 0.5f, 1}, {0, 0.5f, 0.5f, 1}};
    const Cage *cage = ((const Subdivision *)shape)->cage;
    int corner = cage->shown[face], parent = cage->face_of_corner[corner];
    return cage->quartered && cage_face_size(cage, parent) == 4 ? quarters[corner - cage->face_starts[parent]]
                                                                : (UvRect){0, 1, 0, 1};
}

/* `cage` is the mesh's own, or a variable's. */
static Face face_in_cage(const Shape *shape, const Cage *cage, int face)
{
    int corner = ((const Subdivision *)shape)->cage->shown[face], parent = cage->face_of_corner[corner];
    const FaceLimit *limit = cage_limit(cage, cage_face_size(cage, parent) == 4 ? cage->face_starts[parent] : corner);
    return (Face){limit->surface, limit->vertices, cage->loop, parameter_range(shape, face)};
}

static Face face_of(const Shape *shape, int face)
{
    return face_in_cage(shape, ((const Subdivision *)shape)->cage, face);
}

/* Up to four components of a value that each vertex has. */
typedef struct VertexValues {
    const float *floats;
    ptrdiff_t pitch;
    int width;
    float4 origin; /* is taken off first, so that small patches far from zero keep their digits */
} VertexValues;

/* A vector holds several points of the net, so each weight goes to four lanes and the value to each four. */
#if LANES == 16
#define EACH_FOUR_TIMES 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3
#define in_each_four _mm512_broadcast_f32x4
#elif LANES == 8
#define EACH_FOUR_TIMES 0, 0, 0, 0, 1, 1, 1, 1
#define in_each_four(x) _mm256_set_m128(x, x)
#else
#define EACH_FOUR_TIMES 0, 0, 0, 0
#define in_each_four(x) (x)
#endif

SIMD_INLINE void blend_net(const Face *face, const float *weights, const VertexValues *values, int size, float4 *net)
{
    enum { AT_ONCE = LANES / 4 };
    vfloat sums[TRIANGLE_NET_SIZE / AT_ONCE];
#pragma GCC unroll 28
    for (int i = 0; i < size; i += AT_ONCE)
        sums[i / AT_ONCE] = v_splat(0);
    for (int vertex = 0; vertex < face->surface->vertex_count; vertex++, weights += size) {
        float4 value = f4_load(values->floats + face->vertices[vertex] * values->pitch, values->width) - values->origin;
#pragma GCC unroll 28
        for (int i = 0; i < size; i += AT_ONCE) {
            vfloat few = v_load(weights + i);
            sums[i / AT_ONCE] += __builtin_shufflevector(few, few, EACH_FOUR_TIMES) * in_each_four(value);
        }
    }
#pragma GCC unroll 28
    for (int i = 0; i < size; i += AT_ONCE)
        v_store((float *)(net + i), sums[i / AT_ONCE]);
}

static BezierPatch make_patch(const Face *face, const LimitPatch *patch, const VertexValues *values,
                              float4 net[restrict TRIANGLE_NET_SIZE])
{
    if (face->loop) {
        blend_net(face, patch->weights, values, TRIANGLE_NET_SIZE, net);
        return (BezierPatch){patch->gregory ? BEZIER_GREGORY_TRIANGLE : BEZIER_PLAIN, 5, 5, net};
    }
    blend_net(face, patch->weights, values, QUAD_NET_SIZE, net);
    return (BezierPatch){patch->gregory ? BEZIER_GREGORY_QUAD : BEZIER_PLAIN, 4, 4, net};
}

/* Positions from the face's first vertex, and the matrix that places those. */
typedef struct Anchored {
    VertexValues positions;
    Matrix to_camera;
} Anchored;

static Anchored anchor(const Shape *shape, const Face *face, const Placement *placement)
{
    const Vec3 *points = ((const Subdivision *)shape)->points;
    Anchored anchored = {{(const float *)points, 3, 3, f4_point(points[face->vertices[0]])}, placement->to_camera};
    *(float4_unaligned *)anchored.to_camera.m[3] = f4_transform(&placement->to_camera, anchored.positions.origin);
    return anchored;
}

/* The part of a rectangle that lies in the patch's cell, in the patch's own parameters. */
static UvRect part_in_patch(const LimitPatch *patch, UvRect rect)
{
    float4 corner = {patch->column, patch->column, patch->row, patch->row};
    float4 part = (float4){rect.u_min, rect.u_max, rect.v_min, rect.v_max} * patch->cells - corner;
    part = f4_min(f4_max(part, f4_splat(0)), f4_splat(1));
    return patch->turned ? (UvRect){1 - part[1], 1 - part[0], 1 - part[3], 1 - part[2]}
                         : (UvRect){part[0], part[1], part[2], part[3]};
}

static Box bound_patch(const Face *face, const LimitPatch *patch, const Anchored *anchored, UvRect rect)
{
    UvRect part = part_in_patch(patch, rect);
    if (face->loop && part.u_min + part.v_min > 1)
        return box_empty();
    float4 net[TRIANGLE_NET_SIZE];
    BezierPatch bezier = make_patch(face, patch, &anchored->positions, net);
    for (int i = 0; i < bezier.u_order * bezier.v_order; i++)
        net[i][3] = 1;
    return bezier_bound(&bezier, &anchored->to_camera, part);
}

typedef struct Cell {
    int node;
    float s, t, size;
} Cell;

static UvRect rect_on_surface(const Face *face, UvRect rect)
{
    if (face->loop)
        return (UvRect){rect.u_min * (1 - rect.v_max), rect.u_max * (1 - rect.v_min), rect.v_min, rect.v_max};
    float s = face->range.u_min, t = face->range.v_min, size = face->range.u_max - s;
    return (UvRect){s + size * rect.u_min, s + size * rect.u_max, t + size * rect.v_min, t + size * rect.v_max};
}

/* A rectangle that only touches the middle from below stays in the lower half, as a line along it stays in the upper.
 */
static bool reaches_half(float low, float high, float middle, int half)
{
    return half ? high > middle || low >= middle : low < middle;
}

static Box bound(const Shape *shape, const Placement *placement, int index, UvRect rect)
{
    Face face = face_of(shape, index);
    Anchored anchored = anchor(shape, &face, placement);
    rect = rect_on_surface(&face, rect);
    Box box = box_empty();
    Cell pending[64];
    pending[0] = (Cell){.size = 1};
    for (int count = 1; count > 0;) {
        Cell cell = pending[--count];
        const LimitNode *node = &face.surface->nodes[cell.node];
        for (int i = 0; i < 2; i++)
            if (node->patches[i] >= 0)
                box = box_union(box, bound_patch(&face, &face.surface->patches[node->patches[i]], &anchored, rect));
        float size = cell.size / 2, s = cell.s + size, t = cell.t + size;
        for (int i = 0; i < 4; i++)
            if (node->children[i] >= 0 && reaches_half(rect.u_min, rect.u_max, s, i & 1) &&
                reaches_half(rect.v_min, rect.v_max, t, i >> 1))
                pending[count++] = (Cell){node->children[i], i & 1 ? s : cell.s, i >> 1 ? t : cell.t, size};
    }
    return box;
}

static void evaluate_batch(const Face *face, const Anchored *anchored, const FacePoints *points, int first,
                           const SurfacePlanes *planes)
{
    float *const wanted[] = {planes->P, planes->dPdu, planes->dPdv, planes->Ng};
    float sorted[4][3 * SORTED_STRIDE];
    PointBatch batch;
    PatchGroup group;
    for (batch_start(&batch, face, points, first); batch_take_group(&batch, face, &group);) {
        float4 net[TRIANGLE_NET_SIZE];
        BezierPatch bezier = make_patch(face, group.patch, &anchored->positions, net);
        float *to[4];
        for (int i = 0; i < 4; i++)
            to[i] = wanted[i] ? sorted[i] + group.start : NULL;
        bezier_evaluate(&bezier, &anchored->to_camera, &group.points, &(SurfacePlanes){to[0], to[1], to[2], to[3]});
    }
    for (int i = 0; i < 4; i++)
        if (wanted[i])
            batch_unsort(&batch, sorted[i], 3, i == 1 || i == 2, wanted[i] + first, points->stride);
}

static void evaluate_by_st(const Shape *shape, const Placement *placement, const FacePoints *points,
                           const SurfacePlanes *planes)
{
    Face face = face_of(shape, points->face);
    Anchored anchored = anchor(shape, &face, placement);
    for (int first = 0; first < points->count; first += BATCH)
        evaluate_batch(&face, &anchored, points, first, planes);
}

static void evaluate(const Shape *shape, const Placement *placement, const FacePoints *points,
                     const SurfacePlanes *planes)
{
    if (!((const Subdivision *)shape)->cage->loop || (!planes->dPdu && !planes->dPdv)) {
        evaluate_by_st(shape, placement, points, planes);
        return;
    }

    /* In a triangle s = u (1 - v), so dPdv needs the slope along s too. */
    g_autofree float *spare = planes->dPdu ? NULL : g_new(float, 3 * (size_t)points->stride + LANES);
    SurfacePlanes by_st = {planes->P, planes->dPdu ? planes->dPdu : spare, planes->dPdv, planes->Ng};
    evaluate_by_st(shape, placement, points, &by_st);
    for (int i = 0; i < points->count; i += LANES) {
        vvec3 dPds = v3_load(by_st.dPdu + i, points->stride);
        if (planes->dPdv)
            put_planes(planes->dPdv, points, i,
                       v3_add_scaled(v3_load(planes->dPdv + i, points->stride), dPds, -v_load(points->u + i)));
        put_planes(planes->dPdu, points, i, v3_scale(dPds, 1 - v_load(points->v + i)));
    }
}

static void interpolate_smoothly(const Face *face, const VertexValues *values, const FacePoints *points, float *planes)
{
    for (int first = 0; first < points->count; first += BATCH) {
        float sorted[4 * SORTED_STRIDE];
        PointBatch batch;
        PatchGroup group;
        for (batch_start(&batch, face, points, first); batch_take_group(&batch, face, &group);) {
            float4 net[TRIANGLE_NET_SIZE];
            BezierPatch bezier = make_patch(face, group.patch, values, net);
            bezier_interpolate(&bezier, values->width, &group.points, sorted + group.start);
        }
        batch_unsort(&batch, sorted, values->width, false, planes + first, points->stride);
    }
}

static int element_at(const Cage *cage, const NamedValue *variable, int corner)
{
    return follows_face_corners(variable) ? corner : cage->indices[corner];
}

/* The part of an irregular face at one corner reaches to the middles of two edges, and of the face. */
static void interpolate_in_part(const Cage *cage, int corner, const NamedValue *variable, const FacePoints *points,
                                float *planes)
{
    int parent = cage->face_of_corner[corner];
    const float *own = variable_element(variable, element_at(cage, variable, corner));
    const float *next = variable_element(variable, element_at(cage, variable, cage_next_corner(cage, corner)));
    const float *previous = variable_element(variable, element_at(cage, variable, cage_previous_corner(cage, corner)));
    for (int i = 0; i < named_value_width(variable); i++) {
        float sum = 0;
        for (int other = cage->face_starts[parent]; other < cage->face_starts[parent + 1]; other++)
            sum += variable_element(variable, element_at(cage, variable, other))[i];
        float middle = sum / (float)cage_face_size(cage, parent);
        bilinear_blend((float4){own[i], (own[i] + next[i]) / 2, (own[i] + previous[i]) / 2, middle}, points,
                       plane_at(planes, points, i));
    }
}

static void interpolate_linearly(const Shape *shape, const NamedValue *variable, const FacePoints *points,
                                 float *planes)
{
    const Cage *cage = ((const Subdivision *)shape)->cage;
    int corner = cage->shown[points->face], parent = cage->face_of_corner[corner];
    int first = cage->face_starts[parent], size = cage_face_size(cage, parent);
    if (!cage->loop && size != 4) {
        interpolate_in_part(cage, corner, variable, points, planes);
        return;
    }
    const int elements[] = {element_at(cage, variable, first), element_at(cage, variable, first + 1),
                            element_at(cage, variable, first + size - 1), element_at(cage, variable, first + 2)};
    UvRect part = parameter_range(shape, points->face);
    bilinear_interpolate(variable, elements, &part, points, planes);
}

static void interpolate(const Shape *shape, const NamedValue *variable, const FacePoints *points, float *planes)
{
    if (interpolate_flat(shape, variable, points, planes))
        return;
    const Subdivision *mesh = (const Subdivision *)shape;
    const Cage *cage = variable->storage == STORAGE_VERTEX ? mesh->cage : mesh->seamed[variable - shape->variables];
    if (variable->storage != STORAGE_VERTEX && !cage) {
        interpolate_linearly(shape, variable, points, planes);
        return;
    }
    Face face = face_in_cage(shape, cage, points->face);
    for (int first = 0, pitch = named_value_width(variable); first < pitch; first += 4) {
        VertexValues values = {.floats = variable->floats + first, .pitch = pitch, .width = MIN(4, pitch - first)};
        interpolate_smoothly(&face, &values, points, plane_at(planes, points, first));
    }
}

static int uniform_index(const Shape *shape, int face)
{
    const Cage *cage = ((const Subdivision *)shape)->cage;
    return cage->face_of_corner[cage->shown[face]];
}

const ShapeMethods SIMD_NAME(subdivision_methods) = {
    .bound = bound,
    .evaluate = evaluate,
    .interpolate = interpolate,
    .uniform_index = uniform_index,
    .parameter_range = parameter_range,
};
