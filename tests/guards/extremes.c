/* Extreme scenes give the right picture or a located refusal, within 4 GiB. */
#include "../support/picture.h"

#include <math.h>
#include <sys/resource.h>

#define CAMERA "Format 64 64 1 PixelFilter \"box\" 1 1 Projection \"perspective\" \"fov\" 90 "
#define SCENE(options, requests) CAMERA options " WorldBegin Surface \"constant\"\n" requests "\nWorldEnd\n"
#define BALL "Sphere 1 -1 1 360"
#define WALL(r) "Patch \"bilinear\" \"P\" [-" r " " r " 1  " r " " r " 1  -" r " -" r " 1  " r " -" r " 1]"
#define FLOOR(r) "Polygon \"P\" [-" r " -1 -" r "  " r " -1 -" r "  " r " -1 " r "  -" r " -1 " r "]"
#define SLIDE(by) "MotionBegin [0 1] Translate 0 0 0 Translate " by " MotionEnd "

/* The share of the picture that a unit ball covers from 3 away: a disc of radius 1 / sqrt(8), in a square of side 2. */
#define BALL_SHARE (G_PI / 32)

/* False under a sanitizer, which reserves terabytes. Children inherit the cap. */
static bool cap_memory(rlim_t bytes)
{
    struct rlimit limit;
    g_assert_no_errno(getrlimit(RLIMIT_AS, &limit));
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    return !g_getenv("ASAN_OPTIONS") && setrlimit(RLIMIT_AS, &limit) == 0;
}

static Scratch *scratch_with_shaders(void)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "swell.sl", "displacement swell(float Km = 0) { P += normalize(N) * Km; }");
    return scratch;
}

static void test_drawn(void)
{
    static const struct {
        const char *scene;
        double share;
    } cases[] = {
        {SCENE("", "Scale 1e12 1e12 1e12 Translate 0 0 3 " BALL), BALL_SHARE},
        {SCENE("Clipping 0 1", "Scale 1e-8 1e-8 1e-8 Translate 0 0 3 " BALL), BALL_SHARE},
        {SCENE("", "ShadingRate 0.001 Translate 0 0 3 " BALL), BALL_SHARE},
        {SCENE("Option \"limits\" \"bucketsize\" [99999 99999] PixelSamples 32 32", "Translate 0 0 3 " BALL),
         BALL_SHARE},
        {SCENE("", FLOOR("1e6")), 0.5},
        {SCENE("Rotate -60 1 0 0 Rotate 33 0 1 0", FLOOR("1e6")), 1},
        {SCENE("", "Translate 1 0 0 " BALL), 0.5},
        {SCENE("", "Translate 0 0 -0.9999999 " WALL("100")), 1},
        {SCENE("", "Translate 0 0 -1 " WALL("1")), 0},
        {SCENE("", "Displacement \"swell\" \"Km\" 1e9 Translate 0 0 3 " BALL), 1},
        {SCENE("Shutter 0 1", SLIDE("3000 3000 0") WALL("1e4")), 1},
        {SCENE("Shutter 0 1", SLIDE("2000 0 0") WALL("1000")), 0.5},
        {SCENE("DepthOfField 0.01 1 10", WALL("1e4")), 1},
    };
    g_autoptr(Scratch) scratch = scratch_with_shaders();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double share = picture_mean(RENDER(scratch, cases[i].scene, "--threads", "2"), 3);
        if (ABS(share - cases[i].share) > 0.003)
            g_test_fail_printf("%g of the picture is covered, not %g, by:\n%s", share, cases[i].share, cases[i].scene);
    }
}

/* A lens of radius 5 sees a straight edge in the middle of the view as a ramp, whose ends are known. */
static void test_great_defocus_keeps_its_shape(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture =
        RENDER(scratch, SCENE("PixelSamples 4 4 DepthOfField 0.1 1 1e6", "Translate 100 0 0 " WALL("100")));
    for (int x = 0; x < picture.width; x += 9) {
        double sum = 0, offset = ((x + 0.5) / 32 - 1) / 5;
        for (int y = 0; y < picture.height; y++)
            sum += picture_pixel(picture, x, y)[3];
        double expected = 0.5 + (asin(offset) + offset * sqrt(1 - offset * offset)) / G_PI;
        g_assert_cmpfloat_with_epsilon(sum / picture.height, expected, 0.025);
    }
}

static void test_refused(void)
{
    static const char *const cases[][2] = {
        {SCENE("", WALL("1e20")), "1e+15 units"},
        {SCENE("", WALL("3e38")), "1e+15 units"},
        {SCENE("", "Scale 1e20 1e20 1e20 Translate 0 0 3 " BALL), "1e+15 units"},
        {SCENE("Shutter 0 1", SLIDE("1e30 0 0") WALL("1")), "1e+15 units"},
        {SCENE("", "Displacement \"swell\" \"Km\" 1e30 Translate 0 0 3 " BALL), "is displaced more than"},
        {SCENE("", FLOOR("1e8")), "too large to be drawn from so close"},
        {SCENE("", WALL("1e13")), "too large to be drawn from so close"},
        {SCENE("", "LightSource \"ambientlight\" 1 Surface \"paintedplastic\" \"texturename\" \"no.png\" " WALL("1")),
         "no.png"},
    };
    g_autoptr(Scratch) scratch = scratch_with_shaders();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        scratch_write(scratch, "s.rib", cases[i][0]);
        Run run = RIBTIDE(scratch, "s.rib", "--threads", "2");
        assert_failed_with(run, 1, cases[i][1]);
        assert_failed_with(run, 1, "s.rib:2:");
        g_assert_false(scratch_has(scratch, "s.tif"));
    }
}

static void test_out_of_memory(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) scene = g_string_new(CAMERA "WorldBegin ShadingRate 100 Opacity 0.001 0.001 0.001\n");
    for (int i = 0; i < 3000; i++)
        g_string_append(scene, "Translate 0 0 0.001 " WALL("9") "\n");
    scratch_write(scratch, "s.rib", g_string_append(scene, "WorldEnd\n")->str);
    if (!cap_memory(300 << 20)) {
        g_test_skip("memory cannot be capped");
        return;
    }
    assert_failed_with(RIBTIDE(scratch, "s.rib", "--threads", "1"), 1, "out of memory");
    g_assert_false(scratch_has(scratch, "s.tif"));
}

static void test_not_a_number_stays_in_place(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "spot.sl",
                  "surface spot() { Oi = 1; Ci = u < 0.25 ? sqrt(u - 1) : u > 0.75 ? 1 / floor(u / 2) : 0.5; }");
    Picture picture = RENDER(scratch, SCENE("PixelFilter \"sinc\" 6 6", "Surface \"spot\" " WALL("1")));
    for (int i = 0; i < picture.width * picture.height * picture.channels; i++)
        g_assert_true(isfinite(picture.values[i]));
    for (int x = 21; x < 43; x++)
        g_assert_cmpfloat_with_epsilon(picture_pixel(picture, x, 32)[0], 0.5, 1e-4);
}

static void test_empty_files(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    for (const char *const *name = (const char *const[]){"a.rib", "a.key", NULL}; *name; name++) {
        scratch_write(scratch, *name, "");
        assert_failed_with(RIBTIDE(scratch, *name), 0, "nothing to render");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    cap_memory((rlim_t)4 << 30);
    g_test_add_func("/extremes/drawn", test_drawn);
    g_test_add_func("/extremes/great-defocus-keeps-its-shape", test_great_defocus_keeps_its_shape);
    g_test_add_func("/extremes/refused", test_refused);
    g_test_add_func("/extremes/not-a-number-stays-in-place", test_not_a_number_stays_in_place);
    g_test_add_func("/extremes/empty-files", test_empty_files);
    g_test_add_func("/extremes/out-of-memory", test_out_of_memory);
    return g_test_run();
}
