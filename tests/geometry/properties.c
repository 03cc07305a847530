/* What the renderer relies on, for any shape. */
#include "workshop.h"

#include "base/isa.h"

enum { SIDE = 25, COUNT = SIDE * SIDE, STRIDE = COUNT + WIDEST_LANES };

static float random_between(float low, float high)
{
    return (float)g_random_double_range(low, high);
}

static Placement random_placement(void)
{
    Matrix scale =
        matrix_scaling((Vec3){random_between(0.5f, 2), g_random_boolean() ? 1 : -1, random_between(0.5f, 2)});
    Matrix turn = matrix_rotation(random_between(0, 360), (Vec3){random_between(-1, 1), random_between(-1, 1), 1});
    Matrix move = matrix_translation((Vec3){random_between(-1, 1), random_between(-1, 1), 12});
    Placement placement = {.to_camera = matrix_multiply(&scale, &turn), .perspective = g_random_boolean()};
    placement.to_camera = matrix_multiply(&placement.to_camera, &move);
    g_assert_true(matrix_invert(&placement.to_camera, &placement.from_camera));
    return placement;
}

/* Often against an edge, where the poles and the extraordinary vertices are. */
static float random_start(int depth)
{
    int cells = 1 << depth, cell = g_random_int_range(-cells / 2, cells + cells / 2);
    return (float)CLAMP(cell, 0, cells - 1) / (float)cells;
}

static UvRect random_rect(int u_depth, int v_depth)
{
    float u = random_start(u_depth), v = random_start(v_depth);
    return (UvRect){u, u + ldexpf(1, -u_depth), v, v + ldexpf(1, -v_depth)};
}

static Vec3 point_of(const float *planes, int index)
{
    return (Vec3){planes[index], planes[STRIDE + index], planes[2 * STRIDE + index]};
}

static float diagonal(Box box)
{
    return vec3_length(vec3_sub(box.max, box.min));
}

static void assert_holds(Box box, Vec3 point)
{
    g_assert_cmpfloat(diagonal(box_include(box, point)), ==, diagonal(box));
}

static void check_rect(const Shape *shape, const Placement *placement, int face, UvRect rect)
{
    float u[STRIDE] = {0}, v[STRIDE] = {0}, P[3 * STRIDE], Ng[3 * STRIDE];
    for (int i = 0; i < COUNT; i++) {
        int row = i / SIDE;
        u[i] = rect.u_min + (rect.u_max - rect.u_min) * (float)(i % SIDE) / (SIDE - 1);
        v[i] = rect.v_min + (rect.v_max - rect.v_min) * (float)row / (SIDE - 1);
    }
    shape->methods->evaluate(shape, placement, &(FacePoints){face, COUNT, u, v, STRIDE},
                             &(SurfacePlanes){.P = P, .Ng = Ng});
    Box bound = shape->methods->bound(shape, placement, face, rect);
    Box whole = box_grow(matrix_transform_box(&placement->to_camera, shape->bound), 1e-5f);
    for (int i = 0; i < COUNT; i++) {
        assert_holds(bound, point_of(P, i));
        assert_holds(whole, point_of(P, i));
        g_assert_cmpfloat_with_epsilon(vec3_length(point_of(Ng, i)), 1, 1e-6);
    }
    int any = g_random_int_range(0, COUNT);
    Spot alone = spot_placed(shape, placement, face, u[any], v[any]);
    assert_near(alone.P, point_of(P, any), 0);
    assert_near(alone.Ng, point_of(Ng, any), 0);
}

static void check_bound_closes_in(const Shape *shape, const Placement *placement, int face)
{
    float whole = diagonal(shape->methods->bound(shape, placement, face, (UvRect){0, 1, 0, 1}));
    float part = diagonal(shape->methods->bound(shape, placement, face, random_rect(14, 14)));
    if (shape->form != FACE_RIBBON)
        g_assert_cmpfloat(part, <, whole * 0.02f + 1e-3f);
}

static void check_derivatives(const Shape *shape, const Placement *placement, int face)
{
    const float step = 0x1p-9f;
    float u = shape->form == FACE_RIBBON ? 0.5f : random_between(0.1f, 0.9f), v = random_between(0.1f, 0.9f);
    Spot spot = spot_placed(shape, placement, face, u, v);
    Vec3 du = vec3_sub(spot_placed(shape, placement, face, u + step, v).P,
                       spot_placed(shape, placement, face, u - step, v).P);
    Vec3 dv = vec3_sub(spot_placed(shape, placement, face, u, v + step).P,
                       spot_placed(shape, placement, face, u, v - step).P);
    assert_near(spot.dPdu, vec3_scale(du, 0.5f / step), 2e-3f * (1 + vec3_length(spot.dPdu)));
    assert_near(spot.dPdv, vec3_scale(dv, 0.5f / step), 2e-3f * (1 + vec3_length(spot.dPdv)));
    if (shape->form != FACE_SPECK)
        assert_near(spot.Ng, vec3_normalize(vec3_cross(spot.dPdu, spot.dPdv)), shape->form == FACE_RIBBON ? 1 : 2e-3f);

    for (int i = 0; i < shape->variable_count; i++)
        if (g_str_equal(shape->variables[i].name, "copy"))
            assert_near(matrix_transform_point(&placement->to_camera, variable_at(shape, "copy", face, u, v)), spot.P,
                        3e-5f);
}

void check_properties(const Shape *shape)
{
    g_assert_nonnull(shape);
    g_assert_cmpint(shape->face_count, >, 0);
    for (int trial = 0; trial < MAX(48, 2 * shape->face_count); trial++) {
        Placement placement = random_placement();
        int face = trial % shape->face_count;
        check_rect(shape, &placement, face, random_rect(g_random_int_range(0, 8), g_random_int_range(0, 8)));
        if (trial < shape->face_count)
            check_rect(shape, &placement, face, (UvRect){0, 1, 0, 1});
        check_bound_closes_in(shape, &placement, face);
        check_derivatives(shape, &placement, face);
    }
}

enum { EDGE_SPOTS = 7 };

typedef struct Edge {
    Spot spots[EDGE_SPOTS];
} Edge;

static Edge edge_of(const Shape *shape, const Placement *placement, int face, int side)
{
    static const float along[EDGE_SPOTS] = {0, 0x1p-6f, 0x1.555558p-2f, 0.5f, 1 - 0x1.555558p-2f, 1 - 0x1p-6f, 1};
    Edge edge;
    for (int i = 0; i < EDGE_SPOTS; i++) {
        float across = (float)(side & 1);
        edge.spots[i] = spot_placed(shape, placement, face, side < 2 ? along[i] : across, side < 2 ? across : along[i]);
    }
    return edge;
}

static bool edges_meet(const Edge *a, const Edge *b, bool reversed, EdgeTolerance tolerance)
{
    for (int i = 0; i < EDGE_SPOTS; i++)
        if (vec3_length(vec3_sub(a->spots[i].P, b->spots[reversed ? EDGE_SPOTS - 1 - i : i].P)) > tolerance.position)
            return false;
    for (int i = 0; i < EDGE_SPOTS; i++)
        assert_near(a->spots[i].Ng, b->spots[reversed ? EDGE_SPOTS - 1 - i : i].Ng, tolerance.normal);
    return true;
}

static bool is_collapsed(const Edge *edge, EdgeTolerance tolerance)
{
    Edge point;
    for (int i = 0; i < EDGE_SPOTS; i++)
        point.spots[i] = edge->spots[0];
    return edges_meet(edge, &point, false, tolerance);
}

int count_open_edges(const Shape *shape, EdgeTolerance tolerance)
{
    Placement placement = random_placement();
    int count = 4 * shape->face_count, open = 0;
    g_autofree Edge *edges = g_new(Edge, count);
    for (int i = 0; i < count; i++)
        edges[i] = edge_of(shape, &placement, i / 4, i % 4);
    for (int i = 0; i < count; i++) {
        if (is_collapsed(&edges[i], tolerance))
            continue;
        int neighbours = 0;
        for (int other = 0; other < count; other++)
            neighbours += other != i && (edges_meet(&edges[i], &edges[other], false, tolerance) ||
                                         edges_meet(&edges[i], &edges[other], true, tolerance));
        g_assert_cmpint(neighbours, <=, 1);
        open += neighbours == 0;
    }
    return open;
}
