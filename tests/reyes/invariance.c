/* What must not change a single pixel: threads, buckets, crops and stated displacement bounds. */
#include "../support/picture.h"

static const char rough[] = "displacement rough(float Km = 0.25)\n{\n"
                            "    P += normalize(N) * Km * float noise(3 * transform(\"object\", P));\n"
                            "    N = calculatenormal(P);\n}\n";

/* A tangent could be anything, so no bound can be proven. This one is too small to count. */
static const char wandering[] =
    "displacement wandering(float Km = 0.25)\n{\n"
    "    P += normalize(N) * Km * (float noise(3 * transform(\"object\", P)) + 1e-30 * tan(9 * u));\n"
    "    N = calculatenormal(P);\n}\n";

static const char busy_world[] =
    "Projection \"perspective\" \"fov\" 50\nRotate -15 1 0 0\nTranslate 0 -1.5 4\nWorldBegin\n"
    "LightSource \"distantlight\" 1 \"from\" [1 2 -1] \"to\" [0 0 0]\nSurface \"plastic\"\n"
    "AttributeBegin\n  Displacement \"rough\"\n  Patch \"bilinear\" \"P\" [-30 -1 30  30 -1 30  -30 -1 -30  30 -1 "
    "-30]\n"
    "  Displacement \"wandering\"\n  Color [1 0.3 0.2]\n  Sphere 0.7 -0.7 0.7 360\nAttributeEnd\n"
    "AttributeBegin\n  Opacity [0.3 0.5 0.7]\n  Translate 0.9 0 -0.5\n  Torus 0.6 0.25 0 360 360\nAttributeEnd\n"
    "AttributeBegin\n  MotionBegin [0 1]\n    Translate -1.5 0 0\n    Translate -1 0.4 0\n  MotionEnd\n"
    "  Cone 1 0.5 360\nAttributeEnd\n"
    "Color [0 1 0]\nDisk 1 1.6 360\nColor [0 0 1]\nDisk 1 2 360\nWorldEnd\n";

static Scratch *scratch_with_shaders(void)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "rough.sl", rough);
    scratch_write(scratch, "wandering.sl", wandering);
    return scratch;
}

static Picture render_busy(Scratch *scratch, const char *camera, const char *options, const char *threads)
{
    g_autofree char *scene =
        g_strconcat("Format 200 120 1\nShutter 0 1\n", camera, "\n", options, "\n", busy_world, NULL);
    return RENDER(scratch, scene, "--threads", threads);
}

static void assert_is_part(Picture whole, Picture part, int left, int top)
{
    for (int y = 0; y < part.height; y++)
        g_assert_cmpmem(picture_pixel(part, 0, y), sizeof(float[4]) * (size_t)part.width,
                        picture_pixel(whole, left, top + y), sizeof(float[4]) * (size_t)part.width);
}

static void test_threads_buckets_crops(const void *camera)
{
    g_autoptr(Scratch) scratch = scratch_with_shaders();
    Picture whole = render_busy(scratch, camera, "", "1");
    g_assert_cmpfloat(picture_mean(whole, 0), >, 0.1);
    assert_is_part(whole, render_busy(scratch, camera, "", "7"), 0, 0);
    assert_is_part(whole, render_busy(scratch, camera, "Option \"limits\" \"bucketsize\" [7 7]", "3"), 0, 0);
    assert_is_part(whole, render_busy(scratch, camera, "Option \"limits\" \"bucketsize\" [128 128]", "2"), 0, 0);

    Picture crop = render_busy(scratch, camera, "CropWindow 0.3325 0.7025 0.2625 0.9125", "2");
    g_assert_cmpint(crop.width, ==, 141 - 67);
    g_assert_cmpint(crop.height, ==, 110 - 32);
    assert_is_part(whole, crop, 67, 32);
}

static Picture render_raised(Scratch *scratch, const char *shader, const char *bound)
{
    /* The floor lies wholly below the view until it is displaced. */
    g_autofree char *scene =
        g_strdup_printf("Format 160 120 1\nProjection \"perspective\" \"fov\" 30\nTranslate 0 0 8\nWorldBegin\n%s\n"
                        "Surface \"constant\"\nDisplacement \"%s\" \"Km\" 2.5\n"
                        "Patch \"bilinear\" \"P\" [-3 -2.6 1  3 -2.6 1  -3 -2.6 -1  3 -2.6 -1]\nWorldEnd\n",
                        bound, shader);
    return RENDER(scratch, scene);
}

static void test_displacement_bounds(void)
{
    static const char *const wrong_bounds[] = {
        "",
        "Attribute \"displacementbound\" \"sphere\" [0.01] \"coordinatesystem\" [\"world\"]",
        "Attribute \"bound\" \"displacement\" [2.5]",
    };
    const char *right_bound = "Attribute \"displacementbound\" \"sphere\" [2.5] \"coordinatesystem\" [\"world\"]";
    g_autoptr(Scratch) scratch = scratch_with_shaders();
    Picture right = render_raised(scratch, "rough", right_bound);
    g_assert_cmpfloat(picture_mean(right, 3), >, 0.1);
    for (size_t i = 0; i < G_N_ELEMENTS(wrong_bounds); i++) {
        assert_is_part(right, render_raised(scratch, "rough", wrong_bounds[i]), 0, 0);
        g_assert_cmpfloat(picture_largest_difference(right, render_raised(scratch, "wandering", wrong_bounds[i])), <,
                          1e-5);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/invariance/default", "", test_threads_buckets_crops);
    g_test_add_data_func("/invariance/wide-filter", "PixelSamples 3 5\nPixelFilter \"sinc\" 5 4",
                         test_threads_buckets_crops);
    g_test_add_data_func("/invariance/one-sample", "PixelSamples 1 1\nShadingRate 9", test_threads_buckets_crops);
    g_test_add_data_func("/invariance/depth-of-field", "PixelSamples 3 3\nDepthOfField 2 0.5 3",
                         test_threads_buckets_crops);
    g_test_add_func("/invariance/displacement-bounds", test_displacement_bounds);
    return g_test_run();
}
