#include "workshop.h"

#include "base/isa.h"

static const float root_half = 0.70710678f;

static Vec3 point_in(FloatList points, int index)
{
    return ((const Vec3 *)points.items)[index];
}

static float basis_weight(const Basis *basis, int index, float t)
{
    const float(*m)[4] = basis->matrix.m;
    return ((m[0][index] * t + m[1][index]) * t + m[2][index]) * t + m[3][index];
}

static void test_bases(Workshop *shop)
{
    const Basis bases[] = {named_basis("bezier", 3), named_basis("b-spline", 1), named_basis("catmull-rom", 1),
                           named_basis("hermite", 2), named_basis("power", 4)};
    const float at_half[][4] = {{1 / 8.f, 3 / 8.f, 3 / 8.f, 1 / 8.f},
                                {1 / 48.f, 23 / 48.f, 23 / 48.f, 1 / 48.f},
                                {-1 / 16.f, 9 / 16.f, 9 / 16.f, -1 / 16.f},
                                {1 / 2.f, 1 / 8.f, 1 / 2.f, -1 / 8.f},
                                {1 / 8.f, 1 / 4.f, 1 / 2.f, 1}};
    for (int i = 0; i < 5; i++) {
        const Basis *u = &bases[i], *v = &bases[(i + 1) % 5];
        int columns = 4 + u->step, rows = 4 + 2 * v->step;
        FloatList points = random_floats(shop, 3 * columns * rows, -1, 1);
        const Shape *shape =
            patch_mesh_new(with_points(shop, points), (PatchAxis){u, columns, false}, (PatchAxis){v, rows, false});
        g_assert_cmpint(shape->face_count, ==, 6);
        check_properties(shape);
        Vec3 expected = {0};
        for (int k = 0; k < 16; k++)
            expected =
                vec3_add(expected, vec3_scale(point_in(points, (2 * v->step + k / 4) * columns + u->step + k % 4),
                                              at_half[i][k % 4] * basis_weight(v, k / 4, 0.3f)));
        assert_near(spot_at(shape, 5, 0.5f, 0.3f).P, expected, 1e-6f);
        assert_near(parameters_at(shape, 5, 0.5f, 0), XYZ(0.75f, 2 / 3.f, 0), 1e-6f);
    }
}

static void test_periodic_meshes(Workshop *shop)
{
    Basis basis = named_basis("b-spline", 1);
    with_points(shop, random_floats(shop, 3 * 3 * 4, -1, 1));
    and_variable(shop, STORAGE_UNIFORM, 1, "each", FLOATS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
    and_variable(shop, STORAGE_VARYING, 1, "corner", FLOATS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
    for (int cubic = 0; cubic < 2; cubic++) {
        const Basis *used = cubic ? &basis : NULL;
        const Shape *shape = patch_mesh_new(&shop->input, (PatchAxis){used, 3, true}, (PatchAxis){used, 4, true});
        check_properties(shape);
        g_assert_cmpint(count_open_edges(shape, (EdgeTolerance){0, cubic ? 1e-3f : 2}), ==, 0);
        g_assert_cmpfloat(variable_at(shape, "each", 7, 0, 0).x, ==, 7);
        g_assert_cmpfloat(variable_at(shape, "corner", 11, 0.5f, 1).x, ==, 1);
    }
}

static void test_heights_and_weights(Workshop *shop)
{
    const Shape *shape = patch_mesh_new(with_positions(shop, "Pz", FLOATS(0, 1, 2, 3, 4, 5)), (PatchAxis){.count = 3},
                                        (PatchAxis){.count = 2});
    assert_near(spot_at(shape, 1, 0.5f, 0.5f).P, XYZ(0.75f, 0.5f, 3), 0);
    Basis basis = named_basis("catmull-rom", 1);
    FloatList heights = random_floats(shop, 16, -1, 1);
    shape = patch_new(with_positions(shop, "Pz", heights), &basis, &basis);
    check_properties(shape);
    assert_near(spot_at(shape, 0, 1, 0).P, XYZ(1, 0, heights.items[6]), 1e-6f);

    shape = patch_new(with_positions(shop, "Pw", FLOATS(0, 0, 0, 1, 3, 0, 0, 3, 0, 1, 0, 1, 3, 3, 0, 3)), NULL, NULL);
    check_properties(shape);
    assert_near(spot_at(shape, 0, 0.5f, 0.5f).P, XYZ(0.75f, 0.5f, 0), 1e-6f);
}

static void test_teapot(Workshop *shop)
{
    const Shape *shape = teapot_new(&shop->input);
    check_properties(shape);
    g_assert_cmpint(shape->face_count, ==, 32);
    g_assert_cmpint(count_open_edges(shape, (EdgeTolerance){1e-5f, 2}), ==, 4 + 4 + 2 * 4);
    for (int step = 0; step <= 4; step++)
        assert_near(spot_at(shape, 21, (float)step / 4, 1).Ng, XYZ(0, 0, 1), 1e-3f);
    assert_near(spot_at(shape, 21, 0.5f, 1).P, XYZ(0, 0, 3), 1e-6f);
    assert_near(spot_at(shape, 0, 0.5f, 0).Ng, XYZ(0, 0, -1), 1e-3f);
    g_assert_cmpfloat(spot_at(shape, 26, 0.5f, 1).Ng.y, >, 0.9f);
    g_assert_cmpfloat(spot_at(shape, 31, 0.5f, 1).Ng.y, <, -0.9f);

    /* The widest ring is a third of the way up the body, and +y a quarter of the way round. */
    assert_near(spot_at(shape, 9, 0, 0).P, XYZ(0, 2, 0.75f), 1e-6f);
    UvRect range = shape->methods->parameter_range(shape, 9);
    assert_near(XYZ(range.u_min, range.v_min, range.v_max), XYZ(0.25f, 1 / 3.0f, 2 / 3.0f), 1e-6f);
}

static void test_nurbs_sphere(Workshop *shop)
{
    static const float circle[9][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}};
    float points[5][9][4];
    for (int row = 0; row < 5; row++)
        for (int i = 0; i < 9; i++) {
            float w = (row % 2 ? root_half : 1) * (i % 2 ? root_half : 1), radius = circle[row][1] * w;
            points[row][i][0] = circle[i][0] * radius;
            points[row][i][1] = circle[i][1] * radius;
            points[row][i][2] = -circle[row][0] * w;
            points[row][i][3] = w;
        }
    const Shape *shape = nurbs_new(with_positions(shop, "Pw", (FloatList){(float *)points, 5 * 9 * 4}),
                                   (NurbsAxis){9, 3, FLOATS(0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4), 0, 4},
                                   (NurbsAxis){5, 3, FLOATS(0, 0, 0, 1, 1, 2, 2, 2), 0, 2}, NULL, false);
    check_properties(shape);
    g_assert_cmpint(count_open_edges(shape, (EdgeTolerance){2e-6f, 2e-4f}), ==, 0);
    for (int i = 0; i < 8 * 9; i++) {
        Spot spot = spot_at(shape, i % 8, 0.3f, (float)(i % 9) / 8);
        assert_near(spot.P, spot.Ng, 1e-4f);
    }
}

/* Control points at the averages of their knots give the parameter itself, whatever the knots. */
static void test_nurbs_knots(Workshop *shop)
{
    NurbsAxis u = {8, 6, FLOATS(-4, -3, -2, -1, 0, 1, 1.5f, 1.5f, 4, 5, 6, 8, 9, 9), 1.25f, 3};
    NurbsAxis v = {3, 2, FLOATS(0, 0, 1, 3, 3), -5, 5};
    Vec3 points[3][8] = {0};
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 8; i++)
            for (int k = 1; k < 6; k++)
                points[row][i] = XYZ(points[row][i].x + u.knots.items[i + k] / 5, v.knots.items[row + 1], 0);
    with_points(shop, (FloatList){(float *)points, 3 * 8 * 3});
    and_variable(shop, STORAGE_UNIFORM, 1, "each", FLOATS(0, 1, 2, 3, 4, 5));
    and_variable(shop, STORAGE_VARYING, 1, "knot", FLOATS(1, 1.5f, 1.5f, 4, 1, 1.5f, 1.5f, 4, 1, 1.5f, 1.5f, 4));
    const Shape *shape = nurbs_new(&shop->input, u, v, NULL, false);
    check_properties(shape);
    g_assert_cmpint(shape->face_count, ==, 4);
    for (int face = 0; face < 4; face++) {
        Vec3 seen = parameters_at(shape, face, 0.3f, 0.6f), P = spot_at(shape, face, 0.3f, 0.6f).P;
        assert_near(P, XYZ(1.25f + 1.75f * seen.x, 3 * seen.y, 0), 2e-6f);
        g_assert_cmpfloat_with_epsilon(variable_at(shape, "knot", face, 0.3f, 0.6f).x, P.x, 2e-6);
    }
    g_assert_cmpfloat(variable_at(shape, "each", 3, 0, 0).x, ==, 5);
}

static void test_weight_of_zero(Workshop *shop)
{
    NurbsAxis arc = {3, 3, FLOATS(0, 0, 0, 1, 1, 1), 0, 1}, line = {2, 2, FLOATS(0, 0, 1, 1), 0, 1};
    with_positions(shop, "Pw", FLOATS(1, 0, 0, 1, 0, 1, 0, 0, -1, 0, 0, 1, 1, 0, 1, 1, 0, 1, 0, 0, -1, 0, 1, 1));
    const Shape *half_pipe = nurbs_new(&shop->input, arc, line, NULL, false);
    check_properties(half_pipe);
    assert_near(spot_at(half_pipe, 0, 0.5f, 1).P, XYZ(0, 1, 1), 1e-6f);
    with_positions(shop, "Pw", FLOATS(0, 0, 0, 1, 1, 0, 0, -1, 0, 1, 0, 1, 1, 1, 0, 1));
    assert_refused(shop, nurbs_new(&shop->input, line, line, NULL, false), "weights in \"Pw\" reach zero");
}

static void test_trim(Workshop *shop)
{
    const float r = root_half;
    TrimCurves loops = {
        .curve_counts = INTS(2, 1),
        .orders = INTS(2, 2, 3),
        .knots = FLOATS(0, 0, 1, 2, 2, 0, 0, 1, 2, 2, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4),
        .min = FLOATS(0, 0, 0),
        .max = FLOATS(2, 2, 4),
        .point_counts = INTS(3, 3, 9),
        .u = FLOATS(-2, 2, 2, 2, -2, -2, 1, r, 0, -r, -1, -r, 0, r, 1),
        .v = FLOATS(-2, -2, 2, 2, 2, -2, 0, r, 1, r, 0, -r, -1, -r, 0),
        .w = FLOATS(1, 1, 1, 1, 1, 1, 1, r, 1, r, 1, r, 1, r, 1),
    };
    const Trim *trim = trim_new(&shop->input, &loops);
    NurbsAxis axis = {2, 2, FLOATS(-3, -3, 3, 3), -3, 3};
    with_points(shop, random_floats(shop, 12, 0, 1));
    for (int trial = 0; trial < 200; trial++) {
        const Shape *shape = nurbs_new(&shop->input, axis, axis, trim, trial % 2);
        float u[WIDEST_LANES], v[WIDEST_LANES], distances[WIDEST_LANES];
        for (int i = 0; i < WIDEST_LANES; i++) {
            u[i] = (float)g_random_int_range(0, 97) / 96;
            v[i] = (float)g_random_int_range(0, 97) / 96;
        }
        shape->methods->trim_distance(shape, &(FacePoints){0, WIDEST_LANES, u, v, WIDEST_LANES}, (float[]){1, 1},
                                      distances);
        for (int i = 0; i < WIDEST_LANES; i++) {
            float x = fabsf(6 * u[i] - 3), y = fabsf(6 * v[i] - 3);
            float in_square = x > 2 && y > 2 ? -hypotf(x - 2, y - 2) : 2 - MAX(x, y);
            float expected = MIN(in_square, hypotf(x, y) - 1) / 4;
            g_assert_cmpfloat_with_epsilon(distances[i], trial % 2 ? -expected : expected, 3e-5);
        }
    }
    g_assert_null(
        nurbs_new(&shop->input, axis, axis, trim_new(&shop->input, &(TrimCurves){0}), false)->methods->trim_distance);
    loops.w.count--;
    assert_refused(shop, trim_new(&shop->input, &loops), "w has 14 numbers, but needs 15");
}

static void test_bad_input(Workshop *shop)
{
    const ShapeInput *input = with_points(shop, random_floats(shop, 12, 0, 1));
    Basis bezier = named_basis("bezier", 3), stuck = named_basis("bezier", 0);
    assert_refused(shop, patch_new(input, &bezier, &bezier), "has 4 points, but needs 16");
    assert_refused(shop, patch_new(input, &stuck, &bezier), "step of the basis is 0");
    assert_refused(shop, patch_mesh_new(input, (PatchAxis){&bezier, 5, false}, (PatchAxis){&bezier, 4, false}),
                   "nu is 5, but with a basis of step 3 it must be 4 plus a multiple of 3");
    assert_refused(shop, patch_mesh_new(input, (PatchAxis){.count = G_MAXINT}, (PatchAxis){.count = G_MAXINT}),
                   "has 4 points");

    NurbsAxis line = {2, 2, FLOATS(0, 0, 1, 1), 0, 1};
    assert_refused(shop, nurbs_new(input, line, (NurbsAxis){2, 2, FLOATS(0, 2, 1, 3), 0, 1}, NULL, false),
                   "1 follows 2");
    assert_refused(shop, nurbs_new(input, line, (NurbsAxis){2, 2, FLOATS(0, 0, 1), 0, 1}, NULL, false),
                   "v has 3 knots");
    assert_refused(shop, nurbs_new(input, (NurbsAxis){2, 3, line.knots, 0, 1}, line, NULL, false),
                   "fewer than its order");
    assert_refused(shop, nurbs_new(input, (NurbsAxis){2, 2, line.knots, 2, 3}, line, NULL, false), "holds no part");
    assert_refused(shop, nurbs_new(input, (NurbsAxis){2, 2, FLOATS(1, 1, 1, 1), 0, 1}, line, NULL, false),
                   "span no range");
}

void add_spline_tests(void)
{
    add_shape_test("patch/bases", test_bases);
    add_shape_test("patch/periodic-meshes", test_periodic_meshes);
    add_shape_test("patch/heights-and-weights", test_heights_and_weights);
    add_shape_test("patch/teapot", test_teapot);
    add_shape_test("nurbs/sphere", test_nurbs_sphere);
    add_shape_test("nurbs/knots", test_nurbs_knots);
    add_shape_test("nurbs/weight-of-zero", test_weight_of_zero);
    add_shape_test("nurbs/trim", test_trim);
    add_shape_test("nurbs/bad-input", test_bad_input);
}
