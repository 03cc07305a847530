#include "base/diagnostics.h"
#include "base/words.h"

static void collect(Severity severity G_GNUC_UNUSED, const char *message, void *log)
{
    g_string_append_printf(log, "%s\n", message);
}

static void test_places(void)
{
    g_autoptr(GString) log = g_string_new("");
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(collect, log);
    report_error(diagnostics, (Location){"a.rib", 3, 7}, "%d is too many", 12);
    report_warning(diagnostics, (Location){.file = "a.rib"}, "it is empty");
    report_note(diagnostics, NOWHERE, "%s", "100%s");
    g_assert_cmpstr(log->str, ==,
                    "a.rib:3:7: error: 12 is too many\na.rib: warning: it is empty\nribtide: note: 100%s\n");
    g_assert_cmpint(diagnostics_error_count(diagnostics), ==, 1);
}

static void test_repeats(void)
{
    g_autoptr(GString) log = g_string_new("");
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(collect, log);
    for (int i = 0; i < 4; i++) {
        report_warning(diagnostics, (Location){"a", 1 + i % 2, 1}, "odd");
        report_error(diagnostics, (Location){"a", 1 + i % 2, 1}, "bad");
    }
    g_assert_cmpstr(log->str, ==, "a:1:1: warning: odd\na:1:1: error: bad\na:2:1: error: bad\n");
    g_assert_cmpint(diagnostics_error_count(diagnostics), ==, 4);
}

static void test_children_count_apart(void)
{
    g_autoptr(GString) log = g_string_new("");
    g_autoptr(Diagnostics) root = diagnostics_new(collect, log);
    g_autoptr(Diagnostics) failing = diagnostics_new_child(root);
    g_autoptr(Diagnostics) sound = diagnostics_new_child(root);
    report_error(failing, NOWHERE, "bad");
    g_assert_cmpint(diagnostics_error_count(failing), ==, 1);
    g_assert_cmpint(diagnostics_error_count(sound), ==, 0);
    g_assert_cmpint(diagnostics_error_count(root), ==, 1);
    g_assert_cmpstr(log->str, ==, "ribtide: error: bad\n");
}

enum { THREADS = 4, REPORTS = 500 };

static void *report_many(void *diagnostics)
{
    for (int i = 0; i < REPORTS; i++)
        report_error(diagnostics, NOWHERE, "%03d", i);
    return NULL;
}

static void test_threads(void)
{
    g_autoptr(GString) log = g_string_new("");
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(collect, log);
    GThread *threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = g_thread_new("reporter", report_many, diagnostics);
    for (int i = 0; i < THREADS; i++)
        g_thread_join(threads[i]);
    g_assert_cmpint(diagnostics_error_count(diagnostics), ==, THREADS * REPORTS);
    g_assert_cmpuint(log->len, ==, REPORTS * strlen("ribtide: error: 000\n"));
}

static void test_nearest_word(void)
{
    const char *const words[] = {"Sphere", "Surface", "Scale", "Km"};
    g_assert_cmpstr(nearest_word("Spere", words, 4), ==, "Sphere");
    g_assert_cmpstr(nearest_word("SURFACE", words, 4), ==, "Surface");
    g_assert_cmpstr(nearest_word("Sacle", words, 4), ==, "Scale");
    g_assert_null(nearest_word("Hyperboloid", words, 4));
    g_assert_null(nearest_word("Sphere", words, 0));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/diagnostics/places", test_places);
    g_test_add_func("/diagnostics/repeats", test_repeats);
    g_test_add_func("/diagnostics/children-count-apart", test_children_count_apart);
    g_test_add_func("/diagnostics/threads", test_threads);
    g_test_add_func("/diagnostics/nearest-word", test_nearest_word);
    return g_test_run();
}
