#include "base/simd.h"

#include <glib.h>
#include <math.h>

static const float awkward[WIDEST_LANES] = {-2.5f, 0.25f, -1e10f, 7, -3,     0.99999994f, -1e-30f, 8388607.5f,
                                            3e9f,  -0.5f, 1.5f,   0, 12.75f, -8388609.0f, 100,     -7.25f};

static void test_lanes_agree_with_the_c_library(void)
{
    for (int first = 0; first < WIDEST_LANES; first += LANES) {
        vfloat x = v_load(awkward + first);
        for (int lane = 0; lane < LANES; lane++) {
            float one = awkward[first + lane];
            g_assert_cmpfloat(v_floor(x)[lane], ==, floorf(one));
            g_assert_cmpfloat(v_sqrt(v_abs(x))[lane], ==, sqrtf(fabsf(one)));
            g_assert_cmpfloat(v_clamp(x, -1, 2)[lane], ==, fminf(fmaxf(one, -1), 2));
            g_assert_cmpfloat(v_select(v_less(x, v_splat(0)), x, v_splat(9))[lane], ==, one < 0 ? one : 9);
        }
    }
}

static void test_nan_gives_way(void)
{
    g_assert_cmpfloat(v_min(v_splat(NAN), v_splat(2))[0], ==, 2);
    g_assert_cmpfloat(v_max(v_splat(NAN), v_splat(2))[0], ==, 2);
    g_assert_cmpfloat(v_clamp(v_splat(NAN), 3, 4)[0], ==, 3);
}

static void test_masks(void)
{
    for (int count = 0; count <= LANES; count++) {
        g_assert_cmphex(v_bits(v_first(count)), ==, (1U << count) - 1);
        g_assert_cmpint(v_any(v_first(count)), ==, count > 0);
        g_assert_cmpint(v_all(v_first(count)), ==, count == LANES);
    }
}

static void test_reductions_see_every_lane(void)
{
    for (int lane = 0; lane < LANES; lane++) {
        vfloat x = v_select(v_equal_int(v_lane_index(), v_splat_int(lane)), v_splat(5), v_splat(1));
        g_assert_cmpfloat(v_sum(x), ==, LANES + 4);
        g_assert_cmpfloat(v_largest(x), ==, 5);
        g_assert_cmpfloat(v_smallest(-x), ==, -5);
    }
}

static void test_gather(void)
{
    vfloat reversed = v_gather(awkward, WIDEST_LANES - 1 - v_lane_index());
    for (int lane = 0; lane < LANES; lane++)
        g_assert_cmpfloat(reversed[lane], ==, awkward[WIDEST_LANES - 1 - lane]);
}

/* This file is built for one instruction set, so main does no arithmetic before it has asked for that set. */
int main(int argc, char **argv)
{
    if (!isa_is_supported(LANES == 16 ? ISA_AVX512 : LANES == 8 ? ISA_AVX2 : ISA_BASELINE)) {
        g_print("1..0 # SKIP this processor lacks " G_STRINGIFY(SIMD_ISA) "\n");
        return 0;
    }
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/simd/lanes-agree-with-the-c-library", test_lanes_agree_with_the_c_library);
    g_test_add_func("/simd/nan-gives-way", test_nan_gives_way);
    g_test_add_func("/simd/masks", test_masks);
    g_test_add_func("/simd/reductions-see-every-lane", test_reductions_see_every_lane);
    g_test_add_func("/simd/gather", test_gather);
    return g_test_run();
}
