/* From shaded grids to pixels, and what happens when the device cannot be used. */
#include "both.h"

#include <math.h>
#include <string.h>

#define SQUARE "Patch \"bilinear\" \"P\" [-2 2 0  2 2 0  -2 -2 0  2 -2 0]\n"

static const char rough[] = "displacement rough(float Km = 0.3)\n{\n"
                            "    P += normalize(N) * Km * float noise(3 * transform(\"object\", P) + time);\n"
                            "    N = calculatenormal(P);\n}\n";

static char *layers(const char *options, int count)
{
    GString *scene = g_string_new(options);
    g_string_append(scene, "WorldBegin Surface \"constant\" Opacity [0.05 0.05 0.05]\n");
    for (int k = 0; k < count; k++) {
        int depth = 1 + k * 7 % count; /* out of order */
        g_string_append_printf(scene, "AttributeBegin Translate 0 0 %d Color [%d 1 0] " SQUARE "AttributeEnd\n", depth,
                               depth == 1);
    }
    return g_string_free(g_string_append(scene, "WorldEnd\n"), false);
}

/* More layers than are sorted at once, and more fragments than fit at once. */
static void test_layers(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_setenv(scratch, "RIBTIDE_GL_MEMORY", "16");
    g_autofree char *scene = layers("Format 48 48 1 ShadingRate 16\n", 40);
    Picture picture = gl_picture(scratch, scene);
    for (int k = 0; k < picture.width * picture.height; k++) {
        g_assert_cmpfloat_with_epsilon(picture.values[4L * k], 0.05, 1e-5);
        g_assert_cmpfloat_with_epsilon(picture.values[4L * k + 3], 1 - pow(0.95, 40), 1e-5);
    }
}

static void test_closed(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_write(scratch, "rough.sl", rough);
    const char *const rates[] = {"1", "7", "100"};
    for (size_t k = 0; k < G_N_ELEMENTS(rates); k++) {
        g_autofree char *scene =
            g_strconcat("Format 100 100 1 PixelSamples 4 4 ScreenWindow -0.6 0.6 -0.6 0.6 ShadingRate ", rates[k],
                        " Translate 0 0 3 WorldBegin Sides 1 Surface \"constant\" Displacement \"rough\"\n"
                        "Rotate 20 1 1 0 Sphere 1 -1 1 360 WorldEnd\n",
                        NULL);
        Picture picture = gl_picture(scratch, scene);
        for (int i = 0; i < picture.width * picture.height; i++)
            g_assert_cmpfloat(picture.values[4L * i + 3], >, 0.9999);
    }
}

static const char busy[] =
    "Format 240 160 1 PixelSamples 3 3 Shutter 0 1 Projection \"perspective\" \"fov\" 50\n"
    "Rotate -15 1 0 0 Translate 0 -1.5 4 WorldBegin Surface \"constant\"\n"
    "AttributeBegin Displacement \"rough\" Color [0.5 0.4 0.1]\n"
    "  Patch \"bilinear\" \"P\" [-30 -1 30  30 -1 30  -30 -1 -30  30 -1 -30] \"Cs\" [9 0 0  0 9 0  0 0 1  1 1 0]\n"
    "  Translate -1 1 0 Sphere 0.5 -0.5 0.5 360\nAttributeEnd\n"
    "AttributeBegin Opacity [0.3 0.5 0.7] Translate 0.9 0 -0.5 Torus 0.6 0.25 0 360 360 AttributeEnd\n"
    "AttributeBegin MotionBegin [0 0.5 1] Translate -1.5 0 0 Translate -1.4 0.3 0 Translate -1 0.4 0 MotionEnd\n"
    "  Cone 1 0.5 360 AttributeEnd\n"
    "Color [0 1 0] Disk 1 1.6 360 Color [0 0 1] Disk 1 2 360 WorldEnd\n";

/* With little memory there are many tiles and batches, and hidden grids are culled. */
static void test_memory_changes_nothing(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_write(scratch, "rough.sl", rough);
    Picture roomy = assert_devices_agree(scratch, busy);
    scratch_setenv(scratch, "RIBTIDE_GL_MEMORY", "16");
    scratch_setenv(scratch, "RIBTIDE_GL_ATOMICS", "32");
    g_assert_cmpfloat(picture_largest_difference(roomy, gl_picture(scratch, busy)), ==, 0);
}

static void test_first_of_equals_wins(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_setenv(scratch, "RIBTIDE_GL_MEMORY", "16");
    Picture picture = gl_picture(scratch, "Format 200 200 1 Translate 0 0 2 WorldBegin Surface \"constant\"\n"
                                          "Color [1 0 0] " SQUARE "Color [0 1 0] " SQUARE "WorldEnd\n");
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 0), 1, 1e-6);
    g_assert_cmpfloat(picture_mean(picture, 1), ==, 0);
}

static void test_cuts(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    Picture picture = assert_devices_agree(scratch, "Format 64 64 1 ClippingPlane 0.5 0 0  1 0 0 Translate 0 0 2\n"
                                                    "WorldBegin Surface \"constant\" " SQUARE "WorldEnd\n");
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 3), 0.75, 0.002);
    assert_devices_agree(scratch,
                         "Format 64 64 1 Translate 0 0 2 WorldBegin Surface \"constant\" Detail [-1 1 -1 1 0 0]\n"
                         "DetailRange 0 0 0 8192 " SQUARE "WorldEnd\n");
}

static void test_tiny_points(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    Picture picture =
        assert_devices_agree(scratch, "Format 4 4 1 PixelSamples 16 16 WorldBegin Surface \"constant\"\n"
                                      "Points \"P\" [-0.25 0 1  0.25 0.25 1] \"constantwidth\" 0.3 WorldEnd\n");
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 3), 2 * G_PI * 0.15 * 0.15 / 4, 0.003);
}

static void test_depths(void)
{
    const struct {
        const char *filter;
        float depth;
    } cases[] = {{"min", 2}, {"midpoint", 3.5f}};
    g_autoptr(Scratch) scratch = gl_scratch_new();
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autofree char *scene = g_strconcat(
            "Display \"+depth.tif\" \"file\" \"z\" Format 16 16 1 Hider \"hidden\" \"depthfilter\" \"", cases[k].filter,
            "\" WorldBegin Surface \"constant\" Translate 0 0 2 " SQUARE "Translate 0 0 3 " SQUARE "WorldEnd\n", NULL);
        gl_picture(scratch, scene);
        g_assert_cmpfloat_with_epsilon(picture_mean(picture_read(scratch, "depth.tif"), 0), cases[k].depth, 1e-5);
    }
}

static void test_solids_go_to_the_cpu(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    Run run = gl_run(
        scratch,
        "Format 32 32 1 Translate 0 0 3 WorldBegin SolidBegin \"primitive\" Sphere 1 -1 1 360 SolidEnd WorldEnd\n");
    assert_succeeded(run);
    g_assert_nonnull(strstr(run.errors, "the CPU draws this frame, since it has solids"));
    g_assert_nonnull(strstr(run.output, "\"cpu\""));
    g_assert_cmpfloat_with_epsilon(picture_mean(picture_read(scratch, "picture.tif"), 3), G_PI / 4, 0.01);
}

static void test_no_driver(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_setenv(scratch, "__EGL_VENDOR_LIBRARY_FILENAMES", scratch_path(scratch, "none.json"));
    assert_failed_with(gl_run(scratch, "WorldBegin WorldEnd\n"), 1, "no usable OpenGL: EGL finds no driver");
    g_assert_false(scratch_has(scratch, "picture.tif"));
    assert_succeeded(RIBTIDE(scratch, "render", "picture.rib"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gl/hiding/layers", test_layers);
    g_test_add_func("/gl/hiding/closed", test_closed);
    g_test_add_func("/gl/hiding/memory_changes_nothing", test_memory_changes_nothing);
    g_test_add_func("/gl/hiding/first_of_equals_wins", test_first_of_equals_wins);
    g_test_add_func("/gl/hiding/cuts", test_cuts);
    g_test_add_func("/gl/hiding/tiny_points", test_tiny_points);
    g_test_add_func("/gl/hiding/depths", test_depths);
    g_test_add_func("/gl/hiding/solids_go_to_the_cpu", test_solids_go_to_the_cpu);
    g_test_add_func("/gl/hiding/no_driver", test_no_driver);
    return g_test_run();
}
