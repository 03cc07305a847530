/* Curves and points. */
#include "workshop.h"

#include <string.h>

static void test_linear_curves(Workshop *shop)
{
    with_points(shop, FLOATS(0, 0, 0, 0, 2, 0, 5, 0, 0, 5, 1, 0, 5.5f, 2, 0));
    and_variable(shop, STORAGE_VARYING, 1, "width", FLOATS(0.4f, 0, 0.2f, 0.2f, 0.2f));
    and_variable(shop, STORAGE_UNIFORM, 1, "each", FLOATS(8, 9));
    const Shape *shape = curves_new(&shop->input, NULL, INTS(2, 3), false);
    check_properties(shape);
    g_assert_true(shape->faces_camera);
    g_assert_cmpfloat_with_epsilon(fabsf(spot_at(shape, 0, 1, 0.5f).P.x), 0.1f, 1e-6);
    assert_near(spot_at(shape, 0, 1, 1).Ng, XYZ(0, 0, -1), 1e-6f);
    assert_near(spot_at(shape, 1, 0, 1).P, spot_at(shape, 2, 0, 0).P, 0);
    assert_near(parameters_at(shape, 2, 0.5f, 0.5f), XYZ(0.5f, 0.75f, 0), 0);
    g_assert_cmpfloat(variable_at(shape, "each", 2, 0, 0).x, ==, 9);

    const Shape *corner = curves_new(with_points(shop, FLOATS(0, 0, 0, 0, 3, 0, 3, 3, 0)), NULL, INTS(3), false);
    g_assert_cmpfloat_with_epsilon(fabsf(spot_at(corner, 0, 0, 1).P.x), 0.5f, 1e-6);
}

static void test_cubic_curves(Workshop *shop)
{
    Basis basis = named_basis("catmull-rom", 1);
    FloatList points = random_floats(shop, 3 * 9, -1, 1);
    with_points(shop, points);
    and_variable(shop, STORAGE_CONSTANT, 1, "constantwidth", FLOATS(0.1f));
    and_variable(shop, STORAGE_VARYING, 1, "along", FLOATS(0, 1, 2, 3, 4));
    const Shape *open = curves_new(&shop->input, &basis, INTS(4, 5), false);
    check_properties(open);
    g_assert_cmpint(open->face_count, ==, 3);
    assert_near(spot_at(open, 2, 0.5f, 1).P, ((const Vec3 *)points.items)[7], 1e-6f);
    g_assert_cmpfloat_with_epsilon(vec3_length(spot_at(open, 1, 0, 0.3f).dPdu), 0.1f, 1e-6);
    g_assert_cmpfloat_with_epsilon(variable_at(open, "along", 2, 0, 0.25f).x, 3.25f, 1e-6);

    with_points(shop, points);
    and_variable(shop, STORAGE_VARYING, 1, "width", random_floats(shop, 9, 0.1f, 0.2f));
    const Shape *closed = curves_new(&shop->input, &basis, INTS(4, 5), true);
    check_properties(closed);
    assert_near(spot_at(closed, 8, 0, 1).P, spot_at(closed, 4, 0, 0).P, 1e-6f);
}

static void test_curve_normals(Workshop *shop)
{
    Basis basis = named_basis("bezier", 3);
    with_points(shop, FLOATS(0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 3, 0));
    const Shape *shape =
        curves_new(and_variable(shop, STORAGE_VARYING, 3, "N", FLOATS(1, 0, 0, 0, 0, 1)), &basis, INTS(4), false);
    check_properties(shape);
    g_assert_false(shape->faces_camera);
    assert_near(spot_at(shape, 0, 0, 0).Ng, XYZ(1, 0, 0), 1e-6f);
    assert_near(spot_at(shape, 0, 1, 1).P, XYZ(0.5f, 3, 0), 1e-6f);
}

static void test_rational_curve(Workshop *shop)
{
    Basis basis = named_basis("bezier", 3);
    const float third = 1 / 3.f;
    with_positions(shop, "Pw",
                   FLOATS(1, 0, 0, 1, third, 2 * third, 0, third, -third, 2 * third, 0, third, -1, 0, 0, 1));
    const Shape *half_circle = curves_new(&shop->input, &basis, INTS(4), false);
    check_properties(half_circle);
    g_assert_cmpfloat_with_epsilon(vec3_length(spot_at(half_circle, 0, 0.5f, 0.3f).P), 1, 1e-6);
}

static void test_curve_counts(Workshop *shop)
{
    Basis basis = named_basis("bezier", 3);
    const ShapeInput *input = with_points(shop, random_floats(shop, 12, 0, 1));
    assert_refused(shop, curves_new(input, &basis, INTS(2, 2), false), "is 2, but must be at least 4");
    assert_refused(shop, curves_new(input, NULL, INTS(2, 3), false), "has 4 points, but needs 5");
    and_variable(shop, STORAGE_VARYING, 1, "width", FLOATS(1, 2, 3));
    assert_refused(shop, curves_new(input, &basis, INTS(4), false), "\"width\" has 3 numbers, but needs 2");

    with_points(shop, random_floats(shop, 12, 0, 1));
    and_variable(shop, STORAGE_VARYING, 1, "width", FLOATS(0, 1, 1, 0));
    g_assert_cmpfloat(variable_at(curves_new(input, &basis, INTS(4), false), "width", 0, 0, 0.5f).x, ==, 0.75f);
    g_assert_nonnull(strstr(shop->messages->str, "warning"));
    g_string_truncate(shop->messages, 0);
}

static void test_points(Workshop *shop)
{
    with_positions(shop, "P", FLOATS(0, 0, 0, 3, 1, 2));
    const Shape *shape = points_new(and_variable(shop, STORAGE_VARYING, 1, "width", FLOATS(0.2f, 3)));
    check_properties(shape);
    for (int step = 0; step <= 8; step++) {
        Spot rim = spot_at(shape, 1, (float)step / 8, 1);
        g_assert_cmpfloat_with_epsilon(vec3_length(vec3_sub(rim.P, XYZ(3, 1, 2))), 1.5f, 1e-6);
        g_assert_cmpfloat(rim.P.z, ==, 2);
    }
    Placement stretched = {.to_camera = matrix_scaling(XYZ(5, 2, 1)),
                           .from_camera = matrix_scaling(XYZ(0.2f, 0.5f, 1))};
    assert_near(spot_placed(shape, &stretched, 0, 1, 0.5f).P, XYZ(0.2f, 0, 0), 1e-6f);
    assert_near(spot_placed(shape, &stretched, 0, 0.5f, 0).P, XYZ(0, 0.2f, 0), 1e-6f);
    Spot middle = spot_at(shape, 0, 0.5f, 0.5f);
    assert_near(vec3_normalize(vec3_cross(middle.dPdu, middle.dPdv)), middle.Ng, 1e-6f);
    g_assert_cmpfloat(variable_at(shape, "width", 1, 0, 0).x, ==, 3);
}

/* A large cloud is kept in another order, and each point must take its own values along. */
static void test_large_cloud(Workshop *shop)
{
    enum { COUNT = 5000 };
    g_autofree float *positions = g_new(float, 3 * COUNT), *numbers = g_new(float, COUNT);
    for (int i = 0; i < COUNT; i++) {
        numbers[i] = (float)i;
        memcpy(positions + 3L * i, (float[]){(float)(i * 37 % 101), (float)(i * 11 % 53), 0}, sizeof(float[3]));
    }
    with_positions(shop, "P", (FloatList){positions, 3 * COUNT});
    and_variable(shop, STORAGE_CONSTANT, 1, "constantwidth", FLOATS(0.5f));
    const Shape *shape = points_new(and_variable(shop, STORAGE_VERTEX, 1, "number", (FloatList){numbers, COUNT}));
    bool seen[COUNT] = {false};
    for (int face = 0; face < COUNT; face++) {
        int i = (int)variable_at(shape, "number", face, 0, 0).x;
        assert_near(spot_at(shape, face, 1, 0.5f).P, XYZ(positions[3L * i] + 0.25f, positions[3L * i + 1], 0), 1e-5f);
        g_assert_false(seen[i]);
        seen[i] = true;
    }
}

void add_strand_tests(void)
{
    add_shape_test("curves/linear", test_linear_curves);
    add_shape_test("curves/cubic", test_cubic_curves);
    add_shape_test("curves/normals", test_curve_normals);
    add_shape_test("curves/rational", test_rational_curve);
    add_shape_test("curves/counts", test_curve_counts);
    add_shape_test("points/discs", test_points);
    add_shape_test("points/large", test_large_cloud);
}
