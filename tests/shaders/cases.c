#include "cases.h"

#include <string.h>

static char *hide_numbers(const char *expression)
{
    g_autoptr(GRegex) number = g_regex_new("\"[^\"]*\"(*SKIP)(*FAIL)|\\b\\d[\\w.]*", 0, 0, NULL);
    return g_regex_replace(number, expression, -1, 0, "(\\0 + zero)", 0, NULL);
}

static char *write_shader(const char *preamble, const Case *cases, int count, bool hides_numbers)
{
    GString *source = g_string_new(preamble);
    g_string_append(source, strstr(preamble, "#include") ? "\nparam int zero = 0;\nsurface cases(void) {\n"
                                                         : "\nsurface cases(float zero = 0) {\n");
    for (int i = 0; i < count; i++) {
        const char *code = cases[i].code;
        g_string_append_printf(source, "if (round(u * %d) == %d) { ", count, i);
        if (strchr(code, ';')) {
            g_string_append_printf(source, "%s }\n", code);
        } else {
            g_autofree char *hidden = hide_numbers(code);
            g_string_append_printf(source, "Ci = %s; }\n", hides_numbers ? hidden : code);
        }
    }
    g_string_append(source, "}\n");
    return g_string_free(source, FALSE);
}

void check_cases(const char *preamble, const Case *cases, int count)
{
    for (int hides_numbers = 0; hides_numbers <= 1; hides_numbers++) {
        g_autofree char *source = write_shader(preamble, cases, count, hides_numbers);
        g_autoptr(Rig) rig = rig_new();
        rig_lay(rig, (const int[][2]){{count + 1, 2}}, 1);
        rig_add(rig, source, NULL, 0);
        rig_shade(rig);
        g_assert_cmpstr(rig->messages->str, ==, "");

        for (int i = 0; i < count * 3; i++) {
            const Case *one = &cases[i / 3];
            double expected = one->expected[i % 3 % one->expected_count];
            double found = rig_value(rig, GRID_CI, i % 3, i / 3);
            if (!(fabs(found - expected) <= 2e-5 * MAX(1, fabs(expected)))) {
                g_printerr("component %d of `%s` is %.8g, not %.8g\n", i % 3, one->code, found, expected);
                g_test_fail();
            }
        }
    }
}
