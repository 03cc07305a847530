/* Random shaders give the same picture with each instruction set and in GLSL. */
#include "../gl/both.h"
#include "../shading/author.h"
#include "base/isa.h"

enum { QUICK_ROUNDS = 3, THOROUGH_ROUNDS = 60, FIRST_SEED = 1000 };

/* One sample of one flat colour, so a pixel is an exact mean of four whole numbers. No point lies where round() steps.
 */
static const char scene[] =
    "Format 22 22 1 PixelSamples 1 1 PixelFilter \"box\" 1 1 Hider \"hidden\" \"jitter\" 0\n"
    "WorldBegin Surface \"a\"\n"
    "Patch \"bilinear\" \"P\" [-1.03 1.03 1  1.03 1.03 1  -1.03 -1.03 1  1.03 -1.03 1] WorldEnd\n";

static void assert_same(Picture expected, Picture got, const char *back_end, const char *source)
{
    float difference = picture_largest_difference(expected, got);
    if (difference > 0.01f)
        g_error("%s differs from the baseline by %g on:\n%s", back_end, difference, source);
}

static void test_random_shaders(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    for (guint32 round = 0; round < (g_test_thorough() ? THOROUGH_ROUNDS : QUICK_ROUNDS); round++) {
        g_autofree char *source = random_shader(FIRST_SEED + round);
        scratch_write(scratch, "a.sl", source);
        scratch_setenv(scratch, "RIBTIDE_ISA", isa_name(ISA_BASELINE));
        Picture expected = RENDER(scratch, scene);
        g_assert_cmpfloat(picture_mean(expected, 3), ==, 1);
        for (Isa isa = ISA_BASELINE + 1; isa < ISA_COUNT && isa_is_supported(isa); isa++) {
            scratch_setenv(scratch, "RIBTIDE_ISA", isa_name(isa));
            assert_same(expected, RENDER(scratch, scene), isa_name(isa), source);
        }
        assert_same(expected, gl_picture(scratch, scene), "GLSL", source);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/agreement/random-shaders", test_random_shaders);
    return g_test_run();
}
