/* The C library's conversions are the reference. */
#include "rib/numbers.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void assert_reads_as_strtof(const char *text)
{
    float value, expected = strtof(text, NULL);
    g_assert_true(number_parse(text, &value) == text + strlen(text));
    if (value != expected || signbit(value) != signbit(expected))
        g_error("%s was read as %a, not %a", text, value, expected);
}

static float random_float(GRand *random)
{
    int exponent = g_rand_boolean(random) ? g_rand_int_range(random, -20, 30) : g_rand_int_range(random, -150, 127);
    return ldexpf((float)g_rand_double_range(random, -1, 1), exponent);
}

static void test_spellings(void)
{
    g_auto(GStrv) spellings =
        g_strsplit("0 -0 +1 .5 -.5 5. 1e-3 1E+3 1.e2 007 16777217 1e38 1e39 1e-45 1e-999 1e99999999999 "
                   "0.000000000000000000000000001 123456789012345678901234567890",
                   " ", 0);
    for (char **text = spellings; *text; text++)
        assert_reads_as_strtof(*text);
    g_assert_null(number_parse("-.", &(float){0}));
}

static void test_rounding(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100000; i++) {
        float value = random_float(random);
        double halfway = ((double)value + nextafterf(value, INFINITY)) / 2;
        char text[64];
        snprintf(text, sizeof text, "%.*g", g_rand_int_range(random, 1, 22), i % 2 ? halfway : value);
        assert_reads_as_strtof(text);
    }
}

static const char *format(char *text, float value)
{
    *number_format(text, value) = '\0';
    return text;
}

static void test_writing(void)
{
    char text[LONGEST_NUMBER];
    g_assert_cmpstr(format(text, 0), ==, "0");
    g_assert_cmpstr(format(text, -0.1f), ==, "-0.1");
    g_assert_cmpstr(format(text, 1920), ==, "1920");
    g_assert_cmpstr(format(text, 0.002f), ==, "0.002");
    g_assert_cmpstr(format(text, 1e38f), ==, "1e+38");

    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 50000; i++) {
        float value = random_float(random);
        g_assert_cmpfloat(strtof(format(text, value), NULL), ==, value);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rib/numbers/spellings", test_spellings);
    g_test_add_func("/rib/numbers/rounding", test_rounding);
    g_test_add_func("/rib/numbers/writing", test_writing);
    return g_test_run();
}
