/* The surface `water`, against optics worked out with angles. */
#include "../support/picture.h"
#include "image/image.h"

#include <math.h>

#define WATER "Surface \"water\" \"deep\" [0 0 0] \"shallow\" [0 0 0] "
#define FROTH \
    "LightSource \"ambientlight\" 1 " WATER "\"Kr\" 0 \"froth_low\" 1 \"froth_high\" 2 \"frothcolor\" [1 1 1] "

static double radians(double degrees)
{
    return degrees * M_PI / 180;
}

static double fresnel(double degrees)
{
    double in = radians(degrees), out = asin(sin(in) / 1.33);
    return (pow(sin(in - out) / sin(in + out), 2) + pow(tan(in - out) / tan(in + out), 2)) / 2;
}

/* Parallel rays along +z meet a plane at `tilt` from its normal, and leave at 180 - 2 tilt above +z. */
static Picture render(Scratch *scratch, int tilt, const char *setting)
{
    scratch_write(scratch, "level.sl", "displacement level(output varying float height = 0, wake = 0) { }");
    g_autofree char *scene =
        g_strdup_printf("Format 64 64 1 PixelFilter \"box\" 1 1 WorldBegin %s Translate 0 0 20 Rotate %d 1 0 0\n"
                        "Patch \"bilinear\" \"P\" [-9 -9 0 9 -9 0 -9 9 0 9 9 0] WorldEnd",
                        setting, tilt);
    return RENDER(scratch, scene);
}

static void assert_color(Picture picture, double scale, double red, double green, double tolerance)
{
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 0) / scale, red, tolerance);
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 1) / scale, green, tolerance);
}

static void test_fresnel(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    for (int tilt = 5; tilt <= 80; tilt += 25) {
        Picture picture = render(scratch, tilt, WATER "\"skycolor\" [1 0 0] \"deep\" [0 1 0] \"shallow\" [0 1 0]");
        assert_color(picture, 1, fresnel(tilt), 1 - fresnel(tilt), 1e-3);
    }
    assert_color(render(scratch, 180 + 55, WATER), fresnel(55), 1, 1, 1e-3);
    assert_color(render(scratch, 55, WATER "\"Kr\" 0"), 1, 0, 0, 1e-6);
}

#define SPACE(transform) "TransformBegin " transform " CoordinateSystem \"heaven\" TransformEnd "
#define PHOTOGRAPH WATER "\"skyname\" \"sky.tif\" \"photograph\" 1 "
#define LATLONG WATER "\"skyname\" \"sky.tif\" "
#define PLACED "\"skyspace\" \"heaven\""

/* The sky's red is s and its green is t, so a reflection says where it was looked up. */
static void test_skies(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "st.sl", "surface st() { Ci = color(s, t, 0); }");
    RENDER(scratch, "Display \"+sky.tif\" \"file\" \"rgb\" Format 128 64 1 ScreenWindow 0 1 0 1\n"
                    "PixelFilter \"box\" 1 1 WorldBegin Surface \"st\" Patch \"bilinear\" \"P\" [0 1 1 1 1 1 0 0 1 1 0 "
                    "1] WorldEnd");

    double up = tan(radians(30)), aside = tan(radians(20)), slant = cos(radians(20));
    const struct {
        const char *setting;
        double red, green;
    } cases[] = {
        {PHOTOGRAPH, 0.5, 1 - up},
        {PHOTOGRAPH "\"colorspace\" \"srgb\"", srgb_to_linear(0.5f), srgb_to_linear((float)(1 - up))},
        {SPACE("Rotate 20 0 1 0") PHOTOGRAPH PLACED, (1 - aside) / 2, 1 - up / slant},
        {SPACE("Rotate 160 0 1 0") PHOTOGRAPH PLACED, (1 - aside) / 2, 1 - up / slant},
        {SPACE("Translate 5 6 7 Scale 1 2 1") PHOTOGRAPH PLACED, 0.5, 1 - up / 2},
        {SPACE("Rotate -50 1 0 0") PHOTOGRAPH PLACED, 0.5, 1},
        {LATLONG, 0.75, 30 / 180.0},
        {SPACE("Rotate -90 1 0 0") LATLONG PLACED, 0.25, 60 / 180.0},
        {SPACE("Rotate -90 1 0 0 Rotate -54 0 0 1") LATLONG PLACED, 0.4, 60 / 180.0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].setting);
        assert_color(render(scratch, 75, cases[i].setting), fresnel(75), cases[i].red, cases[i].green, 0.02);
    }

    /* `sky` shows what the water mirrors. */
    assert_color(
        render(scratch, 0, SPACE("Rotate 30 1 0 0") "Surface \"sky\" \"skyname\" \"sky.tif\" \"photograph\" 1 " PLACED),
        1, 0.5, 1 - up, 0.01);
}

#define SUN "LightSource \"distantlight\" 1 \"from\" [0 1 0] \"to\" [0 0 0] " WATER "\"Kr\" 0 \"roughness\" 0.1 "

/* The facets that mirror an overhead sun are tilted by 45 degrees. */
static void test_glint(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    for (int tilt = 45; tilt <= 60; tilt += 5) {
        double off = radians(tilt - 45);
        double beckmann = exp(-pow(tan(off) / 0.1, 2)) / (0.1 * 0.1 * pow(cos(off), 4));
        double glint = fresnel(45) * beckmann / (4 * cos(radians(tilt)));
        assert_color(render(scratch, tilt, SUN), glint / (1 + glint / 16), 1, 1, 0.01);
    }
    assert_color(render(scratch, 45, SUN "\"Ks\" 0"), 1, 0, 0, 1e-6);
}

static void test_froth_by_height(void)
{
    static const struct {
        const char *setting;
        double cover;
    } cases[] = {
        {FROTH, 0},
        {FROTH "Displacement \"level\" \"height\" 0.9", 0},
        {FROTH "Displacement \"level\" \"height\" 1.25", 0.15625},
        {FROTH "Displacement \"level\" \"height\" 0.5 \"wake\" 1", 0.5},
        {FROTH "Displacement \"level\" \"height\" 2.1", 1},
        {FROTH "\"froth\" 0 Displacement \"level\" \"height\" 2.1", 0},
        {FROTH "\"lace\" 2 Displacement \"level\" \"height\" 0.9", 0},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_color(render(scratch, 0, cases[i].setting), 1, cases[i].cover, cases[i].cover, 1e-4);
}

static double range_of_red(Picture picture)
{
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < picture.width * picture.height; i++) {
        low = fminf(low, picture.values[(size_t)i * picture.channels]);
        high = fmaxf(high, picture.values[(size_t)i * picture.channels]);
    }
    return high - low;
}

#define HALF_FROTH " Displacement \"level\" \"height\" 1.6"

static void test_detail_fades_below_a_pixel(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_assert_cmpfloat(range_of_red(render(scratch, 0, FROTH "\"lace\" 2" HALF_FROTH)), >, 0.7);
    g_assert_cmpfloat(range_of_red(render(scratch, 0, FROTH "\"lace\" 200" HALF_FROTH)), <, 1e-3);
    g_assert_cmpfloat(range_of_red(render(scratch, 75, WATER "\"ripples\" 0.3")), >, 0.1);
    g_assert_cmpfloat(range_of_red(render(scratch, 75, WATER "\"ripples\" 0.3 \"ripple_size\" 0.01")), <, 1e-3);
}

static void test_haze(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    assert_color(render(scratch, 0, WATER "\"Kr\" 0 \"haze\" 10 \"skycolor\" [1 0 0]"), 1, 1 - exp(-2), 0, 1e-3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/water/fresnel", test_fresnel);
    g_test_add_func("/water/skies", test_skies);
    g_test_add_func("/water/glint", test_glint);
    g_test_add_func("/water/froth-by-height", test_froth_by_height);
    g_test_add_func("/water/detail-fades", test_detail_fades_below_a_pixel);
    g_test_add_func("/water/haze", test_haze);
    return g_test_run();
}
