#include "both.h"

#include <math.h>
#include <string.h>

Scratch *gl_scratch_new(void)
{
    Scratch *scratch = scratch_new();
    g_autofree char *cache = g_test_build_filename(G_TEST_BUILT, "mesa-cache", NULL);
    g_autofree char *absolute = g_canonicalize_filename(cache, NULL);
    scratch_setenv(scratch, "MESA_SHADER_CACHE_DIR", absolute);
    return scratch;
}

Run gl_run(Scratch *scratch, const char *scene)
{
    g_autofree char *text =
        g_strconcat("Display \"picture.tif\" \"file\" \"rgba\" Quantize \"rgba\" 0 0 0 0 ", scene, NULL);
    scratch_write(scratch, "picture.rib", text);
    return RIBTIDE(scratch, "render", "picture.rib", "--device", "gl", "--stats=json");
}

Picture gl_picture(Scratch *scratch, const char *scene)
{
    Run run = gl_run(scratch, scene);
    assert_succeeded(run);
    if (strstr(run.errors, "the CPU draws"))
        g_error("%s", run.errors);
    return picture_read(scratch, "picture.tif");
}

void assert_alike(Picture a, Picture b)
{
    int count = a.width * a.height * a.channels, unlike = 0;
    g_assert_cmpint(count, ==, b.width * b.height * b.channels);
    for (int k = 0; k < count; k++)
        unlike += a.values[k] != b.values[k] && !(fabsf(a.values[k] - b.values[k]) < 0.002f);
    g_assert_cmpint(unlike, <=, count / 200);
}

Picture assert_devices_agree(Scratch *scratch, const char *scene)
{
    Picture cpu = RENDER(scratch, scene), gl = gl_picture(scratch, scene);
    g_assert_cmpfloat(picture_mean(cpu, 0), >, 0.02);
    assert_alike(cpu, gl);
    return gl;
}
