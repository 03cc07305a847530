/* What programs in the two languages mean. */
#include "../shaders/cases.h"

static void test_preprocessor(void)
{
    static const char preamble[] = "#define TWICE(x) (2 * (x))\n"
                                   "#define APPLY(f, ...) f(__VA_ARGS__)\n"
                                   "#define JOIN(a, b, c) a ## b ## c\n"
                                   "#define TEXT(x) #x\n"
                                   "#define EXPANDED_TEXT(x) TEXT(x)\n"
                                   "#define LONG 1 + \\\n 2 /* a\n comment */ + 3 // and another\n"
                                   "#define v (v + 1)\n"
                                   "#define NONE() 5\n"
                                   "#define ALIAS TWICE\n"
                                   "#if defined(TWICE) && !defined NOTHING && LONG * 2 == 9 && (7 % 4 << 1) > 5\n"
                                   "#  if 0\n don't 1.2.3\n#error no\n#  elif NOTHING ? 0 : 1\n#define CHOSEN 1\n"
                                   "#  else\n#define CHOSEN 2\n#  endif\n"
                                   "#else\n#define CHOSEN 3\n#endif\n"
                                   "#define GONE\n#undef GONE\n#ifdef GONE\n#error no\n#endif\n#pragma anything\n";
    const Case cases[] = {
        CASE("color(TWICE(TWICE(1 + 2)), APPLY(max, 1, 9, 4), LONG)", 12, 9, 6),
        CASE("Ci = color(JOIN(1, 2, 3), JOIN(, 4, ), JOIN(TW, , ICE)(4));", 123, 4, 8),
        CASE("Ci = color(TEXT(a  \"b\" LONG) == \"a \\\"b\\\" LONG\", EXPANDED_TEXT(NONE()) == \"5\", 1);", 1),
        CASE("color(TWICE(v), ALIAS(3), CHOSEN)", 2, 6, 1),
    };
    CHECK_CASES(preamble, cases);
}

static void test_shading_language(void)
{
    static const char preamble[] =
        "void swap(output float a, b) { float held = a; a = b; b = held; }\n"
        "float sum(float values[]) { float i, all = 0; for (i = 0; i < arraylength(values); i += 1) all += values[i];"
        "    return all; }\n"
        "float kind(float x) { return 1; } float kind(color x) { return 2; } float kind(point x) { return 3; }\n"
        "float pick() { return 1; } color pick() { return (4, 5, 6); }\n"
        "halve(float x) { return x / 2; }\n"
        "float outer_v() { extern varying float v; return v + 2; }\n"
        "float abs(point p; float bias) { return abs(xcomp(p)) + bias; }\n";
    const Case cases[] = {
        CASE("color(1 / 4, 2 + 3 * 4 - -1, 2 * (1, 0, 0) . (3, 0, 0) + 0.5e1)", 0.25, 15, 11),
        CASE("(1, 0, 0) ^ (0, 1, 0) * 2 + 1", 1, 1, 3),
        CASE("float a = 1, b = 2 + v; swap(a, b); Ci = (a, b, halve(3));", 2, 1, 1.5),
        CASE("float a[3] = {1, 2, 4}, b[3], c[2] = 8; b = a; b[v + 1.5] = 0; Ci = (sum(a), sum(b), sum(c));", 7, 5, 16),
        CASE("color(kind(1), kind(Cs), kind(P))", 1, 2, 3),
        CASE("pick() * float pick()", 4, 5, 6),
        CASE("color(outer_v(), abs((-2, 0, 0), 1), 0)", 2, 3, 0),
        CASE("float n = 1; void grow(float by) { extern float n; n *= by; } grow(3); { float n = 7; grow(2); } Ci = n;",
             6),
        CASE("float i, j, n = 0; for (i = 0; i < 4; i += 1) for (j = 0; j < 4; j += 1) {"
             "    if (j > i + v) continue 2; if (i == 3 && j == 1) break 2; n += 1; } Ci = (n, i, j);",
             7, 3, 1),
        CASE("point Nf = faceforward(normalize(N), I); color c = Nf; Ci = c;", 0, 0, -1),
        CASE("float a, b, distance = 2; a = b = distance(0, (0, distance, 0)); if (a) Ci = a + b++; Ci += b;", 7),
        CASE("string names[2] = {\"a\", \"b\"}; Ci = names[1 - v] == \"b\" && Cs != 1 ? 1 : color(0);", 1),
        CASE("color c = noise(0.3); Ci = comp(c, 0) != comp(c, 1);", 1),
        CASE("point p = 0; p += noise(0.3) * vector(1); Ci = xcomp(p) == ycomp(p);", 1),
    };
    CHECK_CASES(preamble, cases);
}

static void test_shader_c(void)
{
    static const char preamble[] =
        "#include <ribtide/shader.h>\n#include <math.h>\n"
        "typedef struct { point at; float weights[2]; int id; } Blob;\n"
        "struct Pair { vector normal; Blob blobs[2]; };\n"
        "enum { FIRST = 3, SECOND, COUNT = SECOND - 2 };\n"
        "static const int table[COUNT][3] = {{1, 2, 3}, {4, 5}};\n"
        "static float later(float x);\n"
        "static float sooner(float x) { return later(x) + 1; }\n"
        "static float later(float x) { x *= 2; return x; }\n"
        "static void shift(Blob *blob, vector by) { blob->at += by; (*blob).weights[1]++; }\n"
        "static Blob renamed(Blob blob) { blob.id = 9; return blob; }\n"
        "static float last(const float *values, int count) { return count > 4 ? values[count - 1] : *values; }\n"
        "static float guarded(int i) { return i < 3 ? table[0][i] : -1; }\n";
    const Case cases[] = {
        CASE("color(7 / 2, -7 % 3, 7 / 2.0)", 3, -1, 3.5),
        CASE("color((int)-2.7f, (0xf0 | 3) & ~1, 1 << 4 ^ 010)", -2, 242, 24),
        CASE("color(-8 >> 1, 0xfffffff8u >> 28, -1 < 1u)", -4, 15, 0),
        CASE("color(0xffffffffu / 0x10000000, 4000000000u * 0.5f / 1000, (unsigned)3e9f >> 30)", 15, 2e6, 2),
        CASE("color(table[1][1], table[1][2], sooner(2))", 5, 0, 5),
        CASE("Ci = color(sizeof table / sizeof table[0], guarded(7), SECOND);", 2, -1, 4),
        CASE("struct Pair pair = {.blobs = {{.id = 1}, {{1, 2, 3}, {4, 5}}}}; int i = 1 - v; shift(&pair.blobs[i], N);"
             "Ci = pair.blobs[1].at + pair.blobs[i].weights[i] + pair.normal;",
             7, 8, 8),
        CASE("Blob a = {.id = 1}; Blob b = renamed(a); Ci = color(a.id, b.id, renamed(b).weights[(int)v]);", 1, 9, 0),
        CASE("color c = 0; for (int i = 0; i < 3; i++) c[i] = i + v; Ci = c * 0.5 + c[2 - (int)v];", 2, 2.5, 3),
        CASE("float values[5] = {1, 2, 3, 4, 5}; Ci = color(last(values, 5), last(values, 1), 0);", 5, 1, 0),
        CASE("vector normal = N; color light = normal; float *z = &light[2]; *z *= 3; Ci = light;", 0, 0, -3),
        CASE("int n = 0; bool b = v > 1 && n++; b = b || ++n; Ci = color(n, b + b, (n++, n));", 1, 2, 2),
    };
    CHECK_CASES(preamble, cases);
}

/* Compiled twice: into this program, and as a shader. */
#define IN_BOTH(...) \
    __VA_ARGS__      \
    static const char maze_text[] = #__VA_ARGS__;

/* clang-format off */
IN_BOTH(
static int search(int a, int b, int *steps)
{
    if (a == b)
        return -1;
    for (int i = 0; i < a; i++) {
        int j = 0;
        do {
            if ((i + j) % 3 == 0)
                continue;
            if (i * j == b)
                return i + 100;
            if (j > i) {
                if (b & 1)
                    break;
                *steps += 10;
            }
            ++*steps;
        } while (++j < b);
        if (j == 2)
            continue;
        else if (j == 5 && i > 3)
            break;
        *steps += j;
    }
    if (a > 9) {
        if (b > 9)
            return 1;
        *steps = -*steps;
    } else if (b == 4) {
        return 2;
    }
    return 3;
}

static int maze(int a, int b)
{
    int steps = 0;
    int found = 0;
    for (int round = 0; round < 3; round++)
        found += round == 1 && a > 6 ? 1000 : search(a + round, b, &steps);
    return found * 1000 + steps;
}
)
/* clang-format on */

static void test_jumps_match_c(void)
{
    enum { LAST = 15 };
    g_autofree char *source = g_strdup_printf(
        "#include <ribtide/shader.h>\n%s surface jumps(void) { Ci = maze(roundf(u * %d), roundf(v * %d)); }", maze_text,
        LAST, LAST);
    g_autoptr(Rig) rig = rig_new();
    rig_lay(rig, (const int[][2]){{LAST + 1, LAST + 1}}, 1);
    rig_add(rig, source, NULL, 0);
    rig_shade(rig);
    for (int point = 0; point < rig->grid.count; point++)
        rig_assert_value(rig, GRID_CI, 0, point, maze(point % (LAST + 1), point / (LAST + 1)), 0);
}

static void test_indices_are_checked(void)
{
    static const char *const bodies[] = {
        "float a[2][3] = {{0}}; Ci = a[0][(int)(u * 4)];",
        "Ci = Cs[(int)(u * 4)];",
        "float a[2]; a[(int)(u * 4)] = 1; Ci = a[0];",
        "float a[2] = {1, 2}; int i = 2; Ci = a[i];",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autofree char *source = g_strdup_printf("#include <ribtide/shader.h>\nsurface x(void) { %s }", bodies[i]);
        g_autoptr(Rig) rig = rig_run(source);
        g_assert_cmpint(diagnostics_error_count(rig->diagnostics), >, 0);
        g_assert_true(g_pattern_match_simple("*.c:2:*: error: *outside an array*", rig->messages->str));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/languages/preprocessor", test_preprocessor);
    g_test_add_func("/languages/shading-language", test_shading_language);
    g_test_add_func("/languages/shader-c", test_shader_c);
    rig_add_test("/languages/jumps-match-c", test_jumps_match_c);
    g_test_add_func("/languages/indices-are-checked", test_indices_are_checked);
    return g_test_run();
}
