/* The tutorial's commands work as they stand, and make the pictures that it shows. */
#include "../support/picture.h"

#include <math.h>

static double mean_difference(Picture a, Picture b)
{
    int count = a.width * a.height * a.channels;
    g_assert_cmpint(count, ==, b.width * b.height * b.channels);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += fabsf(a.values[i] - b.values[i]);
    return sum / count;
}

static void test_tutorial(void)
{
    g_autofree char *ffmpeg = g_find_program_in_path("ffmpeg");
    if (!ffmpeg) {
        g_test_skip("needs ffmpeg");
        return;
    }
    g_autoptr(Scratch) scratch = scratch_new();
    const char *command[] = {scratch_source_path(scratch, "tests/gallery/tutorial.sh"), SOURCE_FOLDER, BUILD_FOLDER,
                             scratch_path(scratch, "."), NULL};
    g_autofree char *errors = NULL;
    int status = 0;
    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, 0, NULL, NULL, NULL, &errors, &status, NULL));
    g_assert_cmpstr(errors, ==, "");
    g_assert_cmpint(status, ==, 0);
    g_assert_true(scratch_has(scratch, "sea/sea.gif"));

    static const char *const names[] = {"sine", "noise", "second", "keys", "froth", "mirror", "horizon"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *made = g_strdup_printf("sea/%s.jpg", names[i]);
        g_autofree char *shown = g_strdup_printf("%s/docs/pictures/tutorial/%s.jpg", SOURCE_FOLDER, names[i]);
        g_assert_cmpfloat(mean_difference(picture_read(scratch, made), picture_read(scratch, shown)), <, 0.015);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tutorial", test_tutorial);
    return g_test_run();
}
