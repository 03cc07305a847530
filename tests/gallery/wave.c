/* The displacement `wave`, against its formula. */
#include "../support/picture.h"

#include <math.h>

enum { SIZE = 48 };
enum { MOVED, HEIGHT, WAKE };

/* The unit square at z = 5 fills the picture, with s = x and t = y. */
static Picture render(Scratch *scratch, const char *shaders)
{
    scratch_write(scratch, "probe.sl",
                  "surface probe() { float height = 0, wake = 0; displacement(\"height\", height);\n"
                  "    displacement(\"wake\", wake); Ci = color(zcomp(P) - 5, height, wake); }");
    g_autofree char *scene = g_strdup_printf(
        "Format %d %d 1 ScreenWindow 0 1 0 1 PixelSamples 1 1 Hider \"hidden\" \"jitter\" 0 PixelFilter \"box\" 1 1\n"
        "ShadingRate 0.05 ShadingInterpolation \"smooth\" WorldBegin\n"
        "TransformBegin Translate 1 2 3 CoordinateSystem \"moved\" Identity Scale 2 2 2 CoordinateSystem \"doubled\"\n"
        "TransformEnd Surface \"probe\" %s Patch \"bilinear\" \"P\" [0 0 5 1 0 5 0 1 5 1 1 5] WorldEnd",
        SIZE, SIZE, shaders);
    return RENDER(scratch, scene);
}

static double centre(int pixel)
{
    return (pixel + 0.5) / SIZE;
}

typedef struct Sine {
    double share, crests, offset, wobble;
    int space; /* "shader", "moved" or "doubled" */
} Sine;

static double sine(Sine wave, double along, const float *noises)
{
    return wave.share * sin(2 * M_PI * wave.crests * (along + wave.offset + wave.wobble * noises[wave.space]));
}

static void test_ingredients(void)
{
    static const struct {
        const char *parameters;
        double Km;
        Sine first, second;
    } cases[] = {
        {"", 0.01, {1, 12, 0, 0.05, 0}, {1, 8, 0, 0.05, 0}},
        {"\"first\" 0 \"second\" 0", 0.01, {.share = 0}, {.share = 0}},
        {"\"second\" 0 \"wobble\" 0 \"num_waves\" 3 \"Km\" 0.2", 0.2, {1, 3, 0, 0, 0}, {.share = 0}},
        {"\"second\" 0 \"num_waves\" 5 \"offset\" 0.03", 0.01, {1, 5, 0.03, 0.05, 0}, {.share = 0}},
        {"\"first\" 0 \"bwobble\" 0 \"bum_waves\" 4 \"boffset\" 0.1", 0.01, {.share = 0}, {1, 4, 0.1, 0, 0}},
        {"\"first\" 0.5 \"spacename\" \"moved\" \"Km\" 0.1", 0.1, {0.5, 12, 0, 0.05, 1}, {1, 8, 0, 0.05, 0}},
        {"\"spacename2\" \"doubled\" \"bwobble\" 0.1 \"Km\" 0", 0, {1, 12, 0, 0.05, 0}, {1, 8, 0, 0.1, 2}},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "noises.sl",
                  "surface noises() { Ci = color(float noise(5 * point(s, t, 5)),\n"
                  "    float noise(5 * point(s - 1, t - 2, 2)), float noise(2.5 * point(s, t, 5))); }");
    Picture noises = render(scratch, "Surface \"noises\"");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *call = g_strconcat("Displacement \"wave\" ", cases[i].parameters, NULL);
        Picture picture = render(scratch, call);
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < SIZE; x++) {
                double s = centre(x), t = 1 - centre(y);
                const float *noise = picture_pixel(noises, x, y), *found = picture_pixel(picture, x, y);
                double height = sine(cases[i].first, s, noise) + sine(cases[i].second, (2 * s + t) / 3, noise);
                g_assert_cmpfloat_with_epsilon(found[HEIGHT], height, 0.04);
                g_assert_cmpfloat_with_epsilon(found[MOVED], cases[i].Km * height, cases[i].Km * 0.04 + 1e-5);
                g_assert_cmpfloat_with_epsilon(found[WAKE], 0, 1e-6);
            }
        }
    }
}

#define ONE_SINE "Displacement \"wave\" \"second\" 0 \"wobble\" 0 \"num_waves\" 1 "

static void test_normal_follows(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "slope.sl", "surface slope() { Ci = -xcomp(N) / zcomp(N); }");
    Picture picture = render(scratch, ONE_SINE "\"Km\" 0.1 Surface \"slope\"");
    for (int x = 0; x < SIZE; x++)
        g_assert_cmpfloat_with_epsilon(picture_pixel(picture, x, 9)[0], 0.2 * M_PI * cos(2 * M_PI * centre(x)), 0.01);
}

/* The crest is at s = 1/4 and rolls toward 0, so it has lately been at the s just above that. */
static void test_wake_trails(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture = render(scratch, ONE_SINE "\"trail\" 0.3");
    for (int x = 0; x < SIZE; x++) {
        double s = centre(x), now = sin(2 * M_PI * s), highest = now;
        for (int age = 1; age <= 3; age++)
            highest = fmax(highest, sin(2 * M_PI * (s - 0.1 * age)) - 0.3 * age);
        g_assert_cmpfloat_with_epsilon(picture_pixel(picture, x, 9)[WAKE], highest - now, 0.01);
    }
    g_assert_cmpfloat(picture_pixel(picture, SIZE / 2, 9)[WAKE], >, 0.3);
    g_assert_cmpfloat_with_epsilon(picture_pixel(picture, 0, 9)[WAKE], 0, 1e-6);
}

/* One period brings a sine back, but not the shorter waves. */
static void test_chop_never_repeats(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_assert_cmpfloat(picture_largest_difference(render(scratch, ONE_SINE), render(scratch, ONE_SINE "\"offset\" 1")),
                      <, 1e-3);
    Picture choppy = render(scratch, ONE_SINE "\"chop\" 1");
    g_assert_cmpfloat(picture_largest_difference(choppy, render(scratch, ONE_SINE "\"chop\" 1 \"offset\" 1")), >, 1);
    g_assert_cmpfloat(picture_largest_difference(choppy, render(scratch, ONE_SINE "\"chop\" 1 \"offset\" 0.0001")), <,
                      0.02);
}

static void test_waves_too_small_to_see(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_assert_cmpfloat(picture_largest_difference(render(scratch, ONE_SINE), render(scratch, ONE_SINE "\"span\" 1")), <,
                      1e-3);

    scratch_write(scratch, "lost.sl",
                  "surface lost() { float unseen = 0; displacement(\"unseen\", unseen);\n"
                  "    Ci = color(abs(zcomp(P) - 5), unseen, 0); }");
    Picture picture = render(scratch, ONE_SINE "\"span\" 1 \"num_waves\" 50 \"Km\" 0.001 Surface \"lost\"");
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 0), 0, 1e-5);
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 1), pow(2 * M_PI * 50 * 0.001, 2) / 2, 1e-4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/wave/ingredients", test_ingredients);
    g_test_add_func("/wave/normal-follows", test_normal_follows);
    g_test_add_func("/wave/wake-trails", test_wake_trails);
    g_test_add_func("/wave/chop-never-repeats", test_chop_never_repeats);
    g_test_add_func("/wave/too-small-to-see", test_waves_too_small_to_see);
    return g_test_run();
}
