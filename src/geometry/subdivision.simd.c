/* Here s and t run over a limit surface. They are a face's u and v, or a quarter or a triangle of that square. */
#include "geometry/subdivision.h"

#include "geometry/bezier.h"
#include "geometry/bilinear.h"

typedef struct Face {
    const LimitSurface *surface;
    const int *vertices;
    bool loop;
    UvRect range; /* of s and t */
} Face;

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

SIMD_INLINE void blend_net(const Face *face, const float *weights, const VertexValues *values, int size, float4 *net)
{
#pragma GCC unroll 28
    for (int i = 0; i < size; i++)
        net[i] = f4_splat(0);
    for (int vertex = 0; vertex < face->surface->vertex_count; vertex++, weights += size) {
        float4 value = f4_load(values->floats + face->vertices[vertex] * values->pitch, values->width) - values->origin;
#pragma GCC unroll 28
        for (int i = 0; i < size; i++)
            net[i] += weights[i] * value;
    }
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

/* Points are sorted into patches a batch at a time. */
enum { BATCH = 512, BATCH_STRIDE = BATCH + WIDEST_LANES };

/*
 * Places are integers, so that each lies in exactly one patch. They are kept off the far edges, and a triangle's
 * are odd in s and even in t, which keeps them off every diagonal.
 */
enum { PLACE_BITS = 24, PLACES = 1 << PLACE_BITS };

typedef struct Batch {
    int vectors;
    vfloat s[BATCH / LANES], t[BATCH / LANES];
    vint column[BATCH / LANES], row[BATCH / LANES];
    unsigned pending[BATCH / LANES]; /* a bit for each point that no patch has taken */
    int first_pending;
} Batch;

/* The points of a batch that lie in one patch, at the patch's own u and v. */
typedef struct Group {
    const LimitPatch *patch;
    FacePoints points;
    float u[BATCH_STRIDE], v[BATCH_STRIDE];
    int members[BATCH];
} Group;

SIMD_INLINE vint v_min_int(vint a, vint b)
{
    return v_select_int(v_less_int(a, b), a, b);
}

static void start_batch(Batch *batch, const Face *face, const FacePoints *points, int first)
{
    int count = MIN(BATCH, points->count - first);
    batch->vectors = batch->first_pending = 0;
    float size = face->range.u_max - face->range.u_min;
    vint last_column = v_splat_int((int)(face->range.u_max * PLACES) - 1);
    vint last_row = v_splat_int((int)(face->range.v_max * PLACES) - 1);
    for (int done = 0; done < count; done += LANES) {
        int i = batch->vectors++;
        vfloat u = v_load(points->u + first + done), v = v_load(points->v + first + done);
        batch->s[i] = face->loop ? u * (1 - v) : face->range.u_min + size * u;
        batch->t[i] = face->range.v_min + size * v;
        vint column = v_min_int(v_truncate(batch->s[i] * (float)PLACES), last_column);
        vint row = v_min_int(v_truncate(batch->t[i] * (float)PLACES), last_row);
        batch->row[i] = face->loop ? row & ~1 : row;
        batch->column[i] = face->loop ? v_min_int(column | 1, PLACES - 1 - batch->row[i]) : column;
        batch->pending[i] = v_bits(v_first(count - done));
    }
}

static const LimitPatch *find_patch(const Face *face, int column, int row)
{
    const LimitNode *node = face->surface->nodes;
    for (int bit = PLACE_BITS;; bit--) {
        int size = 1 << bit, half = face->loop && (column & (size - 1)) + (row & (size - 1)) > size;
        if (node->patches[half] >= 0)
            return &face->surface->patches[node->patches[half]];
        node = &face->surface->nodes[node->children[(column >> (bit - 1) & 1) + 2 * (row >> (bit - 1) & 1)]];
    }
}

SIMD_INLINE unsigned lanes_in_patch(const Face *face, const LimitPatch *patch, vint column, vint row)
{
    int size = (int)(PLACES / patch->cells);
    vint across = column - (int)patch->column * size, up = row - (int)patch->row * size;
    unsigned in_cell = v_bits(v_equal_int((across | up) & -size, v_splat_int(0)));
    if (!face->loop)
        return in_cell;
    unsigned in_far_half = v_bits(v_less_int(v_splat_int(size), across + up));
    return in_cell & (patch->turned ? in_far_half : ~in_far_half);
}

/* Returns false when no points are left. */
static bool take_group(Batch *batch, const Face *face, Group *group)
{
    int vectors = batch->vectors, start = batch->first_pending, count = 0;
    while (start < vectors && !batch->pending[start])
        start++;
    if (start == vectors)
        return false;
    int lane = __builtin_ctz(batch->pending[start]);
    const LimitPatch patch = *(group->patch = find_patch(face, batch->column[start][lane], batch->row[start][lane]));
    for (int i = batch->first_pending = start; i < vectors; i++) {
        unsigned taken = batch->pending[i] & lanes_in_patch(face, &patch, batch->column[i], batch->row[i]);
        if (!taken)
            continue;
        batch->pending[i] &= ~taken;
        vfloat u = batch->s[i] * patch.cells - patch.column, v = batch->t[i] * patch.cells - patch.row;
        u = patch.turned ? 1 - u : u;
        v = patch.turned ? 1 - v : v;
        for (; taken; taken &= taken - 1, count++) {
            lane = __builtin_ctz(taken);
            group->u[count] = u[lane];
            group->v[count] = v[lane];
            group->members[count] = i * LANES + lane;
        }
    }
    v_store(group->u + count, v_splat(0.25f));
    v_store(group->v + count, v_splat(0.25f));
    group->points = (FacePoints){.count = count, .u = group->u, .v = group->v, .stride = BATCH_STRIDE};
    return true;
}

SIMD_INLINE void scatter(const Group *group, const float *from, int width, float factor, float *to, ptrdiff_t stride)
{
    for (int i = 0; i < group->points.count; i++) {
        UNROLLED
        for (ptrdiff_t component = 0; component < width; component++)
            to[component * stride + group->members[i]] = from[component * BATCH_STRIDE + i] * factor;
    }
}

static void evaluate_group(const Face *face, const Anchored *anchored, const Group *group, const SurfacePlanes *planes,
                           int first, int stride)
{
    float4 net[TRIANGLE_NET_SIZE];
    BezierPatch bezier = make_patch(face, group->patch, &anchored->positions, net);
    float results[4][3 * BATCH_STRIDE];
    bezier_evaluate(&bezier, &anchored->to_camera, &group->points,
                    &(SurfacePlanes){results[0], planes->dPdu ? results[1] : NULL, planes->dPdv ? results[2] : NULL,
                                     planes->Ng ? results[3] : NULL});
    float speed = group->patch->cells * (face->range.u_max - face->range.u_min) * (group->patch->turned ? -1.f : 1.f);
    scatter(group, results[0], 3, 1, planes->P + first, stride);
    if (planes->dPdu)
        scatter(group, results[1], 3, speed, planes->dPdu + first, stride);
    if (planes->dPdv)
        scatter(group, results[2], 3, speed, planes->dPdv + first, stride);
    if (planes->Ng)
        scatter(group, results[3], 3, 1, planes->Ng + first, stride);
}

static void evaluate_by_st(const Shape *shape, const Placement *placement, const FacePoints *points,
                           const SurfacePlanes *planes)
{
    Face face = face_of(shape, points->face);
    Anchored anchored = anchor(shape, &face, placement);
    Batch batch;
    Group group;
    for (int first = 0; first < points->count; first += BATCH)
        for (start_batch(&batch, &face, points, first); take_group(&batch, &face, &group);)
            evaluate_group(&face, &anchored, &group, planes, first, points->stride);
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
    Batch batch;
    Group group;
    for (int first = 0; first < points->count; first += BATCH)
        for (start_batch(&batch, face, points, first); take_group(&batch, face, &group);) {
            float4 net[TRIANGLE_NET_SIZE];
            float results[4 * BATCH_STRIDE];
            BezierPatch bezier = make_patch(face, group.patch, values, net);
            bezier_interpolate(&bezier, values->width, &group.points, results);
            scatter(&group, results, values->width, 1, planes + first, points->stride);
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
    if (!cage) {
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
