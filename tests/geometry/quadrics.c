#include "workshop.h"

#define RADIANS(degrees) ((degrees) * (float)G_PI / 180)

/* The specification's formula for a quadric, before it is turned about z. */
typedef Vec3 Profile(float v);

static void check_quadric(const Shape *shape, float sweep, Profile *profile)
{
    check_properties(shape);
    for (int trial = 0; trial < 64; trial++) {
        int face = trial % shape->face_count;
        float u = (float)g_random_double(), v = (float)g_random_double();
        Vec3 whole = parameters_at(shape, face, u, v), p = profile(whole.y);
        float cos = cosf(RADIANS(sweep) * whole.x), sin = sinf(RADIANS(sweep) * whole.x);
        assert_near(spot_at(shape, face, u, v).P, XYZ(p.x * cos - p.y * sin, p.x * sin + p.y * cos, p.z), 4e-6f);
    }
}

static Vec3 sphere(float v)
{
    float phi = RADIANS(-30 + 120 * v);
    return XYZ(2 * cosf(phi), 0, 2 * sinf(phi));
}

static Vec3 cone(float v)
{
    return XYZ(2 * (1 - v), 0, 3 * v);
}

static Vec3 cylinder(float v)
{
    return XYZ(2, 0, 1 - 3 * v);
}

static Vec3 disk(float v)
{
    return XYZ(2 * (1 - v), 0, 0.5f);
}

static Vec3 hyperboloid(float v)
{
    return XYZ(1 - v, 2 * v, 2 * v - 1);
}

static Vec3 paraboloid(float v)
{
    return XYZ(2 * sqrtf(v), 0, 3 * v);
}

static Vec3 torus(float v)
{
    float phi = RADIANS(40 + 290 * v);
    return XYZ(2 + 0.5f * cosf(phi), 0, 0.5f * sinf(phi));
}

static void test_formulas(Workshop *shop)
{
    const ShapeInput *input = &shop->input;
    check_quadric(sphere_new(input, 2, -1, 5, 300), 300, sphere);
    check_quadric(cone_new(input, 3, 2, -200), -200, cone);
    check_quadric(cylinder_new(input, 2, 1, -2, 45), 45, cylinder);
    check_quadric(disk_new(input, 0.5f, 2, 360), 360, disk);
    check_quadric(hyperboloid_new(input, XYZ(1, 0, -1), XYZ(0, 2, 1), 270), 270, hyperboloid);
    check_quadric(paraboloid_new(input, 2, 0, 3, 360), 360, paraboloid);
    check_quadric(torus_new(input, 2, 0.5f, 40, 330, 100), 100, torus);
}

static void test_seams_and_poles(Workshop *shop)
{
    const ShapeInput *input = &shop->input;
    EdgeTolerance exact = {0, 0};
    const Shape *ball = sphere_new(input, 1.3f, -1.3f, 1.3f, 360);
    g_assert_cmpint(count_open_edges(ball, exact), ==, 0);
    assert_near(spot_at(ball, 0, 0.3f, 0).Ng, XYZ(0, 0, -1), 0);
    assert_near(spot_at(ball, ball->face_count - 1, 0.3f, 1).Ng, XYZ(0, 0, 1), 0);
    g_assert_cmpint(count_open_edges(torus_new(input, 2, 0.7f, 33, 393, -360), exact), ==, 0);
    g_assert_cmpint(count_open_edges(disk_new(input, 1, 2, 360), exact), ==, 4);
    g_assert_cmpint(count_open_edges(paraboloid_new(input, 1, 0, 2, 360), exact), ==, 4);
    assert_near(spot_at(cone_new(input, 1, 1, 360), 0, 0, 1).Ng, vec3_normalize(XYZ(1, 0, 1)), 1e-6f);
}

static void test_variables(Workshop *shop)
{
    and_variable(shop, STORAGE_VARYING, 2, "st", FLOATS(0, 0, 1, 0, 0, 1, 1, 1));
    const Shape *shape = sphere_new(and_variable(shop, STORAGE_UNIFORM, 1, "k", FLOATS(7)), 1, -1, 1, 360);
    for (int face = 0; face < shape->face_count; face++) {
        assert_near(variable_at(shape, "st", face, 0.25f, 0.5f), parameters_at(shape, face, 0.25f, 0.5f), 1e-6f);
        assert_near(variable_at(shape, "k", face, 0.25f, 0.5f), XYZ(7, 0, 0), 0);
    }
}

static void test_bad_input(Workshop *shop)
{
    const ShapeInput *input = &shop->input;
    g_assert_cmpint(sphere_new(input, 0, -1, 1, 360)->face_count, ==, 0);
    g_assert_cmpint(cylinder_new(input, 1, 2, 2, 360)->face_count, ==, 0);
    g_assert_cmpint(paraboloid_new(input, 1, 0, 0, 360)->face_count, ==, 0);
    g_assert_cmpint(disk_new(input, 0, 1, 0)->face_count, ==, 0);
    assert_refused(shop, sphere_new(input, NAN, -1, 1, 360), "Sphere: number 1 of the arguments is not finite");
    and_variable(shop, STORAGE_VARYING, 3, "Cs", FLOATS(1, 0, 0));
    assert_refused(shop, cone_new(input, 1, 1, 360), "\"Cs\" has 3 numbers, but needs 12");
}

void add_quadric_tests(void)
{
    add_shape_test("quadric/formulas", test_formulas);
    add_shape_test("quadric/seams-and-poles", test_seams_and_poles);
    add_shape_test("quadric/variables", test_variables);
    add_shape_test("quadric/bad-input", test_bad_input);
}
