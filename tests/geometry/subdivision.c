#include "workshop.h"

#define CUBE_POINTS FLOATS(-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1)
#define CUBE_FACES INTS(4, 4, 4, 4, 4, 4), INTS(0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5)
#define OCTAHEDRON_POINTS FLOATS(1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1)
#define OCTAHEDRON_FACES \
    INTS(3, 3, 3, 3, 3, 3, 3, 3), INTS(0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5)
#define NAMES(...) .names = (const char *const[]){__VA_ARGS__}, .count = G_N_ELEMENTS(((const char *[]){__VA_ARGS__}))

static const EdgeTolerance smooth = {4e-6f, 1e-4f}, creased = {4e-6f, 2};

static FloatList jostled(Workshop *shop, FloatList points)
{
    float *moved = (float *)random_floats(shop, points.count, -0.2f, 0.2f).items;
    for (int i = 0; i < points.count; i++)
        moved[i] += points.items[i];
    return (FloatList){moved, points.count};
}

static void test_cube(Workshop *shop)
{
    /* The limit of a vertex of valence n is (n * n * vertex + 4 * edge neighbours + far corners) / (n * (n + 5)). */
    const Shape *shape = subdivision_new(with_points(shop, CUBE_POINTS), "catmull-clark", CUBE_FACES, NULL);
    assert_near(spot_at(shape, 1, 1, 1).P, XYZ(0.5f, 0.5f, 0.5f), 1e-6f);
    assert_near(spot_at(shape, 1, 1, 1).Ng, vec3_normalize(XYZ(1, 1, 1)), 1e-5f);
    assert_near(spot_at(shape, 1, 0.5f, 0.5f).P, XYZ(0, 0, 68 / 81.f), 1e-6f);

    shape = subdivision_new(with_points(shop, jostled(shop, CUBE_POINTS)), "catmull-clark", CUBE_FACES, NULL);
    check_properties(shape);
    g_assert_cmpint(count_open_edges(shape, smooth), ==, 0);
}

static void test_creases(Workshop *shop)
{
    /* An infinitely sharp loop is the B-spline of its vertices. */
    SubdivisionTags tags = {NAMES("crease", "corner", "hole"), INTS(5, 1, 1, 1, 1, 0), INTS(0, 2, 3, 1, 0, 7, 2),
                            FLOATS(10, 1e9f)};
    const Shape *shape = subdivision_new(with_points(shop, CUBE_POINTS), "catmull-clark", CUBE_FACES, &tags);
    check_properties(shape);
    assert_near(spot_at(shape, 0, 0, 0).P, XYZ(-2 / 3.f, -2 / 3.f, -1), 1e-6f);
    assert_near(spot_at(shape, 0, 0.5f, 0).P, XYZ(-11 / 12.f, 0, -1), 1e-6f);
    assert_near(spot_at(shape, 1, 1, 1).P, XYZ(1, 1, 1), 1e-6f);
    g_assert_cmpint(shape->methods->uniform_index(shape, 2), ==, 3);
    g_assert_cmpint(count_open_edges(shape, creased), ==, 4);

    tags = (SubdivisionTags){NAMES("crease", "crease", "corner"), INTS(4, 3, 2, 1, 1, 1), INTS(0, 2, 3, 7, 4, 5, 6),
                             FLOATS(0.5f, 2, 3.5f, 9, 1.5f)};
    shape = subdivision_new(with_points(shop, jostled(shop, CUBE_POINTS)), "catmull-clark", CUBE_FACES, &tags);
    check_properties(shape);
    g_assert_cmpint(count_open_edges(shape, creased), ==, 0);
}

static void test_mixed_faces(Workshop *shop)
{
    FloatList points = FLOATS(2, 0, 0, 1, 2, 0, -1, 1, 0, -1, -1, 0, 1, -2, 0, 2, 0, 2, 1, 2, 2, -1, 1, 2, -1, -1, 2, 1,
                              -2, 2, 0, 0, 3);
    with_points(shop, jostled(shop, points));
    and_variable(shop, STORAGE_VARYING, 3, "flat", points);
    const Shape *shape = subdivision_new(&shop->input, "catmull-clark", INTS(5, 4, 4, 4, 4, 4, 3, 3, 3, 3, 3),
                                         INTS(4, 3, 2, 1, 0, 0, 1, 6, 5, 1, 2, 7, 6, 2, 3, 8, 7, 3, 4, 9, 8, 4, 0, 5, 9,
                                              5, 6, 10, 6, 7, 10, 7, 8, 10, 8, 9, 10, 9, 5, 10),
                                         NULL);
    g_assert_cmpint(shape->face_count, ==, 40);
    check_properties(shape);
    g_assert_cmpint(count_open_edges(shape, smooth), ==, 0);
    assert_near(variable_at(shape, "flat", 0, 1, 0), XYZ(0, -1.5f, 0), 1e-6f);
    assert_near(variable_at(shape, "flat", 0, 1, 1), XYZ(0.4f, 0, 0), 1e-6f);
    assert_near(variable_at(shape, "flat", 7, 1, 1), XYZ(1, 2, 2), 1e-6f);
    assert_near(parameters_at(shape, 7, 0, 0.5f), XYZ(0.5f, 0.75f, 0), 0);
}

/* With no seams a facevertex variable is a vertex one. With seams all around a face, it is linear there. */
static void test_face_variables(Workshop *shop)
{
    const IntList faces[] = {CUBE_FACES};
    FloatList points = jostled(shop, CUBE_POINTS), apart = random_floats(shop, 24, 0, 1);
    Vec3 at_corners[24];
    for (int i = 0; i < 24; i++)
        at_corners[i] = ((const Vec3 *)points.items)[faces[1].items[i]];
    with_positions(shop, "P", points);
    and_variable(shop, STORAGE_FACEVERTEX, 3, "copy", (FloatList){(float *)at_corners, 72});
    and_variable(shop, STORAGE_FACEVARYING, 3, "flat", (FloatList){(float *)at_corners, 72});
    and_variable(shop, STORAGE_FACEVERTEX, 1, "apart", apart);
    SubdivisionTags tags = {NAMES("crease"), INTS(3, 1), INTS(0, 2, 3), FLOATS(1.5f)};
    const Shape *shape = subdivision_new(&shop->input, "catmull-clark", CUBE_FACES, &tags);
    check_properties(shape);
    assert_near(variable_at(shape, "flat", 1, 1, 1), at_corners[6], 0);
    g_assert_cmpfloat_with_epsilon(variable_at(shape, "apart", 1, 0.25f, 0).x,
                                   0.75f * apart.items[4] + 0.25f * apart.items[5], 1e-6);

    tags = (SubdivisionTags){NAMES("facevaryinginterpolateboundary"), INTS(1, 0), .integers = INTS(1)};
    shape = subdivision_new(&shop->input, "catmull-clark", CUBE_FACES, &tags);
    assert_near(variable_at(shape, "flat", 1, 0.7f, 0.2f), spot_at(shape, 1, 0.7f, 0.2f).P, 1e-6f);
}

/* Inside a regular grid the surface is a B-spline. */
static void test_boundaries(Workshop *shop)
{
    Vec3 points[16];
    int indices[9][4];
    for (int row = 0; row < 4; row++)
        for (int i = 0; i < 4; i++)
            points[4 * row + i] = XYZ(i, row, (float)g_random_double());
    for (int i = 0; i < 36; i++)
        indices[i / 4][i % 4] = i / 4 + i / 12 + (const int[]){0, 1, 5, 4}[i % 4];
    const ShapeInput *input = with_points(shop, (FloatList){(float *)points, 48});
    IntList sizes = INTS(4, 4, 4, 4, 4, 4, 4, 4, 4), corners = {(int *)indices, 36};
    Basis basis = named_basis("b-spline", 1);

    const Shape *inside = subdivision_new(input, "catmull-clark", sizes, corners, NULL);
    g_assert_cmpint(inside->face_count, ==, 1);
    assert_near(spot_at(inside, 0, 0.3f, 0.8f).P, spot_at(patch_new(input, &basis, &basis), 0, 0.3f, 0.8f).P, 1e-6f);

    const Shape *sharp =
        subdivision_new(input, "catmull-clark", sizes, corners,
                        &(SubdivisionTags){NAMES("interpolateboundary"), .argument_counts = INTS(0, 0)});
    check_properties(sharp);
    assert_near(spot_at(sharp, 8, 1, 1).P, points[15], 1e-6f);
    g_assert_cmpint(count_open_edges(sharp, smooth), ==, 12);

    const Shape *round =
        subdivision_new(input, "catmull-clark", sizes, corners,
                        &(SubdivisionTags){NAMES("interpolateboundary"), INTS(1, 0), .integers = INTS(2)});
    check_properties(round);
    g_assert_cmpfloat_with_epsilon(spot_at(round, 0, 0, 0).P.x, 1 / 6.f, 1e-6);
}

static void test_loop(Workshop *shop)
{
    /* At valence 4, each neighbour's weight in the limit is 31 / 220. */
    const Shape *shape = subdivision_new(with_points(shop, OCTAHEDRON_POINTS), "loop", OCTAHEDRON_FACES, NULL);
    assert_near(spot_at(shape, 0, 0.3f, 1).P, XYZ(0, 0, 96 / 220.f), 1e-6f);
    assert_near(spot_at(shape, 0, 0.3f, 1).Ng, XYZ(0, 0, 1), 1e-4f);

    const ShapeInput *input = with_points(shop, jostled(shop, OCTAHEDRON_POINTS));
    shape = subdivision_new(input, "loop", OCTAHEDRON_FACES, NULL);
    check_properties(shape);
    g_assert_cmpint(count_open_edges(shape, smooth), ==, 0);

    SubdivisionTags tags = {NAMES("crease", "crease"), INTS(5, 1, 2, 1), INTS(0, 1, 2, 3, 0, 4, 1), FLOATS(10, 2.5f)};
    shape = subdivision_new(input, "loop", OCTAHEDRON_FACES, &tags);
    check_properties(shape);
    g_assert_cmpint(count_open_edges(shape, creased), ==, 0);
}

/* Fins, flipped faces and repeated vertices are common in exported meshes. */
static void test_tangled_meshes(Workshop *shop)
{
    SubdivisionTags tags = {NAMES("interpolateboundary"), .argument_counts = INTS(0, 0)};
    for (int trial = 0; trial < 8; trial++) {
        bool loop = trial % 2;
        int sizes[6], indices[6 * 5], count = 0;
        for (int face = 0; face < 6; face++)
            for (int left = sizes[face] = loop ? 3 : g_random_int_range(3, 6); left > 0; left--)
                indices[count++] = g_random_int_range(0, 9);
        const Shape *shape =
            subdivision_new(with_points(shop, random_floats(shop, 27, -1, 1)), loop ? "loop" : "catmull-clark",
                            (IntList){sizes, 6}, (IntList){indices, count}, &tags);
        for (int face = 0; face < shape->face_count; face++)
            for (int corner = 0; corner < 4; corner++)
                assert_near(spot_at(shape, face, corner & 1 ? 0.99f : 0, corner & 2 ? 1 : 0.01f).P, XYZ(0, 0, 0), 1.8f);
    }
}

static void test_bad_input(Workshop *shop)
{
    const ShapeInput *input = with_points(shop, CUBE_POINTS);
    assert_refused(shop, subdivision_new(input, "doo-sabin", CUBE_FACES, NULL), "scheme is \"doo-sabin\"");
    assert_refused(shop, subdivision_new(input, "loop", CUBE_FACES, NULL), "only triangles");
    assert_refused(shop, subdivision_new(input, "catmull-clark", INTS(2), INTS(0, 1), NULL), "face 0 has 2 vertices");
    const struct {
        SubdivisionTags tags;
        const char *message;
    } cases[] = {
        {{NAMES("crease"), INTS(2, 1), INTS(0, 8), FLOATS(1)}, "names vertex 8"},
        {{NAMES("hole"), INTS(1, 0), .integers = INTS(6)}, "names face 6"},
        {{NAMES("crease"), INTS(3, 1), INTS(0, 1), FLOATS(1)}, "takes 3 integers"},
        {{NAMES("crease"), INTS(2, 0), .integers = INTS(0, 1)}, "0 sharpness values"},
        {{NAMES("corner"), INTS(1, 1), INTS(0), FLOATS(NAN)}, "not finite"},
        {{NAMES("hole"), INTS(1), .integers = INTS(0)}, "need 2 argument counts"},
        {{NAMES("craese"), INTS(2, 1), INTS(0, 1), FLOATS(1)}, "did you mean \"crease\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(shop, subdivision_new(input, "catmull-clark", CUBE_FACES, &cases[i].tags), cases[i].message);
}

void add_subdivision_tests(void)
{
    add_shape_test("subdivision/cube", test_cube);
    add_shape_test("subdivision/creases", test_creases);
    add_shape_test("subdivision/mixed-faces", test_mixed_faces);
    add_shape_test("subdivision/face-variables", test_face_variables);
    add_shape_test("subdivision/boundaries", test_boundaries);
    add_shape_test("subdivision/loop", test_loop);
    add_shape_test("subdivision/tangled-meshes", test_tangled_meshes);
    add_shape_test("subdivision/bad-input", test_bad_input);
}
