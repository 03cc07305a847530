#include "workshop.h"

/* The area seen from +z, of faces that must all turn the same way. */
static float area_of(const Shape *shape, float sign)
{
    float sum = 0;
    for (int face = 0; face < shape->face_count; face++) {
        Spot middle = spot_at(shape, face, 0.5f, 0.5f);
        float area = sign * vec3_cross(middle.dPdu, middle.dPdv).z;
        g_assert_cmpfloat(area, >=, -1e-6f);
        sum += area;
    }
    return sum;
}

static void test_closed_mesh(Workshop *shop)
{
    /* A prism on a pentagon, with one side cut into triangles. */
    IntList sizes = INTS(5, 5, 4, 4, 4, 4, 3, 3);
    IntList indices =
        INTS(4, 3, 2, 1, 0, 5, 6, 7, 8, 9, 0, 1, 6, 5, 1, 2, 7, 6, 2, 3, 8, 7, 3, 4, 9, 8, 4, 0, 5, 4, 5, 9);
    FloatList points = random_floats(shop, 30, -1, 1);
    const Shape *shape = polygon_mesh_new(with_points(shop, points), sizes, indices);
    check_properties(shape);
    g_assert_cmpint(count_open_edges(shape, (EdgeTolerance){0, 2}), ==, 0);
}

static void test_variables(Workshop *shop)
{
    with_points(shop, FLOATS(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 2, 0, 0, 9, 9, 9));
    and_variable(shop, STORAGE_UNIFORM, 1, "each", FLOATS(5, 6));
    and_variable(shop, STORAGE_VARYING, 1, "shared", FLOATS(0, 10, 20, 30, 40));
    and_variable(shop, STORAGE_FACEVARYING, 1, "own", FLOATS(1, 2, 3, 4, 5, 6, 7));
    const Shape *shape = polygon_mesh_new(&shop->input, INTS(4, 3), INTS(0, 1, 2, 3, 1, 4, 2));
    g_assert_true(shape->st_from_position);
    assert_near(spot_at(shape, 1, 0.5f, 1).Ng, XYZ(0, 0, 1), 0);
    g_assert_cmpfloat(variable_at(shape, "each", 1, 0.5f, 0.5f).x, ==, 6);
    g_assert_cmpfloat(variable_at(shape, "shared", 0, 1, 0.5f).x, ==, 15);
    g_assert_cmpfloat(variable_at(shape, "shared", 1, 0, 0.5f).x, ==, 15);
    g_assert_cmpfloat(variable_at(shape, "own", 0, 0, 1).x, ==, 4);
    g_assert_cmpfloat(variable_at(shape, "own", 1, 0.5f, 0.5f).x, ==, 6.25f);

    shape = polygon_new(with_positions(shop, "Pw", FLOATS(0, 0, 0, 1, 4, 0, 0, 2, 0, 1, 0, 0.5f)));
    g_assert_cmpfloat(area_of(shape, 1), ==, 2);
}

/* Appends a star, and returns its area. */
static float add_star(GArray *points, GArray *sizes, Vec3 centre, float least, float most, float direction)
{
    int size = g_random_int_range(6, 24);
    float area = 0;
    Vec3 first = {0}, last = {0};
    for (int i = 0; i <= size; i++) {
        float angle = direction * 2 * (float)G_PI * (float)i / (float)size;
        Vec3 ray = vec3_scale(XYZ(cosf(angle), sinf(angle), 0), (float)g_random_double_range(least, most));
        first = i == 0 ? ray : first;
        ray = i == size ? first : ray;
        area += fabsf(vec3_cross(last, ray).z) / 2;
        last = ray;
        ray = vec3_add(centre, ray);
        g_array_append_vals(points, &ray, i < size ? 3 : 0);
    }
    g_array_append_val(sizes, size);
    return area;
}

static void test_random_holes(Workshop *shop)
{
    for (int trial = 0; trial < 60; trial++) {
        g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(float));
        g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(int));
        float direction = trial % 2 ? 1 : -1, area = add_star(points, sizes, XYZ(0, 0, 0), 2.6f, 6, direction);
        for (int x = -1; x <= 1; x++)
            for (int y = -1; y <= 1; y++)
                if (g_random_boolean())
                    area -= add_star(points, sizes, XYZ(x, y, 0), 0.1f, 0.49f, g_random_boolean() ? 1 : -1);
        const Shape *shape =
            general_polygon_new(with_points(shop, (FloatList){(float *)points->data, (int)points->len}),
                                (IntList){(int *)sizes->data, (int)sizes->len});
        g_assert_cmpfloat_with_epsilon(area_of(shape, direction), area, 1e-3);
        g_assert_cmpint(count_open_edges(shape, (EdgeTolerance){0, 2}), ==, points->len / 3);
    }
}

/* Windows in a wall: everything lines up, and vertices in the middle of straight edges must stay. */
static void test_aligned_holes(Workshop *shop)
{
    FloatList points = FLOATS(0, 0, 0, 2, 0, 0, 5, 0, 0, 5, 1, 0, 5, 5, 0, 0, 5, 0, 0, 2, 0,          //
                              1, 1, 0, 2, 1, 0, 2, 2, 0, 1, 2, 0, 3, 1, 0, 4, 1, 0, 4, 2, 0, 3, 2, 0, //
                              1, 3, 0, 1, 4, 0, 2, 4, 0, 2, 3, 0, 3, 3, 0, 3, 4, 0, 4, 4, 0, 4, 3, 0);
    const Shape *shape = general_polygon_new(with_points(shop, points), INTS(7, 4, 4, 4, 4));
    g_assert_cmpfloat(area_of(shape, 1), ==, 21);
    g_assert_cmpint(count_open_edges(shape, (EdgeTolerance){0, 2}), ==, 23);
}

static void test_odd_outlines(Workshop *shop)
{
    FloatList repeated = FLOATS(0, 0, 0, 2, 0, 0, 2, 0, 0, 2, 2, 0, 1, 1, 0, 0, 2, 0, 0, 0, 0);
    g_assert_cmpfloat(area_of(general_polygon_new(with_points(shop, repeated), INTS(7)), 1), ==, 3);
    g_assert_nonnull(general_polygon_new(with_points(shop, random_floats(shop, 900, -1, 1)), INTS(200, 50, 49, 1)));
}

static void test_poses_share_faces(Workshop *shop)
{
    const Shape *dart = general_polygon_new(with_points(shop, FLOATS(0, 0, 0, 2, 1, 0, 4, 0, 0, 2, 3, 0)), INTS(4));
    shop->input.earlier_pose = dart;
    const Shape *kite = general_polygon_new(with_points(shop, FLOATS(0, 0, 0, 2, -1, 0, 4, 0, 0, 2, 3, 0)), INTS(4));
    g_assert_cmpint(kite->face_count, ==, 2);
    g_assert_cmpfloat(area_of(dart, 1), ==, 4);
    g_assert_cmpfloat(area_of(kite, 1), ==, 8);
}

static void test_bad_input(Workshop *shop)
{
    const ShapeInput *input = &shop->input;
    assert_refused(shop, polygon_new(input), "needs positions");
    assert_refused(shop, polygon_new(with_points(shop, FLOATS(0, 0, 0, 1))), "not a multiple of 3");
    assert_refused(shop, polygon_new(with_points(shop, FLOATS(0, 0, 0, 1, 0, 0))), "at least 3");
    assert_refused(shop, polygon_new(with_points(shop, FLOATS(0, 0, INFINITY))), "number 3 of \"P\" is not finite");
    with_points(shop, random_floats(shop, 12, 0, 1));
    assert_refused(shop, polygon_mesh_new(input, INTS(3), INTS(0, 1, 4)), "index 4 is out of range");
    assert_refused(shop, polygon_mesh_new(input, INTS(3), INTS(0, -1, 2)), "index -1 is out of range");
    assert_refused(shop, polygon_mesh_new(input, INTS(4), INTS(0, 1, 2)), "add up to 4, but there are 3");
    assert_refused(shop, polygon_mesh_new(input, INTS(4, -1), INTS(0, 1, 2)), "is -1");
    assert_refused(shop, polygon_mesh_new(input, INTS(G_MAXINT, G_MAXINT, 5), INTS(0, 1, 2)), "too many");
    assert_refused(shop, general_polygon_new(input, INTS(3, 3)), "has 4 points, but needs 6");
    assert_refused(shop, general_polygon_mesh_new(input, INTS(2), INTS(3), INTS(0, 1, 2)), "loop counts add up to 2");
}

void add_polygon_tests(void)
{
    add_shape_test("polygon/closed-mesh", test_closed_mesh);
    add_shape_test("polygon/variables", test_variables);
    add_shape_test("polygon/random-holes", test_random_holes);
    add_shape_test("polygon/aligned-holes", test_aligned_holes);
    add_shape_test("polygon/odd-outlines", test_odd_outlines);
    add_shape_test("polygon/poses-share-faces", test_poses_share_faces);
    add_shape_test("polygon/bad-input", test_bad_input);
}
