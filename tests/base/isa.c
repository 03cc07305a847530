#include "base/isa.h"

#include <glib.h>

static Isa best_supported(Isa at_most)
{
    while (!isa_is_supported(at_most))
        at_most--;
    return at_most;
}

/* The choice is made once in a process, so each case has its own. */
static void test_choice(const void *data)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
        g_test_trap_assert_passed();
        return;
    }
    Isa named = GPOINTER_TO_INT(data);
    if (named == ISA_COUNT)
        g_unsetenv("RIBTIDE_ISA");
    else
        g_setenv("RIBTIDE_ISA", isa_name(named), true);
    g_assert_cmpint(isa_current(), ==, best_supported(MIN(named, ISA_COUNT - 1)));
}

static void test_padded_count(void)
{
    g_assert_cmpint(padded_count(0), ==, 0);
    g_assert_cmpint(padded_count(1), ==, 16);
    g_assert_cmpint(padded_count(16), ==, 16);
    g_assert_cmpint(padded_count(17), ==, 32);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/isa/choice/baseline", GINT_TO_POINTER(ISA_BASELINE), test_choice);
    g_test_add_data_func("/isa/choice/avx2", GINT_TO_POINTER(ISA_AVX2), test_choice);
    g_test_add_data_func("/isa/choice/avx512", GINT_TO_POINTER(ISA_AVX512), test_choice);
    g_test_add_data_func("/isa/choice/unstated", GINT_TO_POINTER(ISA_COUNT), test_choice);
    g_test_add_func("/isa/padded-count", test_padded_count);
    return g_test_run();
}
