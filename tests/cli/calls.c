/* What a newcomer is likely to type. */
#include "../support/scratch.h"

#include <string.h>

static void test_help_names_a_command(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Run run = RIBTIDE(scratch, "help", "farm", "status");
    assert_succeeded(run);
    g_assert_nonnull(strstr(run.output, "--wait"));
    g_assert_cmpstr(run.output, ==, RIBTIDE(scratch, "farm", "status", "--help").output);
}

static void test_near_misses_are_explained(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    assert_failed_with(RIBTIDE(scratch, "rendr", "sea.rib"), 2, "did you mean 'ribtide render'");
    assert_failed_with(RIBTIDE(scratch, "lumps.c"), 2, "lumps.c is a shader");
}

static void test_foreign_format_is_named(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.rib", "Format 4 4 1 WorldBegin WorldEnd");
    g_assert_nonnull(strstr(RIBTIDE(scratch, "a.rib", "-o", "a.TGA").errors, "cannot be .tga"));
    g_assert_cmpstr(RIBTIDE(scratch, "a.rib", "-o", "take.2").errors, ==, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/calls/help-names-a-command", test_help_names_a_command);
    g_test_add_func("/calls/near-misses-are-explained", test_near_misses_are_explained);
    g_test_add_func("/calls/foreign-format-is-named", test_foreign_format_is_named);
    return g_test_run();
}
