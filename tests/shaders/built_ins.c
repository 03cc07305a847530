/* The built-in functions, against values from the specification's formulas, textbooks and the C library. */
#include "cases.h"

static void test_numbers(void)
{
    const Case cases[] = {
        CASE("color(radians(90), degrees(PI / 3), inversesqrt(16))", M_PI / 2, 60, 0.25),
        CASE("color(sin(0.7), cos(0.7), tan(0.7))", sin(0.7), cos(0.7), tan(0.7)),
        CASE("color(asin(-0.3), acos(-0.3), atan(5))", asin(-0.3), acos(-0.3), atan(5)),
        CASE("color(asin(1.0001), acos(-1.0001), sqrt(-0.0001))", M_PI / 2, M_PI, 0),
        CASE("color(atan(1, -1), atan(-1, -1), atan(0, 1))", 0.75 * M_PI, -0.75 * M_PI, 0),
        CASE("color(pow(2, 0.5), pow(-2, 3), pow(0, 0))", M_SQRT2, -8, 1),
        CASE("pow(-2, 0.5)", 0),
        CASE("color(exp(1), log(10), log(81, 3))", M_E, M_LN10, 4),
        CASE("color(mod(7, 3), mod(-7, 3), mod(7, -3))", 1, 2, -2),
        CASE("color(mod(6, 3), mod(0.75, 0.5), mod(1, 0))", 0, 0.25, 0),
        CASE("color(abs(-2), sign(-2), sign(0))", 2, -1, 0),
        CASE("color(floor(-1.5), ceil(-1.5), ceil(2))", -2, -1, 2),
        CASE("color(round(2.5), round(-2.5), round(0.49999997))", 3, -3, 0),
        CASE("color(min(3, 1, 2), max(3, 1, 4, 2), clamp(5, 0, 2))", 1, 4, 2),
        CASE("max(color(1, 5, 2), color(4, 0, 3))", 4, 5, 3),
        CASE("clamp(color(-1, 0.5, 2), 0, 1)", 0, 0.5, 1),
        CASE("clamp(color(-1, 0.5, 2), 1, 0)", 1, 1, 0),
        CASE("mix(color(1, 2, 3), color(5, 2, -1), 0.25)", 2, 2, 2),
        CASE("color(step(1, 0.9), step(1, 1), step(1, 2))", 0, 1, 1),
        CASE("color(smoothstep(1, 3, 0), smoothstep(1, 3, 1.5), smoothstep(1, 3, 4))", 0, 0.15625, 1),
        CASE("color(smoothstep(1, 1, 0.9), smoothstep(1, 1, 1), smoothstep(3, 1, 2))", 0, 1, 0),
        CASE("color(filterstep(1, 0.5, 2.5, \"filter\", \"box\"), filterstep(1, 0, 2), filterstep(1, 2, 2))", 0.75, 0.5,
             1),
        CASE("filterstep(0, 0, 1, \"filter\", \"triangle\")", 0.875),
        CASE("filterstep(0, 0, 1, \"filter\", \"box\", \"width\", 4)", 0.625),
        CASE("filterstep(-0.25, v, \"filter\", \"box\")", 0.75), /* v is 0 here, and 1 in the next row */
    };
    CHECK_CASES("", cases);
}

static void test_c_library(void)
{
    const Case cases[] = {
        CASE("color(sinhf(0.7f), coshf(0.7f), tanhf(-0.7f))", sinh(0.7), cosh(0.7), tanh(-0.7)),
        CASE("color(exp2f(2.5f), log2f(5), log10f(5))", exp2(2.5), log2(5), log10(5)),
        CASE("color(cbrtf(-27), hypotf(3, 4), atan2f(1, 2))", -3, 5, atan2(1, 2)),
        CASE("color(fmodf(-7, 3), fmodf(7, -3), truncf(-1.7f))", -1, 1, -1),
        CASE("color(copysignf(2, -1), fminf(1, 2), fabsf(-1.5f))", -2, 1, 1.5),
        CASE("color(isnan(NAN), isinf(1 / 0.0f), isfinite(1.0f))", 1),
        CASE("color(isnan(INFINITY), isinf(FLT_MAX), isfinite(NAN))", 0),
        CASE("color(abs(-7) / 2, max(7, 3) / 2, max(7, 3.0f) / 2)", 3, 3, 3.5),
        CASE("color(strcmp(\"a\", \"a\"), strcmp(\"a\", \"b\") != 0, M_PI)", 0, 1, M_PI),
        CASE("float kr, kt; fresnel(vector(0, 0, 1), N, 1 / 1.5f, &kr, &kt); Ci = color(kr, kt, 0);", 0.04, 0.96, 0),
        CASE("const float knots[] = {0, 1, 3, 7}; Ci = color(spline(0.5f, knots), arraylength(knots), 0);", 1.8125, 4,
             0),
        CASE("in_space(\"shader\", point(0, 0, 0))", 0, 0, -1),
        CASE("color(time, frame, dtime)", 1.25, 12, 0.5),
    };
    CHECK_CASES("#include <ribtide/shader.h>", cases);
}

static void test_geometry(void)
{
    const Case cases[] = {
        CASE("color(length((2, 3, 6)), distance((1, 1, 1), (3, 4, 7)), (1, 2, 3) . (4, -5, 6))", 7, 7, 12),
        CASE("(1, 2, 3) ^ (4, 5, 6)", -3, 6, -3),
        CASE("normalize((0, 3, -4))", 0, 0.6, -0.8),
        CASE("normalize(vector(0))", 0),
        CASE("color(ptlined((0, 0, 0), (2, 0, 0), (1, 3, 4)), ptlined((0, 0, 0), (2, 0, 0), (5, 4, 0)), 0)", 5, 5, 0),
        CASE("rotate(point(2, 0, 7), PI / 2, point(1, 0, 0), point(1, 0, 5))", 1, 1, 7),
        CASE("faceforward((0, 0, 2), (0, 0, 1), (0, 0, 1))", 0, 0, -2),
        CASE("faceforward((0, 0, 2), (0, 0, 1))", 0, 0, 2),
        CASE("reflect((1, -1, 0), (0, 1, 0))", 1, 1, 0),
        CASE("refract((0.6, -0.8, 0), (0, 1, 0), 0.5)", 0.3, -sqrt(1 - 0.09), 0),
        CASE("refract((0.8, -0.6, 0), (0, 1, 0), 1.5)", 0),
        /* At Brewster's angle half the light is not reflected at all, and the rest by ((n^2 - 1) / (n^2 + 1))^2. */
        CASE("float r, t; fresnel((1.5, -1, 0), (0, 1, 0), 1 / 1.5, r, t); Ci = color(r, t, 0);", 25.0 / 338,
             313.0 / 338, 0),
        CASE("float r, t; vector R, T; fresnel((0.8, -0.6, 0), (0, 1, 0), 1.5, r, t, R, T); Ci = R * r + T;", 0.8, 0.6,
             0),
        CASE("point p = 0; setxcomp(p, 1); setycomp(p, 2); setcomp(p, 2 + v, 3); Ci = p;", 1, 2, 3),
        CASE("color(comp(color(4, 5, 6), 1), zcomp((1, 2, 3)), ycomp((1, 2, 3)))", 5, 3, 2),
        CASE("transform(\"world\", (1, 2, 3))", -9, 2, 3),
        CASE("vtransform(\"world\", \"object\", (1, 2, 3))", 2, 4, 6),
        CASE("ntransform(\"object\", (1, 2, 3))", 0.5, 1, 1.5),
        CASE("transform(\"screen\", (1, 2, 4))", 0.25, 0.5, 0.75),
        CASE("point \"shader\" (1, 2, 3) + vector \"shader\" (1, 2, 3)", 2, 4, 5),
        CASE("normal \"object\" (1, 2, 3)", 2, 4, 6),
    };
    CHECK_CASES("", cases);
}

static void assert_color_everywhere(const char *expression, double r, double g, double b)
{
    g_autofree char *source = g_strdup_printf("surface whole() { Ci = %s; }", expression);
    g_autoptr(Rig) rig = rig_run(source);
    ASSERT_COLOR(rig, r, g, b);
}

static void test_derivatives(void)
{
    assert_color_everywhere("(Du(3 * u + v), Deriv(6 * u, 2 * u), area(P * 3) / (du * dv))", 3, 3, 9);
    assert_color_everywhere("calculatenormal(P + (0, 0, 2 * u))", 2, 0, -1);
    assert_color_everywhere("calculatenormal(P * (0, 1, 0))", 0, 0, -1);
}

static void test_matrices(void)
{
    const Case cases[] = {
        CASE("transform(translate(scale(matrix 1, (2, 3, 4)), (1, 1, 1)), (1, 0, 0))", 4, 3, 4),
        CASE("transform(rotate(matrix 1, PI / 2, (0, 0, 3)), (1, 0, 5))", 0, 1, 5),
        CASE("vtransform(translate(matrix 1, (9, 9, 9)), (1, 2, 3))", 1, 2, 3),
        CASE("ntransform(scale(matrix 1, (2, 4, 1)), (1, 1, 1))", 0.5, 0.25, 1),
        CASE("transform(matrix \"world\" 1, (1, 2, 3))", -9, 2, 3),
        CASE("transform(\"world\", matrix 2 * scale(matrix 1, (2, 2, 2)), (1, 2, 3))", 22, 4, 6),
        CASE("determinant(matrix(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0))", 30),
        CASE("matrix m = (1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, v); m = m / m;"
             "Ci = color(comp(m, 1, 1), comp(m, 3, 3), abs(comp(m, 0, 2)) + abs(comp(m, 3, 1)));",
             1, 1, 0),
        CASE("matrix m = 1; setcomp(m, 3 + v, 1, 7); Ci = transform(m, (0, 0, 0));", 0, 7, 0),
        CASE("matrix 1 == scale(matrix 1, (1, 1, 1)) && matrix 1 != 2 ? 1 : 0", 1),
    };
    CHECK_CASES("", cases);
}

static void test_colors(void)
{
    const Case cases[] = {
        CASE("color \"hsv\" (1 / 12, 1, 0.8)", 0.8, 0.4, 0),
        CASE("color \"hsv\" (0.75, 0.5, 1)", 0.75, 0.5, 1),
        CASE("ctransform(\"hsv\", color(0.2, 0.4, 0.8))", 11.0 / 18, 0.75, 0.8),
        CASE("ctransform(\"hsv\", color(0.8, 0, 0.4))", 11.0 / 12, 1, 0.8),
        CASE("ctransform(\"hsl\", color(0.2, 0.4, 0.8))", 11.0 / 18, 0.6, 0.5),
        CASE("color \"hsl\" (1 / 3, 0.5, 0.75)", 0.625, 0.875, 0.625),
        CASE("ctransform(\"hsl\", color(1)) + ctransform(\"hsv\", color(0))", 0, 0, 1),
        CASE("round(ctransform(\"xyY\", color(1, 0, 0)) * 1000)", 640, 330, 213),
        CASE("round(ctransform(\"XYZ\", color(1)) * 1000)", 950, 1000, 1089),
        CASE("round(ctransform(\"YIQ\", color(0, 1, 0)) * 1000)", 587, -274, -523),
        CASE("ctransform(\"xyY\", \"rgb\", ctransform(\"xyz\", \"xyY\", ctransform(\"xyz\", (0.1, 0.5, 0.9))))", 0.1,
             0.5, 0.9),
        CASE("ctransform(\"yiq\", \"rgb\", ctransform(\"yiq\", (0.1, 0.5, 0.9)))", 0.1, 0.5, 0.9),
    };
    CHECK_CASES("", cases);
}

static void test_splines(void)
{
    const Case cases[] = {
        CASE("color(spline(0, 9, 1, 2, 4, 9), spline(0.5, 9, 1, 2, 4, 9), spline(1, 9, 1, 2, 4, 9))", 1, 2, 4),
        CASE("spline(0.75, 0, 1, 4, 9, 16)", 6.25), /* Catmull-Rom reproduces a parabola */
        CASE("color(spline(-1, 0, 1, 2, 3), spline(2, 0, 1, 2, 3), 0)", 1, 2, 0),
        CASE("spline(0.5, color(0), color(1, 0, 0), color(0, 1, 0), 0)", 0.5625, 0.5625, 0),
        CASE("spline(\"linear\", 0.75, 9, 0, 2, 10, 9)", 6),
        CASE("spline(\"b-spline\", 0, 6, 12, 24, 99)", 13),
        CASE("spline(\"bezier\", 0.75, 9, 9, 9, 0, 8, 16, 0)", 9),
        CASE("spline(\"hermite\", 0.75, 9, 9, 0, 4, 2, -4)", 2),
        CASE("spline(\"power\", 0.5, 8, 4, 2, 1)", 4),
        CASE("point knots[4] = {0, (1, 2, 3), (3, 2, 1), 0}; Ci = spline(\"linear\", 0.5 + v, knots);", 2),
    };
    CHECK_CASES("", cases);
}

static void test_strings_and_questions(void)
{
    const Case cases[] = {
        CASE("concat(\"a\", \"b\" \"c\", \"\") == \"abc\"", 1),
        CASE("format(\"%s.%04d.%.1f%%\", \"sea\", 12, 0.5) == \"sea.0012.0.5%\"", 1),
        CASE("format(\"%.0c\", color(1, 2, 3)) == \"1 2 3\"", 1),
        CASE("color(match(\"^s.a$\", \"sea\"), match(\"^e\", \"sea\"), shadername() == \"cases\")", 1, 0, 1),
        CASE("float shutter[2]; float found = option(\"Shutter\", shutter); Ci = (found, shutter[0], shutter[1]);", 1,
             1, 1.5),
        CASE("string shot; option(\"user:shot\", shot); Ci = shot == \"dawn\";", 1),
        CASE("float x = 7; Ci = (attribute(\"user:none\", x), opposite(\"eta\", x), x);", 0, 0, 7),
        CASE("color(ncomps, raylevel(), 0)", 3, 0, 0),
    };
    CHECK_CASES("", cases);
}

static void test_lighting(void)
{
    g_autoptr(Rig) rig = rig_new();
    rig_add(rig, "light fill() { Cl = 0.125; }", NULL, 0);
    rig_add(rig, "light key(string __category = \"key\") { solar((0, 0.6, 0.8), 0) Cl = 1; }", NULL, 0);
    rig_add(rig, "light glint(float __nondiffuse = 1) { solar((0, 0, 1), 0) Cl = 2; }", NULL, 0);
    rig_add(rig, "light behind() { illuminate((0, 0, 9)) Cl = 100; }", NULL, 0);
    rig_add(rig, "light elsewhere() { illuminate((0, 0, 0), (0, 0, -1), 0.5) Cl = 1000; }", NULL, 0);
    rig_add(rig,
            "color first_in_front() { illuminance(P, N, PI / 2) return Cl; return -1; }"
            "surface lit() {"
            "    color others = 0;"
            "    illuminance(\"-key\", P) others += Cl;"
            "    Ci = (comp(ambient() + diffuse(N), 0), comp(specular(N, N, 0.5), 0), comp(phong(N, N, 2), 0));"
            "    Oi = (comp(others, 0), comp(first_in_front(), 0), 0) / 1000;"
            "}",
            NULL, 0);
    rig_shade(rig);
    ASSERT_COLOR(rig, 0.125 + 0.8, 2 + pow(0.9, 8), 2 + 0.64); /* the half angle's squared cosine is 0.9 */
    ASSERT_EVERYWHERE(rig, GRID_OI, 1e-6, 0.102, 0.001, 0);
}

static void test_trace_says_it_is_black(void)
{
    g_autoptr(Rig) rig = rig_run("surface mirror() { Ci = 0.5 + trace(P, N) + trace(P, I); }");
    ASSERT_COLOR(rig, 0.5, 0.5, 0.5);
    rig_assert_told(rig, 0, "*:1:*: warning: trace() gives black, because Ribtide traces no rays\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    rig_add_test("/built-ins/numbers", test_numbers);
    g_test_add_func("/built-ins/c-library", test_c_library);
    g_test_add_func("/built-ins/geometry", test_geometry);
    g_test_add_func("/built-ins/derivatives", test_derivatives);
    g_test_add_func("/built-ins/matrices", test_matrices);
    g_test_add_func("/built-ins/colors", test_colors);
    g_test_add_func("/built-ins/splines", test_splines);
    g_test_add_func("/built-ins/strings-and-questions", test_strings_and_questions);
    g_test_add_func("/built-ins/lighting", test_lighting);
    g_test_add_func("/built-ins/trace", test_trace_says_it_is_black);
    return g_test_run();
}
