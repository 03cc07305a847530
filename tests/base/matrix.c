#include "base/matrix.h"

#include <glib.h>

enum { TRIALS = 200 };

static void assert_near(Vec3 found, Vec3 expected, float tolerance)
{
    g_assert_cmpfloat(vec3_length(vec3_sub(found, expected)), <=, tolerance);
}

static Vec3 random_vector(GRand *random, double low, double high)
{
    float x = (float)g_rand_double_range(random, low, high), y = (float)g_rand_double_range(random, low, high);
    return (Vec3){x, y, (float)g_rand_double_range(random, low, high)};
}

static Matrix random_placement(GRand *random)
{
    Matrix result = matrix_translation(random_vector(random, -5, 5));
    for (int i = 0; i < 2; i++) {
        Matrix scale = matrix_scaling(random_vector(random, 0.5, 2));
        Matrix turn = matrix_rotation(70, random_vector(random, -1, 1));
        result = matrix_multiply(&scale, &result);
        result = matrix_multiply(&turn, &result);
    }
    return result;
}

static void test_quarter_turns_are_exact(void)
{
    Matrix about_z = matrix_rotation(90, (Vec3){0, 0, 3}), about_x = matrix_rotation(-270, (Vec3){1, 0, 0});
    assert_near(matrix_transform_point(&about_z, (Vec3){1, 0, 0}), (Vec3){0, 1, 0}, 0);
    assert_near(matrix_transform_point(&about_x, (Vec3){0, 1, 0}), (Vec3){0, 0, 1}, 0);
}

static void test_turn_about_a_diagonal(void)
{
    Matrix turn = matrix_rotation(120, (Vec3){1, 1, 1});
    assert_near(matrix_transform_point(&turn, (Vec3){1, 2, 3}), (Vec3){3, 1, 2}, 1e-6f);
}

static void test_the_first_factor_applies_first(void)
{
    Matrix move = matrix_translation((Vec3){1, 0, 0}), grow = matrix_scaling((Vec3){2, 3, -4});
    Matrix both = matrix_multiply(&move, &grow);
    assert_near(matrix_transform_point(&both, (Vec3){1, 1, 1}), (Vec3){4, 3, -4}, 0);
    assert_near(matrix_transform_vector(&both, (Vec3){1, 1, 1}), (Vec3){2, 3, -4}, 0);
    g_assert_cmpfloat(matrix_determinant3(&both), ==, -24);
}

static void test_perspective_divides(void)
{
    Matrix perspective = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 1}, {0, 0, -1, 0}}};
    g_assert_false(matrix_is_affine(&perspective));
    assert_near(matrix_transform_point(&perspective, (Vec3){2, 6, 4}), (Vec3){0.5f, 1.5f, 0.75f}, 0);
}

static void test_singular_matrix_has_no_inverse(void)
{
    Matrix flat = matrix_scaling((Vec3){1, 0, 1}), inverse = matrix_translation((Vec3){7, 0, 0});
    g_assert_false(matrix_invert(&flat, &inverse));
    g_assert_cmpfloat(inverse.m[3][0], ==, 7);
}

static void test_inverse_undoes_and_keeps_normals_square(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < TRIALS; i++) {
        Matrix matrix = random_placement(random), inverse;
        g_assert_true(matrix_invert(&matrix, &inverse));
        g_assert_true(matrix_is_affine(&inverse));
        Vec3 p = random_vector(random, -1, 1), normal = vec3_cross(p, random_vector(random, -1, 1));
        assert_near(matrix_transform_point(&inverse, matrix_transform_point(&matrix, p)), p, 1e-5f);
        float slant = vec3_dot(matrix_transform_vector(&matrix, p), matrix_transform_normal(&inverse, normal));
        g_assert_cmpfloat_with_epsilon(slant, 0, 1e-5);
    }
}

static void test_stretch_and_box_hold_everything(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < TRIALS; i++) {
        Matrix matrix = random_placement(random);
        Vec3 p = random_vector(random, -1, 1);
        float length = vec3_length(matrix_transform_vector(&matrix, p));
        g_assert_cmpfloat(length, <=, matrix_largest_stretch(&matrix) * vec3_length(p));

        Box box = matrix_transform_box(&matrix, (Box){{-1, -1, -1}, {1, 1, 1}});
        Box point = box_include(box_empty(), matrix_transform_point(&matrix, p));
        g_assert_true(point.max.x >= box.min.x && point.max.y >= box.min.y && point.max.z >= box.min.z);
        g_assert_true(point.min.x <= box.max.x && point.min.y <= box.max.y && point.min.z <= box.max.z);
    }
    Matrix turn = matrix_rotation(33, (Vec3){1, 2, 3}), grow = matrix_scaling((Vec3){5, 5, 5});
    Matrix similar = matrix_multiply(&turn, &grow);
    g_assert_cmpfloat_with_epsilon(matrix_largest_stretch(&similar), 5, 1e-5);
    g_assert_true(box_is_empty(matrix_transform_box(&similar, box_empty())));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/matrix/quarter-turns-are-exact", test_quarter_turns_are_exact);
    g_test_add_func("/matrix/turn-about-a-diagonal", test_turn_about_a_diagonal);
    g_test_add_func("/matrix/the-first-factor-applies-first", test_the_first_factor_applies_first);
    g_test_add_func("/matrix/perspective-divides", test_perspective_divides);
    g_test_add_func("/matrix/singular-matrix-has-no-inverse", test_singular_matrix_has_no_inverse);
    g_test_add_func("/matrix/inverse-undoes-and-keeps-normals-square", test_inverse_undoes_and_keeps_normals_square);
    g_test_add_func("/matrix/stretch-and-box-hold-everything", test_stretch_and_box_hold_everything);
    return g_test_run();
}
