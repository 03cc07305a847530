/* Many small faces, which the splitter takes in runs and plans by short cuts. */
#include "../support/picture.h"

/* A unit of the screen is 32 pixels. */
#define FLAT_VIEW "Format 64 64 1\nPixelSamples 8 8\nPixelFilter \"box\" 1 1\nWorldBegin\nSurface \"constant\"\n"

/* Less than 1.6 pixels wide, each is drawn as one square. */
static void test_small_points_keep_their_area(void)
{
    const double widths[] = {0.5 / 32, 1.5 / 32};
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autoptr(GString) scene = g_string_new(FLAT_VIEW "Scale 0.001 0.001 0.001\nPoints \"P\" [");
        for (int point = 0; point < 900; point++)
            g_string_append_printf(scene, "%d %d 1000 ", point % 30 * 59 - 870, point / 30 * 61 - 890);
        g_string_append_printf(scene, "] \"constantwidth\" [%g]\nWorldEnd\n", widths[i] * 1000);
        double expected = 900 * G_PI_4 * widths[i] * widths[i] / 4;
        g_assert_cmpfloat_with_epsilon(picture_mean(RENDER(scratch, scene->str), 3), expected, 0.02 * expected);
    }
}

/* Two sheets of faces smaller than a pixel, in one mesh that overhangs the picture. The near one is red. */
static void test_fine_mesh_is_whole(void)
{
    enum { SIDE = 101, SHEET = SIDE * SIDE };
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) sizes = g_string_new(NULL), indices = g_string_new(NULL);
    g_autoptr(GString) points = g_string_new(NULL), colors = g_string_new(NULL);
    for (int i = 0; i < 2 * SHEET; i++) {
        int x = i % SIDE, y = i % SHEET / SIDE, near = i / SHEET;
        g_string_append_printf(points, "%d %d %d ", x * 23 - 1150, y * 23 - 1150, near ? 1000 : 9000);
        g_string_append(colors, near ? "1 0 0 " : "0 1 0 ");
        if (x == 0 || y == 0)
            continue;
        g_string_append(sizes, "4 ");
        g_string_append_printf(indices, "%d %d %d %d ", i, i - 1, i - 1 - SIDE, i - SIDE);
    }
    g_autofree char *scene = g_strdup_printf(
        FLAT_VIEW "Scale 0.001 0.001 0.001\nPointsPolygons [%s] [%s] \"P\" [%s] \"Cs\" [%s]\nWorldEnd\n", sizes->str,
        indices->str, points->str, colors->str);
    Picture picture = RENDER(scratch, scene);
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 0), 1, 1e-6);
    g_assert_cmpfloat(picture_mean(picture, 1), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/crowds/small-points", test_small_points_keep_their_area);
    g_test_add_func("/crowds/fine-mesh", test_fine_mesh_is_whole);
    return g_test_run();
}
