#include "compare/difference.h"
#include "../image/samples.h"
#include "base/isa.h"

#include <string.h>

static const ImageSpec color = {150, 140, .channels = 3};

static float pattern(int x, int y, int channel)
{
    return (float)(int[]){x, y, (x / 10 + y / 10) % 2 * 255}[channel] / 255;
}

static float shifted(int x, int y, int channel)
{
    return pattern(x + (channel == 2), y, channel);
}

static float tinted(int x, int y, int channel)
{
    return pattern(x + 20 * (channel == 0), y, channel);
}

static float dotted(int x, int y, int channel)
{
    return x == 130 && y == 127 ? 1 : pattern(x, y, channel);
}

static Difference measure(ImageSpec spec_a, Painter *painter_a, ImageSpec spec_b, Painter *painter_b)
{
    g_autoptr(Image) a = paint(spec_a, painter_a);
    g_autoptr(Image) b = paint(spec_b, painter_b);
    Difference difference;
    g_assert_true(difference_measure(&difference, a, b, 2, NULL));
    return difference;
}

static void test_figures(void)
{
    g_auto(Difference) tint = measure(color, pattern, color, tinted);
    g_assert_cmpfloat_with_epsilon(tint.mean, 20.0 / 255 / 3, 1e-7);
    g_assert_cmpfloat_with_epsilon(tint.rms, 20.0 / 255 / sqrt(3), 1e-7);
    g_assert_cmpfloat_with_epsilon(tint.psnr, 20 * log10(255 * sqrt(3) / 20), 1e-5);
    g_assert_cmpint(tint.pixels_differing, ==, (int64_t)150 * 140);

    g_auto(Difference) dot = measure(color, pattern, color, dotted);
    g_assert_cmpfloat_with_epsilon(dot.largest, 128.0 / 255, 1e-7);
    g_assert_cmpint(dot.largest_x, ==, 130);
    g_assert_cmpint(dot.largest_y, ==, 127);
    g_assert_cmpint(dot.pixels_differing, ==, 1);
}

/* The expected means are from the authors' own Python implementation, run on the same images. */
static void test_flip_on_every_instruction_set(void)
{
    static const struct {
        Painter *painter;
        double flip;
    } cases[] = {{shifted, 0.161439661}, {tinted, 0.123184599}, {dotted, 0.000383249}};
    g_autoptr(Scratch) scratch = scratch_new();
    paint_file(scratch, "a.png", color, pattern);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        paint_file(scratch, "b.tif", color, cases[i].painter);
        for (Isa isa = 0; isa < ISA_COUNT && isa_is_supported(isa); isa++) {
            scratch_setenv(scratch, "RIBTIDE_ISA", isa_name(isa));
            const char *figure = strstr(RIBTIDE(scratch, "diff", "--json", "a.png", "b.tif").output, "\"flip\":");
            g_assert_cmpfloat_with_epsilon(g_ascii_strtod(strchr(figure, ' '), NULL) / cases[i].flip, 1, 1e-4);
        }
    }
}

static float straight(G_GNUC_UNUSED int x, G_GNUC_UNUSED int y, int channel)
{
    return channel == 3 ? 0.5f : 0.75f;
}

static float multiplied(G_GNUC_UNUSED int x, G_GNUC_UNUSED int y, int channel)
{
    return channel == 3 ? 0.5f : 0.375f;
}

static float undefined(int x, G_GNUC_UNUSED int y, G_GNUC_UNUSED int channel)
{
    return x == 1 ? NAN : 0.375f;
}

static void test_unlike_files(void)
{
    ImageSpec rgba = {3, 2, 4, SAMPLE_FLOAT, .has_alpha = true}, png = rgba, grey = {3, 2, 1, .type = SAMPLE_FLOAT};
    png.alpha_is_straight = true;
    g_auto(Difference) alphas = measure(png, straight, rgba, multiplied);
    g_assert_cmpfloat(alphas.largest, ==, 0);
    g_auto(Difference) greys = measure(grey, multiplied, rgba, multiplied);
    g_assert_cmpfloat(greys.largest, ==, 0);
    g_assert_true(greys.ignores_alpha);
    g_auto(Difference) nan = measure(grey, multiplied, grey, undefined);
    g_assert_true(isinf(nan.largest));
}

static void test_command(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    paint_file(scratch, "a.png", color, pattern);
    paint_file(scratch, "a.tif", color, pattern);
    paint_file(scratch, "b.tif", color, dotted);
    paint_file(scratch, "small.tif", (ImageSpec){4, 4, .channels = 3}, pattern);
    assert_succeeded(RIBTIDE(scratch, "diff", "a.png", "a.tif"));
    assert_succeeded(RIBTIDE(scratch, "diff", "a.png", "b.tif", "--threshold", "0.51"));
    assert_succeeded(RIBTIDE(scratch, "diff", "a.png", "b.tif", "--metric", "flip", "--threshold", "0.001"));
    assert_failed_with(RIBTIDE(scratch, "diff", "a.png", "small.tif"), 1, "150x140 and 4x4");
    assert_failed_with(RIBTIDE(scratch, "diff", "a.png", "b.tif", "--metric", "best"), 2, "not 'best'");
    assert_failed_with(RIBTIDE(scratch, "diff", "a.png"), 2, "two images");

    g_assert_cmpint(RIBTIDE(scratch, "diff", "a.png", "b.tif", "--threshold", "0.5", "-o", "heat.png").status, ==, 1);
    g_autoptr(Image) heat = must_read(scratch_path(scratch, "heat.png"));
    g_assert_cmpfloat(sample_of(heat, 130, 127, 0), >, 0.2);
    g_assert_cmpfloat(sample_of(heat, 100, 127, 0), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/difference/figures", test_figures);
    g_test_add_func("/difference/flip-on-every-instruction-set", test_flip_on_every_instruction_set);
    g_test_add_func("/difference/unlike-files", test_unlike_files);
    g_test_add_func("/difference/command", test_command);
    return g_test_run();
}
