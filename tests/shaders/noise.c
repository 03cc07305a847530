/* Noise has no right values, so these check what shaders rely on: its range, spread, smoothness and independence. */
#include "cases.h"

enum { SIDE = 128 };

/* `expression` may use x, y, z and w, which are scattered over thousands of cells on both sides of the origin. */
static Rig *sample(const char *expression)
{
    g_autofree char *source = g_strdup_printf(
        "surface samples() { float x = (u - 0.5) * 171.3 + v * 21937.7, y = (v - 0.5) * 183.1 + u * 7.7,"
        "z = u * 61.3 - v * 53.9, w = u * 31.1 + v * 47.3; x -= 9000; point p = (x, y, z); Ci = %s; }",
        expression);
    Rig *rig = rig_new();
    rig_lay(rig, (const int[][2]){{SIDE, SIDE}}, 1);
    rig_add(rig, source, NULL, 0);
    rig_shade(rig);
    return rig;
}

static double covariance(const Rig *rig, int a, int b)
{
    double sum = 0;
    for (int i = 0; i < rig->grid.count; i++)
        sum += (rig_value(rig, GRID_CI, a, i) - 0.5) * (rig_value(rig, GRID_CI, b, i) - 0.5);
    return sum / rig->grid.count;
}

static void assert_independent_with_spread(const char *expression, double deviation)
{
    g_autoptr(Rig) rig = sample(expression);
    for (int c = 0; c < 3; c++) {
        double sum = 0;
        for (int i = 0; i < rig->grid.count; i++) {
            float value = rig_value(rig, GRID_CI, c, i);
            g_assert_true(value >= 0 && value <= 1);
            sum += value;
        }

        g_assert_cmpfloat_with_epsilon(sum / rig->grid.count, 0.5, deviation / 25);
        g_assert_cmpfloat_with_epsilon(sqrt(covariance(rig, c, c)), deviation, 0.006);
        g_assert_cmpfloat_with_epsilon(covariance(rig, c, (c + 1) % 3) / (deviation * deviation), 0, 0.04);
    }
}

static void test_spread(void)
{
    static const char *const smooth[] = {
        "noise(x)",
        "noise(x, y)",
        "noise(p)",
        "noise(p, w)",
        "pnoise(p, (50, 60, 70))",
        "(noise(p), noise(p + (2, 0, 0)), noise(p + (0, 2, 2)))",
        "(noise(y, z), noise(-1 - y, -1 - z), noise(-1 - y, z))",
    };
    static const char *const even[] = {
        "cellnoise(x)",
        "cellnoise(x, y)",
        "cellnoise(p, w)",
        "random()",
        "(random(), random(), random())",
        "(cellnoise(p), cellnoise(p + (1, 0, 0)), cellnoise(p + (0, 0, 1)))",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(smooth); i++)
        assert_independent_with_spread(smooth[i], 0.13);
    for (size_t i = 0; i < G_N_ELEMENTS(even); i++)
        assert_independent_with_spread(even[i], 1 / sqrt(12));
}

static void assert_small(const char *expression, double limit)
{
    g_autoptr(Rig) rig = sample(expression);
    ASSERT_EVERYWHERE(rig, GRID_CI, limit, 0, 0, 0);
}

static void test_shape(void)
{
    assert_small("(noise(floor(x)), noise(floor(p)), noise(floor(p), floor(w))) - 0.5", 0);
    assert_small(
        "(noise(floor(y) - 0.001, z) - noise(floor(y), z), noise((y, z, floor(w) - 0.001)) - noise((y, z, floor(w))),"
        "noise(p, floor(w) - 0.001) - noise(p, floor(w)))",
        0.002);
    assert_small("(cellnoise(floor(p) + 0.9) - cellnoise(floor(p)), cellnoise(-0.1) - cellnoise(-1), 0)", 0);
    assert_small("(pnoise(y, 5) - pnoise(y - 15, 5), pnoise(4.9999, z, 5, 3) - pnoise(0, z + 3, 5, 3),"
                 "pnoise((y, z, w), w, (2, 3, 4), 1) - pnoise((y + 2, z - 3, w + 8), w + 1, (2, 3, 4), 1))",
                 0.001);
}

/* Every instruction set must hash alike, or a mixed farm would flicker. The compiler's own arithmetic is the judge. */
static void test_hash_is_portable(void)
{
    const Case cases[] = {
        CASE("float x = cellnoise((v - 3, v + 70000, v)); Ci = x - cellnoise((-3, 70000, 0));", 0),
        CASE("vector x = vector cellnoise(v - 5, v); Ci = x - vector cellnoise(-5, 0);", 0),
    };
    CHECK_CASES("", cases);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/noise/spread", test_spread);
    g_test_add_func("/noise/shape", test_shape);
    rig_add_test("/noise/hash-is-portable", test_hash_is_portable);
    return g_test_run();
}
