#include "geometry/polygon.h"

#include "geometry/input.h"
#include "geometry/triangulate.h"

#include <string.h>

typedef struct Outlines {
    const char *request;
    bool general;        /* loops may be concave, and `loop_counts` groups them */
    IntList loop_counts; /* a polygon's first loop is its outline, and the rest are holes */
    IntList sizes, indices;
} Outlines;

/* 3 or 4 if all loops have that many sides, and otherwise 0. */
static int common_sides(IntList sizes)
{
    for (int i = 1; i < sizes.count; i++)
        if (sizes.items[i] != sizes.items[0])
            return 0;
    return sizes.count > 0 && (sizes.items[0] == 3 || sizes.items[0] == 4) ? sizes.items[0] : 0;
}

/* A strip, and not a fan, so that the pieces do not crowd into slivers at one vertex. */
static void cut_convex(int first, int size, int polygon, GArray *pieces)
{
    for (int left = first, right = first + 1, next_left = first + size - 1; right < next_left;
         left = next_left--, right++) {
        PolygonPiece piece = {{left, right, next_left, right + 1}, polygon};
        g_array_append_val(pieces, piece);
    }
}

static bool cut_general(const ShapeInput *input, const char *request, const Loops *loops, int first, int polygon,
                        GArray *pieces)
{
    if (loops->count == 1 && loop_is_convex(loops)) {
        cut_convex(first, loops->sizes[0], polygon, pieces);
        return true;
    }
    if (loops->corner_count > MOST_CONCAVE_CORNERS)
        return REFUSE(input, "%s: polygon %d has %d vertices, and the limit for a concave one is %d", request, polygon,
                      loops->corner_count, MOST_CONCAVE_CORNERS);
    g_autoptr(GArray) triangles = triangulate(loops);
    for (guint i = 0; i < triangles->len; i++) {
        const int *corners = g_array_index(triangles, PolygonTriangle, i).corners;
        PolygonPiece piece = {{first + corners[0], first + corners[1], first + corners[2], first + corners[2]},
                              polygon};
        g_array_append_val(pieces, piece);
    }
    return true;
}

static bool cut_polygons(const ShapeInput *input, const Outlines *outlines, PolygonMesh *mesh)
{
    g_autoptr(GArray) pieces = g_array_sized_new(FALSE, FALSE, sizeof(PolygonPiece), outlines->sizes.count);
    for (int polygon = 0, loop = 0, first = 0; loop < outlines->sizes.count; polygon++) {
        Loops loops = {.points = mesh->points,
                       .indices = mesh->indices + first,
                       .sizes = outlines->sizes.items + loop,
                       .count = outlines->general ? outlines->loop_counts.items[polygon] : 1};
        for (int i = 0; i < loops.count; i++)
            loops.corner_count += loops.sizes[i];
        if (loops.sizes[0] < 3)
            report_warning(input->diagnostics, input->where, "%s: a polygon with fewer than 3 vertices is left out",
                           outlines->request);
        else if (!outlines->general)
            cut_convex(first, loops.corner_count, polygon, pieces);
        else if (!cut_general(input, outlines->request, &loops, first, polygon, pieces))
            return false;
        loop += loops.count;
        first += loops.corner_count;
    }
    mesh->shape.face_count = (int)pieces->len;
    mesh->pieces = input_share(input, pieces->data, sizeof(PolygonPiece) * pieces->len);
    return true;
}

/* How a concave polygon is cut depends on its shape, but all poses of a moving one need the same faces. */
static bool reuse_pieces(const ShapeInput *input, const Outlines *outlines, PolygonMesh *mesh)
{
    const Shape *earlier = input->earlier_pose;
    if (!outlines->general || !earlier || earlier->methods != mesh->shape.methods)
        return false;
    const PolygonMesh *model = (const PolygonMesh *)earlier;
    if (!model->pieces || model->corner_count != mesh->corner_count || model->polygon_count != mesh->polygon_count ||
        memcmp(model->indices, mesh->indices, sizeof(int) * mesh->corner_count) != 0)
        return false;
    mesh->pieces = model->pieces;
    mesh->shape.face_count = earlier->face_count;
    return true;
}

static bool check_loop_counts(const ShapeInput *input, const Outlines *outlines)
{
    int loop_count;
    if (!input_sum_sizes(input, outlines->request, "the loop count of polygon", outlines->loop_counts, 1, &loop_count))
        return false;
    return loop_count == outlines->sizes.count ||
           REFUSE(input, "%s: the loop counts add up to %d, but there are %d vertex counts", outlines->request,
                  loop_count, outlines->sizes.count);
}

static const Shape *mesh_new(const ShapeInput *input, const Outlines *outlines, Positions positions)
{
    ElementCounts counts;
    if ((outlines->general && !check_loop_counts(input, outlines)) ||
        !input_check_mesh(input, outlines->request, outlines->sizes, outlines->indices, positions, &counts))
        return NULL;
    if (outlines->general)
        counts.uniform = outlines->loop_counts.count;

    PolygonMesh *mesh = ARENA_NEW(input->arena, PolygonMesh, 1);
    mesh->shape = (Shape){.methods = SIMD_PICK(polygon_methods), .form = FACE_BILINEAR, .st_from_position = true};
    mesh->points = input_keep_points(input, outlines->request, positions, &mesh->shape.bound);
    if (!mesh->points || !input_keep_variables(input, outlines->request, counts, &mesh->shape))
        return NULL;
    mesh->indices = input_share(input, outlines->indices.items, sizeof(int) * outlines->indices.count);
    mesh->corner_count = outlines->indices.count;
    mesh->shape.face_count = mesh->polygon_count = (int)counts.uniform;
    mesh->sides = common_sides(outlines->sizes);

    bool as_given = outlines->general ? mesh->sides == 3 && counts.uniform == outlines->sizes.count : mesh->sides != 0;
    return as_given || reuse_pieces(input, outlines, mesh) || cut_polygons(input, outlines, mesh) ? &mesh->shape : NULL;
}

/* For a single polygon, whose loops take the positions in order. */
static const Shape *unindexed_new(const ShapeInput *input, Outlines outlines, Positions positions)
{
    g_autofree int *indices = g_new(int, positions.count);
    for (int i = 0; i < positions.count; i++)
        indices[i] = i;
    outlines.indices = (IntList){indices, positions.count};
    return mesh_new(input, &outlines, positions);
}

const Shape *polygon_new(const ShapeInput *input)
{
    Positions positions;
    if (!input_find_positions(input, "Polygon", false, &positions))
        return NULL;
    if (positions.count < 3) {
        (void)REFUSE(input, "Polygon has %d points, but needs at least 3", positions.count);
        return NULL;
    }
    return unindexed_new(input, (Outlines){.request = "Polygon", .sizes = {&positions.count, 1}}, positions);
}

const Shape *general_polygon_new(const ShapeInput *input, IntList sizes)
{
    Outlines outlines = {
        .request = "GeneralPolygon", .general = true, .loop_counts = {&sizes.count, 1}, .sizes = sizes};
    Positions positions;
    int count;
    if (!input_find_positions(input, outlines.request, false, &positions) ||
        !input_sum_sizes(input, outlines.request, "the vertex count of loop", sizes, 1, &count) ||
        !input_check_position_count(input, outlines.request, positions, count))
        return NULL;
    return unindexed_new(input, outlines, positions);
}

static const Shape *indexed_new(const ShapeInput *input, const Outlines *outlines)
{
    Positions positions;
    return input_find_positions(input, outlines->request, false, &positions) ? mesh_new(input, outlines, positions)
                                                                             : NULL;
}

const Shape *polygon_mesh_new(const ShapeInput *input, IntList sizes, IntList indices)
{
    return indexed_new(input, &(Outlines){.request = "PointsPolygons", .sizes = sizes, .indices = indices});
}

const Shape *general_polygon_mesh_new(const ShapeInput *input, IntList loop_counts, IntList sizes, IntList indices)
{
    return indexed_new(input, &(Outlines){.request = "PointsGeneralPolygons",
                                          .general = true,
                                          .loop_counts = loop_counts,
                                          .sizes = sizes,
                                          .indices = indices});
}
