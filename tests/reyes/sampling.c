/* Coverage, compositing and blur, against values worked out by hand. */
#include "../support/picture.h"

#include <math.h>

/* A unit of the screen is 32 pixels. */
#define FLAT_VIEW "Format 64 64 1\nPixelSamples 8 8\nPixelFilter \"box\" 1 1\nShutter 0 1\n"
#define WORLD "WorldBegin\nSurface \"constant\"\n"
#define SHEET(z) "Patch \"bilinear\" \"P\" [-2 2 " z "  2 2 " z "  -2 -2 " z "  2 -2 " z "]\n"

static void assert_all_pixels(Picture picture, const float expected[4])
{
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            for (int c = 0; c < 4; c++)
                g_assert_cmpfloat_with_epsilon(picture_pixel(picture, x, y)[c], expected[c], 1e-4);
}

static double column_mean(Picture picture, int x, int channel)
{
    double sum = 0;
    for (int y = 0; y < picture.height; y++)
        sum += picture_pixel(picture, x, y)[channel];
    return sum / picture.height;
}

static void test_disc_area(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture = RENDER(scratch, FLAT_VIEW WORLD "Disk 1 0.8 360\nWorldEnd\n");
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 3), G_PI * 0.64 / 4, 0.001);
}

/* 400 balls, each a quarter of a pixel wide. */
static void test_tiny_objects_keep_their_area(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) scene = g_string_new(FLAT_VIEW WORLD "Scale 0.001 0.001 0.001\n");
    for (int i = 0; i < 400; i++)
        g_string_append_printf(scene, "TransformBegin\nTranslate %d %d 1000\nSphere 4 -4 4 360\nTransformEnd\n",
                               i % 20 * 83 - 800, i / 20 * 79 - 800);
    g_string_append(scene, "WorldEnd\n");
    double expected = 400 * G_PI * 0.004 * 0.004 / 4;
    g_assert_cmpfloat_with_epsilon(picture_mean(RENDER(scratch, scene->str), 3), expected, 0.15 * expected);
}

/* Each sample must hit each sheet exactly once, also where it lies on the edge of a micropolygon. */
static void test_layers_are_hit_once(const void *hider)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *scene = g_strconcat(FLAT_VIEW, hider, "\n" WORLD "Opacity [0.5 0.5 0.5]\n",
                                         "Color [0 1 0]\n" SHEET("2") "Color [0 0 1]\nRotate 30 0 0 1\nDisk 3 2 360\n",
                                         "Color [1 0 0]\n" SHEET("1") "WorldEnd\n", NULL);
    assert_all_pixels(RENDER(scratch, scene), (float[]){0.5f, 0.25f, 0.125f, 0.875f});
}

static void test_many_layers(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) scene = g_string_new("Format 16 16 1\n" WORLD "Opacity [0.02 0.02 0.02]\n");
    double red = 0;
    for (int i = 0; i < 200; i++) {
        /* A tilt that differs from sheet to sheet sends them to the sampler out of order. */
        int depth = i * 77 % 200, tilt = i * 13 % 50;
        g_string_append_printf(scene,
                               "Color [%d 0 0]\nPatch \"bilinear\" \"P\" [-2 2 %d.%02d  2 2 %d  -2 -2 %d  2 -2 %d]\n",
                               depth % 2, depth + 1, tilt, depth + 1, depth + 1, depth + 1);
        red += depth % 2 * 0.02 * pow(0.98, depth);
    }
    g_string_append(scene, "WorldEnd\n");
    assert_all_pixels(RENDER(scratch, scene->str), (float[]){(float)red, 0, 0, (float)(1 - pow(0.98, 200))});
}

/* Hits behind the point where no light is left are dropped, and that must not show. */
static void test_layers_that_saturate(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) scene = g_string_new("Format 16 16 1\n" WORLD "Opacity [0.5 0.5 0.5]\n");
    for (int i = 0; i < 100; i++)
        g_string_append_printf(scene, "Translate 0 0 1\nColor [%d %d 0]\n" SHEET("1"), i % 2, 1 - i % 2);
    g_string_append(scene, "WorldEnd\n");
    assert_all_pixels(RENDER(scratch, scene->str), (float[]){1.0f / 3, 2.0f / 3, 0, 1});
}

static void test_ties_go_to_the_first(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture =
        RENDER(scratch, FLAT_VIEW WORLD "Color [1 0 0]\n" SHEET("1") "Color [0 1 0]\n" SHEET("1") "WorldEnd\n");
    assert_all_pixels(picture, (float[]){1, 0, 0, 1});
}

static void test_matte_behind_a_veil(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture = RENDER(scratch, FLAT_VIEW WORLD SHEET("3") "AttributeBegin\nMatte 1\n" SHEET(
                                          "2") "AttributeEnd\n"
                                               "Opacity [0.25 0.25 0.25]\nColor [1 0 0]\n" SHEET("1") "WorldEnd\n");
    assert_all_pixels(picture, (float[]){0.25f, 0, 0, 0.25f});
}

/* An edge that sweeps the whole picture covers each column for a time that falls evenly from left to right. */
static void test_motion_ramp(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture =
        RENDER(scratch, FLAT_VIEW WORLD
               "MotionBegin [0 1]\nTranslate -3 0 0\nTranslate -1 0 0\nMotionEnd\n" SHEET("1") "WorldEnd\n");
    for (int x = 0; x < 64; x++)
        g_assert_cmpfloat_with_epsilon(column_mean(picture, x, 3), 1 - (x + 0.5) / 64, 0.005);
}

/* An edge out of focus is covered as much as the part of the lens's disc that lies on one side of a line. */
static void test_defocused_edge(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture = RENDER(scratch, FLAT_VIEW "Projection \"perspective\" \"fov\" 90\nDepthOfField 1 1 2\n" WORLD
                                                "Translate -2 0 0\n" SHEET("1") "WorldEnd\n");
    double radius = 32 * 0.5 * (1 - 1.0 / 2);
    for (int x = 0; x < 64; x++) {
        double d = CLAMP((x + 0.5 - 32) / radius, -1, 1);
        g_assert_cmpfloat_with_epsilon(column_mean(picture, x, 3), (acos(d) - d * sqrt(1 - d * d)) / G_PI, 0.015);
    }
}

/* The floor covers all below the horizon, however large it is, and while the camera flies over it. */
static void test_floor_through_the_eye_plane(const void *camera)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "bumps.sl",
                  "displacement bumps() { P += normalize(N) * 0.1 * noise(transform(\"world\", P)); }");
    g_autofree char *scene =
        g_strconcat("Format 64 64 1\nShutter 0 1\nProjection \"perspective\" \"fov\" 60\n", camera,
                    "\n" WORLD "Displacement \"bumps\"\n",
                    "Patch \"bilinear\" \"P\" [-5e3 -1 5e3  5e3 -1 5e3  -5e3 -1 -5e3  5e3 -1 -5e3]\nWorldEnd\n", NULL);
    Picture picture = RENDER(scratch, scene);
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 64 && (y < 31 || y > 32); x++)
            g_assert_cmpfloat_with_epsilon(picture_pixel(picture, x, y)[3], y > 32, 1e-4);
}

/* On a receding floor, du and dv span one side of a micropolygon everywhere, whatever grid a point is in. */
static void test_steps_are_smooth(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "steps.sl",
                  "surface steps() { point r = transform(\"raster\", P); setzcomp(r, 0);\n"
                  "Oi = 1; Ci = color(length(Du(r) * du), length(Dv(r) * dv), 0); }");
    Picture picture =
        RENDER(scratch,
               "Format 200 200 1\nShadingRate 2.25\nProjection \"perspective\" \"fov\" 40\n"
               "Translate 0 0 5\nRotate 55 1 0 0\nRotate 20 0 0 1\nWorldBegin\nSurface \"steps\"\nScale 9 9 9\n" SHEET(
                   "0") "WorldEnd\n");
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            for (int c = 0; c < 2; c++)
                g_assert_cmpfloat_with_epsilon(picture_pixel(picture, x, y)[c], 1.5, 0.01);
}

static void test_near_plane_cuts_exactly(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture =
        RENDER(scratch, FLAT_VIEW "Clipping 2 2.5\nShadingRate 100\n" WORLD
                                  "Patch \"bilinear\" \"P\" [-1 1 1  1 1 3  -1 -1 1  1 -1 3]\nWorldEnd\n");
    for (int x = 0; x < 64; x++)
        g_assert_cmpfloat_with_epsilon(column_mean(picture, x, 3), x >= 32 && x < 48, 0.02);
}

static void test_clipping_planes(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture =
        RENDER(scratch, FLAT_VIEW "ClippingPlane 0.5 0 0  1 0 0\nTransformBegin\nRotate 90 0 0 1\n"
                                  "ClippingPlane 0 0.25 0  0 1 0\nTransformEnd\n" WORLD SHEET("1") "WorldEnd\n");
    for (int x = 0; x < 64; x++)
        g_assert_cmpfloat_with_epsilon(column_mean(picture, x, 3), x >= 24 && x < 48, 0.02);
}

/* The near plane lies inside the first solid, so its front is never hit. */
static void test_solid_cut_by_the_near_plane(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture = RENDER(scratch, FLAT_VIEW
                             "Clipping 0.1 100\n" WORLD "SolidBegin \"intersection\"\n"
                             "SolidBegin \"primitive\"\nColor [1 0 0]\nSphere 5 -5 5 360\nSolidEnd\n"
                             "SolidBegin \"primitive\"\nColor [0 1 0]\nTranslate 0 0 6\nSphere 4 -4 4 360\nSolidEnd\n"
                             "SolidEnd\nWorldEnd\n");
    assert_all_pixels(picture, (float[]){0, 1, 0, 1});
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sampling/disc-area", test_disc_area);
    g_test_add_func("/sampling/tiny-objects", test_tiny_objects_keep_their_area);
    g_test_add_data_func("/sampling/layers/jittered", "", test_layers_are_hit_once);
    g_test_add_data_func("/sampling/layers/regular", "Hider \"hidden\" \"jitter\" [0]", test_layers_are_hit_once);
    g_test_add_func("/sampling/layers/many", test_many_layers);
    g_test_add_func("/sampling/layers/saturated", test_layers_that_saturate);
    g_test_add_func("/sampling/ties", test_ties_go_to_the_first);
    g_test_add_func("/sampling/matte", test_matte_behind_a_veil);
    g_test_add_func("/sampling/motion", test_motion_ramp);
    g_test_add_func("/sampling/defocus", test_defocused_edge);
    g_test_add_data_func("/sampling/floor/still", "", test_floor_through_the_eye_plane);
    g_test_add_data_func("/sampling/floor/flying", "MotionBegin [0 1]\nTranslate 0 0 0\nTranslate 0 0 -3\nMotionEnd",
                         test_floor_through_the_eye_plane);
    g_test_add_func("/sampling/smooth-steps", test_steps_are_smooth);
    g_test_add_func("/sampling/clipping", test_near_plane_cuts_exactly);
    g_test_add_func("/sampling/clipping-planes", test_clipping_planes);
    g_test_add_func("/sampling/solid", test_solid_cut_by_the_near_plane);
    return g_test_run();
}
