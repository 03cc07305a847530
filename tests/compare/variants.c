#include "compare/variants.h"
#include "base/path.h"

#define VARY(error, ...) variants_new((const char *const[]){__VA_ARGS__, NULL}, &(Overrides){0}, error)

static void test_values(void)
{
    static const char *const cases[][2] = {
        {"a.b=1,2,5", "1|2|5"},
        {"a.b= 1 , 2 ", "1|2"},
        {"a.b=0..1", "0|0.25|0.5|0.75|1"},
        {"a.b=0.1..0.4/4", "0.1|0.2|0.3|0.4"},
        {"a.b=-0.3..0.3x0.1", "-0.3|-0.2|-0.1|0|0.1|0.2|0.3"},
        {"a.b=1..0x0.3", "1|0.7|0.4|0.1"},
        {"a.b=100..100.3x0.1", "100|100.1|100.2|100.3"},
        {"a.b=0..1/4", "0|0.333|0.667|1"},
        {"a.b=2..2x1", "2"},
        {"a.b=1e-3..3e-3/3,7", "0.001|0.002|0.003|7"},
        {"a.b=[1,0,0],(0, 1, 0),0 0 1,#ff8000", "[1,0,0]|(0, 1, 0)|0 0 1|#ff8000"},
        {"a.b=[1,0,0]..#0000ff/3", "[1,0,0]|[0.5,0,0.5]|[0,0,1]"},
        {"a.b=../x.jpg,a..b,", "../x.jpg|a..b|"},
        {"a=../b.c,1..2", "../b.c|1..2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Variants) variants = VARY(NULL, cases[i][0]);
        g_autoptr(GString) all = g_string_new(NULL);
        for (int k = 0; k < variants->count; k++)
            g_string_append_printf(all, "%s%s", k ? "|" : "", variants->all[k].values[0]);
        g_assert_cmpstr(all->str, ==, cases[i][1]);
    }
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"a.b", "takes SHADER"},
        {"a.b=", "takes SHADER"},
        {".b=1", "takes SHADER"},
        {"a.=1", "takes SHADER"},
        {"=1", "takes SHADER"},
        {"a=x,,y", "empty name"},
        {"a.b=0..1/1", "a range"},
        {"a.b=0..1/2.5", "a range"},
        {"a.b=0..1x0", "a range"},
        {"a.b=0..1x", "a range"},
        {"a.b=[0,0]..[1,1]x1", "a range"},
        {"a.b=0..1/1001", "only 1000"},
        {"a.b=0..1e30x1e-30", "only 1000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(VARY(&error, cases[i][0]));
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
    g_assert_null(VARY(NULL, "a.b=1,2", "a.b=3"));
    g_assert_null(VARY(NULL, "a.b=0..1/40", "a.c=0..1/26"));
}

static void test_combinations(void)
{
    Overrides base = {.samples = 3, .parameters = &(ParameterOverride){"sky", "Kd", "2"}, .parameter_count = 1};
    g_autoptr(Variants) variants =
        variants_new((const char *[]){"wave.Km=1,2,3", "water=water,./a.c", NULL}, &base, NULL);
    g_assert_cmpint(variants->count, ==, 6);
    for (int i = 0; i < variants->count; i++)
        g_assert_cmpint(variants->all[i].new_shaders, ==, i < 2);

    const Variant *fourth = &variants->all[3];
    g_assert_cmpstr(fourth->label, ==, "wave.Km=2 water=./a.c");
    g_assert_cmpint(fourth->overrides.samples, ==, 3);
    g_assert_cmpint(fourth->overrides.parameter_count, ==, 2);
    g_assert_cmpstr(fourth->overrides.parameters[0].shader, ==, "sky");
    g_assert_cmpstr(fourth->overrides.parameters[1].value, ==, "2");
    g_assert_cmpstr(overrides_shader_for(&fourth->overrides, "water"), ==, path_absolute("a.c"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/variants/values", test_values);
    g_test_add_func("/variants/refusals", test_refusals);
    g_test_add_func("/variants/combinations", test_combinations);
    return g_test_run();
}
