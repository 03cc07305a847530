/* Files as people write them: parameters, includes, encodings and mistakes. */
#include "../support/scratch.h"
#include "compiler/compiler.h"
#include "ir_text.h"

#include <string.h>

static void keep_message(Severity severity G_GNUC_UNUSED, const char *message, void *messages)
{
    g_string_append(messages, message);
}

static IrShader *compile_soundly(const char *path, const char *text, const CompileOptions *options)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    IrShader *shader = compile_text(path, text, options, diagnostics);
    g_assert_nonnull(shader);
    return shader;
}

/* With no `text`, it reads `path`. */
static void assert_told(const char *path, const char *text, bool compiles, const char *pattern)
{
    g_autoptr(GString) messages = g_string_new(NULL);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(keep_message, messages);
    g_autoptr(IrShader) shader = compile_text(path, text, NULL, diagnostics);
    if ((shader != NULL) != compiles || !g_pattern_match_simple(pattern, messages->str)) {
        g_printerr("expected \"%s\", and was told \"%s\"\n", pattern, messages->str);
        g_test_fail();
    }
}

static void test_parameters(void)
{
    g_autoptr(IrShader) shader = compile_soundly("a.c",
                                                 "param slider(0, PI) float angle = radians(90);\n"
                                                 "param varying color ramp[] = {{1, 2, 3}, color(4)};\n"
                                                 "param point from = in_space(\"shader\", point(0,  0, 1));\n"
                                                 "param bool on = true;\n"
                                                 "output float height;\n"
                                                 "light a(void) { Cl = 1; }",
                                                 NULL);
    const IrParameter *parameters = shader->parameters;
    g_assert_cmpint(shader->parameter_count, ==, 5);
    g_assert_true(shader->kind == SHADER_LIGHT && shader->is_ambient);
    g_assert_true(parameters[0].has_range && parameters[0].low == 0 && parameters[0].high == (float)G_PI);
    g_assert_true(parameters[0].given == IR_NONE && !parameters[0].is_varying);
    g_assert_cmpfloat_with_epsilon(parameters[0].defaults.floats[0], G_PI_2, 1e-6);
    g_assert_true(parameters[1].is_array && parameters[1].is_varying && parameters[1].array_length == 2);
    g_assert_cmpmem(parameters[1].defaults.floats, 6 * sizeof(float), ((float[]){1, 2, 3, 4, 4, 4}), 6 * sizeof(float));
    g_assert_cmpint(parameters[2].given, !=, IR_NONE);
    g_assert_cmpstr(parameters[2].default_text, ==, "in_space(\"shader\", point(0, 0, 1))");
    g_assert_true(parameters[3].type == VALUE_INT && parameters[3].defaults.floats[0] == 1);
    g_assert_true(parameters[4].is_output && parameters[4].is_varying && parameters[4].where.line == 5);
}

static void test_includes(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path =
        scratch_write(scratch, "my shaders/é.sl",
                      "#include \"sub\\one.h\"\n#include <two.h>\nsurface a(float x = ONE + TWO + MORE) {}");
    const char *one = scratch_write(scratch, "my shaders/sub/one.h", "#include \"two.h\"\n#define ONE 1");
    const char *two =
        scratch_write(scratch, "library/two.h", "#pragma once\n#ifdef TWO\n#error twice\n#endif\n#define TWO 20\n");
    CompileOptions options = {(const char *[]){scratch_path(scratch, "library"), NULL},
                              .definitions = (const char *[]){"MORE=300", NULL}};
    g_autoptr(IrShader) shader = compile_soundly(path, NULL, &options);
    g_assert_cmpfloat(shader->parameters[0].defaults.floats[0], ==, 321);
    g_assert_cmpstrv(shader->files, ((const char *[]){path, one, two, NULL}));

    assert_told(scratch_write(scratch, "loop.sl", "#include \"loop.sl\""), NULL, false,
                "*loop.sl:1:10: error: *include itself?");
    assert_told(scratch_write(scratch, "folder.sl", "#include \"library\""), NULL, false,
                "*folder.sl:1:10: error: *not a file*");
    assert_told(scratch_write_bytes(scratch, "binary.sl", "a\0b", 3), NULL, false,
                "*binary.sl:1:1: error: *not a text file*");
    assert_told(scratch_path(scratch, "absent.sl"), NULL, false, "*absent.sl: error: cannot read*No such file*");
}

static char *listing_of(Scratch *scratch, const char *bytes, size_t size)
{
    g_autoptr(IrShader) shader = compile_soundly(scratch_write_bytes(scratch, "a.sl", bytes, size), NULL, NULL);
    return ir_shader_to_text(shader);
}

static void test_encodings(void)
{
    static const char clean[] = "#define HALF \\\n 0.5\n// note\nsurface a()\n{ Ci = s * HALF + 1 + 0.001; }\n";
    static const char *const variants[] = {
        "\xef\xbb\xbf#define HALF \\ \r\n .5\r\n// café\r\nsurface\ta()\r\n{ Ci = s * HALF + +1 + 1e-3; }\r\n\x1a",
        "#define HALF \\\r 0.5\r// caf\xe9\rsurface\xc2\xa0"
        "a()\r{ Ci = s * HALF + 1. + 0.001; }",
    };
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *expected = listing_of(scratch, clean, strlen(clean));
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autofree char *listing = listing_of(scratch, variants[i], strlen(variants[i]));
        g_assert_cmpstr(listing, ==, expected);
    }
    size_t size = 0;
    g_autofree char *wide = g_convert(clean, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    g_autofree char *listing = listing_of(scratch, wide, size);
    g_assert_cmpstr(listing, ==, expected);
    assert_told("a.sl", "\xef\xbb\xbf/* é */\r\r\n/* é */ ?", false, "a.sl:3:9: error: *");
}

static void test_mistakes(void)
{
    static const char *const cases[][3] = {
        {"a.sl", "", "1:1: error: the file has no surface*"},
        {"a.sl", "surfce a() {}", "1:8: error: 'surfce' is not a type, nor a kind of shader*"},
        {"a.sl", "surface a() {\n  Ci = 1\n  Oi = 1; }", "2:8: error: expected ';' after '1'"},
        {"a.sl", "surface a() { Ci = (1 + 2; }", "1:26: error: expected ')' before ';'"},
        {"a.sl", "surface a() { Ci = * 2; }", "1:20: error: expected a value before '*'"},
        {"a.sl", "surface a() { Ci = 1;", "1:21: error: the file ends too soon: a '{' is never closed"},
        {"a.sl", "surface a() { /* oops }", "1:15: error: this comment is never closed"},
        {"a.sl", "surface a(string s = \"x) {}", "1:22: error: this string is not closed*"},
        {"a.sl", "surface a(string s = “x”) {}", "1:22: error: stray '“'*"},
        {"a.sl", "surface a(float x = 0,5) {}", "1:21: error: numbers take a decimal point: write 0.5"},
        {"a.sl", "surface a() { Ci = 1e99; }", "1:20: error: 1e99 is too large*"},
        {"a.sl", "surface a() { flaot x; }", "1:15: error: there is no type 'flaot'"},
        {"a.sl", "surface a(float gain = 1) { Ci = gian; }", "1:34: error: there is no variable 'gian'*"},
        {"a.sl", "surface a() { Ci = normalise(N); }", "1:20: error: *did you mean 'normalize'?"},
        {"a.sl", "surface a() { Ci = diffuse(); }", "1:20: error: diffuse takes (normal), not ()"},
        {"a.sl", "surface a() { float x = P; }", "1:25: error: expected float here, but this is point"},
        {"a.sl", "surface a() { Ci = Cs < 1; }", "1:23: error: '<' does not work on color and float"},
        {"a.sl", "surface a() { float x[2]; x[2] = 1; }", "1:28: error: the index 2 is outside float[2]*"},
        {"a.sl", "surface a() { float x[s]; }", "1:23: error: this must be a constant"},
        {"a.sl", "surface a() { float x[1e9]; }", "1:23: error: an array may hold at most*"},
        {"a.sl", "surface a() { break; }", "1:15: error: 'break' is not inside a loop"},
        {"a.sl", "surface a() { solar() Cl = 1; }", "1:15: error: solar belongs in a light shader"},
        {"a.sl", "surface a() { Ci = texture(\"x\", s); }", "1:20: error: *pairs of s and t*"},
        {"a.sl", "surface a() { printf(\"%f %s\", s); }", "1:15: error: the pattern has more conversions*"},
        {"a.sl", "surface a(float x = 1, x = 2) {}", "1:24: error: the shader has two parameters named 'x'"},
        {"a.sl", "float f(float x) { return f(x); } surface a() { Ci = f(1); }", "1:27: error: 'f' calls itself*"},
        {"a.sl", "#if 1\nsurface a() {}", "1:2: error: this #if has no #endif"},
        {"a.sl", "#if 1 +\n#endif", "1:2: error: this condition is incomplete"},
        {"a.sl", "#inclde <x>", "1:2: error: there is no directive #inclde"},
        {"a.sl", "#include \"light.h\"", "1:10: error: cannot find the included file 'light.h'"},
        {"a.sl", "#define BAD nothing\nsurface a() { Ci = BAD; }", "2:20: error: there is no variable 'nothing'*"},
        {"a.c", "surface a(void) { float x; x = 0,5; }", "1:32: error: numbers take a decimal point*"},
        {"a.c", "surface a(float Kd) {}", "1:9: error: a C shader takes (void)*"},
        {"a.c", "surface a(void) { switch (1) {} }", "1:19: error: 'switch' is outside shader C"},
        {"a.c", "surface a(void) { float x, *p = &x; p++; }", "1:38: error: in shader C a pointer*"},
        {"a.c", "surface a(void) { static int n; }", "1:30: error: a shader keeps nothing between calls*"},
        {"a.c", "surface a(void) { const float x = 1; x = 2; }", "1:40: error: this is a constant*"},
        {"a.c", "surface a(void) { int x; int x; }", "1:30: error: 'x' is declared twice"},
        {"a.c", "surface a(void) { Ci = P.x; }", "1:26: error: point has no member 'x'; its components are*"},
        {"a.c", "surface a(void) { Ci = s % 2; }", "1:26: error: '%' works on integers only*"},
        {"a.c", "surface a(void) { setxcomp(P, 1); }", "1:19: error: *needs the address*"},
        {"a.c", "float f(void) {} surface a(void) { Ci = f(); }", "1:7: error: 'f' never returns its float"},
        {"a.c", "param slider(1, 0) float x; surface a(void) {}", "1:26: error: a slider*"},
        {"a.c", "#define F(x) x\nsurface a(void) { Ci = F(1, 2); }", "2:24: error: the macro 'F' takes 1 arg*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *pattern = g_strconcat(cases[i][0], ":", cases[i][2], NULL);
        assert_told(cases[i][0], cases[i][1], false, pattern);
    }
}

static void test_old_clashes(void)
{
    assert_told("a.sl", "#define snoise(p) (2 * noise(p) - 1)\nsurface a() { Ci = snoise(s, t); }", true,
                "a.sl:2:20: warning: *too many arguments*");
    assert_told("a.sl", "#define sqr(x) x * x\nfloat sqr(float x) { return x * x; } surface a() { Ci = sqr(s); }", true,
                "a.sl:2:7: warning: *hidden by a macro*");
}

/* In each copy of `middle`, THIS becomes its number and NEXT the following one. */
static void assert_refused(const char *start, const char *middle, int count, const char *end, const char *cause)
{
    g_autoptr(GString) text = g_string_new(start);
    for (int i = 0; i < count; i++) {
        g_autoptr(GString) part = g_string_new(middle);
        g_autofree char *this = g_strdup_printf("%d", i);
        g_autofree char *next = g_strdup_printf("%d", i + 1);
        g_string_replace(part, "THIS", this, 0);
        g_string_replace(part, "NEXT", next, 0);
        g_string_append(text, part->str);
    }
    g_string_append(text, end);
    g_autofree char *pattern = g_strconcat("a.sl:*:*: error: *", cause, "*", NULL);
    assert_told("a.sl", text->str, false, pattern);
}

static void test_limits(void)
{
    assert_refused("surface a() { Ci = ", "(", 100000, "", "nests too deeply");
    assert_refused("surface a() { Ci = s", " + s", 100000, "; }", "nests more than");
    assert_refused("", "#define M_NEXT M_THIS M_THIS\n", 40, "M_40", "expands to more than");
    assert_refused("void f0() {}", "void fNEXT() { fTHIS(); fTHIS(); }", 40, "surface a() { f40(); }", "operations");
    assert_refused("surface a() {", "if (s > THIS) return;", 5000, "}", "nest more than");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sources/parameters", test_parameters);
    g_test_add_func("/sources/includes", test_includes);
    g_test_add_func("/sources/encodings", test_encodings);
    g_test_add_func("/sources/mistakes", test_mistakes);
    g_test_add_func("/sources/old-clashes", test_old_clashes);
    g_test_add_func("/sources/limits", test_limits);
    return g_test_run();
}
