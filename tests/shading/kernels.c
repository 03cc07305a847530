/* One shader at a time: arithmetic, control flow, arrays, derivatives and the guards. */
#include "rig.h"

static void lay_finely(Rig *rig)
{
    rig_lay(rig, (const int[][2]){{41, 25}}, 1);
    rig_shade(rig);
}

static void test_trigonometry(void)
{
    g_autoptr(Rig) rig = rig_run("surface a() { Ci = color(sin(u * 512), cos(v * -64), atan(v - 0.5, u - 0.5)); }");
    lay_finely(rig);
    ASSERT_EVERYWHERE(rig, GRID_CI, 4e-7, sin(u * 512), cos(v * -64), atan2(v - 0.5, u - 0.5));
}

static void test_powers(void)
{
    g_autoptr(Rig) rig =
        rig_run("surface a() { Ci = color(exp(u * 64) * exp(v * -16), log(u * 1024 + 1), pow(u * 4, v * 8)); }");
    lay_finely(rig);
    ASSERT_EVERYWHERE(rig, GRID_CI, 2e-6, exp(u * 64 - v * 16), log(u * 1024 + 1), pow(u * 4, v * 8));
}

static void test_exact_values(void)
{
    g_autoptr(Rig) rig = rig_run("surface a(float zero = 0) {"
                                 "  float n = round(v * 4);"
                                 "  Ci = color(pow(10, n), pow(-2, n), pow(zero, n));"
                                 "  Oi = color(cos(zero) + sin(zero), exp(zero) + log(zero + 1), exp(zero - 500)); }");
    ASSERT_EVERYWHERE(rig, GRID_CI, 0, pow(10, v * 4), pow(-2, v * 4), v == 0);
    ASSERT_EVERYWHERE(rig, GRID_OI, 0, 1, 1, 0);
}

static void test_integers(void)
{
    g_autoptr(Rig) rig = rig_run("#include <ribtide/shader.h>\n"
                                 "param int k = 3;\n"
                                 "surface a(void) { int n = (int)(v * 4) - 2;"
                                 "  Ci = (color){17 / (n * k), (n * 100) >> 2, ((n + 2) << (n + 2)) ^ 5}; }");
    ASSERT_COLOR(rig, v == 0.5 ? 0 : 17 / (int)(v * 12 - 6), v * 100 - 50, ((int)(v * 4) << (int)(v * 4)) ^ 5);
}

static double tangle(double u, double v)
{
    double sum = 0;
    for (int i = 0; i < 9; i++) {
        if (i > u * 8.5)
            break;
        if (i == (int)(v * 4))
            continue;
        for (int j = 0;; j++) {
            if (j * j > i + v * 4.1)
                break;
            sum += j % 2 ? 1 : 10;
            if (sum > 70)
                return -i;
        }
    }
    return sum;
}

#define TANGLE(extra)                                               \
    "float tangle(float a, b) { float sum = 0, i, j;"               \
    "  for (i = 0; i < 9; i += 1) {"                                \
    "    if (i > a * 8.5) break;"                                   \
    "    if (i == floor(b * 4)) continue;"                          \
    "    for (j = 0; 1 > 0; j += 1) {"                              \
    "      if (j * j > i + b * 4.1) break;"                         \
    "      if (mod(j, 2) == 1) sum += 1; else sum += 10 " extra ";" \
    "      if (sum > 70) return -i; } }"                            \
    "  return sum; }"                                               \
    "surface a() { Ci = color(tangle(u, v), 0, 0); if (v > 0.6) Ci = color(0, tangle(v, u), 0); }"

static void test_divergent_loops(void)
{
    g_autoptr(Rig) rig = rig_run(TANGLE(""));
    ASSERT_COLOR(rig, v > 0.6 ? 0 : tangle(u, v), v > 0.6 ? tangle(v, u) : 0, 0);
}

static void test_cuts_in_divergent_loops(void)
{
    g_autoptr(Rig) rig = rig_run(TANGLE("* Du(u)"));
    ASSERT_COLOR(rig, v > 0.6 ? 0 : tangle(u, v), v > 0.6 ? tangle(v, u) : 0, 0);
}

static void test_uniform_loop_carries_values(void)
{
    g_autoptr(Rig) rig = rig_run("surface a(float turns = 5) { float i, x = u, y = v, old, scale = 1, slope = 0;"
                                 "  for (i = 0; i < turns; i += 1) { old = x; x = y; y = old; scale *= 2; }"
                                 "  for (i = 0; i < turns; i += 1) slope += Du(u * i) * scale;"
                                 "  Ci = color(x, y, slope + i); }");
    ASSERT_COLOR(rig, v, u, 325);
}

static void test_arrays(void)
{
    g_autoptr(Rig) rig = rig_run("surface a(float table[5] = {3, 1, 4, 1, 5}) {"
                                 "  float i, own[5] = {0, 0, 0, 0, 0}, sum = 0, n = round(v * 4);"
                                 "  if (u > 0.4) own[n] = 7;"
                                 "  for (i = 0; i < 5; i += 1) own[i] += Du(u * i);"
                                 "  for (i = 0; i < 5; i += 1) sum += own[i];"
                                 "  Ci = color(table[n], own[n], sum); }");
    const double table[] = {3, 1, 4, 1, 5};
    ASSERT_COLOR(rig, table[(int)(v * 4)], v * 4 + 7 * (u > 0.4), 10 + 7 * (u > 0.4));
}

static void test_derivatives_are_exact_for_quadratics(void)
{
    g_autoptr(Rig) rig =
        rig_run("surface a() { float f = u * u + 3 * u * v - v * v; Ci = color(Du(f), Dv(f), Du(Dv(f))); }");
    rig_lay(rig, (const int[][2]){{3, 3}, {3, 4}, {19, 3}, {5, 9}, {5, 3}}, 5);
    rig_shade(rig);
    ASSERT_EVERYWHERE(rig, GRID_CI, 2e-4, 2 * u + 3 * v, 3 * u - 2 * v, 3);
}

static void test_derivatives_on_smallest_lattices(void)
{
    g_autoptr(Rig) rig = rig_run("surface a(float k = 2) { Ci = color(Du(k * u * v), Dv(k * u * v), Du(k)); }");
    rig_lay(rig, (const int[][2]){{2, 2}, {2, 2}, {2, 5}, {4, 2}}, 4);
    rig_shade(rig);
    ASSERT_COLOR(rig, 2 * v, 2 * u, 0);

    rig->grid.lattice_count = 0;
    rig_shade(rig);
    ASSERT_COLOR(rig, 0, 0, 0);
}

static void test_derivatives_ignore_idle_points(void)
{
    g_autoptr(Rig) rig = rig_run("surface a() { Ci = 0; if (u > 0.4) { float f = u * u + 0 * sqrt(u - 0.4), i;"
                                 "  for (i = 0; i < 1 + 0 * v + step(2, u); i += 1) f += v;"
                                 "  Ci = color(Du(f), Dv(f), 0); } }");
    ASSERT_COLOR(rig, u > 0.4 ? 2 * u : 0, u > 0.4, 0);
}

static void test_points_do_not_depend_on_lanes(void)
{
    g_autoptr(Rig) rig = rig_run("surface a() { float n = 0; while (n < 9 * noise(P * 5)) n += 0.25 + u;"
                                 "  Ci = color(n, random(), u > 0.3 ? Du(sin(n)) : 0); }");
    ShadingGrid alone = rig->grid;
    rig_lay(rig, (const int[][2]){{3, 3}, {7, 5}, {2, 2}}, 3);
    rig_shade(rig);
    for (int c = 0; c < 3; c++)
        for (int point = 0; point < alone.count; point++)
            rig_assert_value(rig, GRID_CI, c, 9 + point, alone.variables[GRID_CI][c * alone.stride + point], 0);
}

static void test_varying_strings(void)
{
    g_autoptr(Rig) rig =
        rig_run("surface a() { string space = \"world\"; if (u > 0.4) space = concat(\"obj\", \"ect\");"
                "  Ci = color(xcomp(transform(space, P)), match(\"^w.r\", space),"
                "             format(\"%.1f%%\", v) == \"0.5%\" ? 1 : 0); }");
    ASSERT_COLOR(rig, u > 0.4 ? 2 * u : u - 10, u <= 0.4, v == 0.5);
}

static void test_endless_loop(void)
{
    g_autoptr(Rig) rig = rig_run("surface spin() { float x = 0;\n  while (u > 0.9) x += 1;\n  Ci = x; }");
    rig_assert_told(rig, 1, "*.sl:2:3: error: *\"spin\"*never ends*");
    ASSERT_COLOR(rig, 0, 0, 0);
}

static void test_endless_loop_with_cut(void)
{
    g_autoptr(Rig) rig = rig_run("surface a() { float x = u; while (1 > 0) x = Du(x); Ci = x; }");
    rig_assert_told(rig, 1, "*never ends*");
}

static void test_long_loop(void)
{
    g_autoptr(Rig) rig = rig_run("surface a() { float n = 0; while (n < 900000 * v) n += 1; Ci = n; }");
    ASSERT_COLOR(rig, 900000 * v, 900000 * v, 900000 * v);
}

static void test_endless_strings(void)
{
    g_autoptr(Rig) rig = rig_run("surface a() { float n = 0; while (format(\"%d\", n) != \"x\") n += 1; Ci = n; }");
    rig_assert_told(rig, 2, "*different strings*never ends*");
}

static void test_index_outside_array(void)
{
    g_autoptr(Rig) rig = rig_run("surface a(float b[3] = {1, 2, 3}) { float n = round(v * 4);\n"
                                 "  if (n < 3) Ci = b[n];\n"
                                 "  if (n == 4) Ci = b[n * 1000000]; }");
    rig_assert_told(rig, 1, "*.sl:3:*index 4000000 is outside an array of 3\n");
}

static void test_nan_is_named_and_contained(void)
{
    g_autoptr(Rig) rig = rig_new();
    rig_add(rig, "displacement hole() { P += vector(0, 0, v == 0.5 ? 1 / (v - 0.5) : 1); }", NULL, 0);
    rig_add(rig, "surface blot() { Ci = v == 0.25 ? exp(1000 * v) : 1; }", NULL, 0);
    rig_shade(rig);
    rig_assert_told(rig, 0, "*warning*\"hole\"*NaN*for P*warning*\"blot\"*for Ci*");
    ASSERT_EVERYWHERE(rig, GRID_P, 0, u, v, v == 0.5 ? 2 : 3);
    ASSERT_COLOR(rig, v != 0.25, v != 0.25, v != 0.25);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    rig_add_test("/maths/trigonometry", test_trigonometry);
    rig_add_test("/maths/powers", test_powers);
    rig_add_test("/maths/exact-values", test_exact_values);
    rig_add_test("/maths/integers", test_integers);
    rig_add_test("/control/divergent-loops", test_divergent_loops);
    rig_add_test("/control/cuts-in-divergent-loops", test_cuts_in_divergent_loops);
    rig_add_test("/control/uniform-loop", test_uniform_loop_carries_values);
    rig_add_test("/control/arrays", test_arrays);
    rig_add_test("/control/lanes", test_points_do_not_depend_on_lanes);
    rig_add_test("/control/varying-strings", test_varying_strings);
    rig_add_test("/derivatives/quadratics", test_derivatives_are_exact_for_quadratics);
    rig_add_test("/derivatives/smallest-lattices", test_derivatives_on_smallest_lattices);
    rig_add_test("/derivatives/idle-points", test_derivatives_ignore_idle_points);
    rig_add_test("/guards/endless-loop", test_endless_loop);
    rig_add_test("/guards/endless-loop-with-cut", test_endless_loop_with_cut);
    rig_add_test("/guards/long-loop", test_long_loop);
    g_test_add_func("/guards/endless-strings", test_endless_strings);
    rig_add_test("/guards/index", test_index_outside_array);
    rig_add_test("/guards/nan", test_nan_is_named_and_contained);
    return g_test_run();
}
