/* Shaders as GLSL: what the conformance scenes do not reach. */
#include "both.h"
#include "image/writer.h"

#include <math.h>
#include <string.h>

#define CAMERA "Format 48 48 1 ShadingInterpolation \"smooth\" Translate 0 0 3 "
#define SQUARE "Patch \"bilinear\" \"P\" [-1 1 0  1 1 0  -1 -1 0  1 -1 0] "
#define ON_SQUARE(shader) CAMERA "WorldBegin Surface \"" shader "\" " SQUARE "WorldEnd\n"

static void test_loops_and_arrays(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_write(
        scratch, "tangle.sl",
        "surface tangle(float weights[3] = {0.1, 0.2, 0.4})\n{\n"
        "    float kept[4], i, sum = 0;\n"
        "    for (i = 0; i < 1 + floor(s * 2.9); i += 1) {\n"
        "        kept[i] = Du(s * s * (i + 1)) * weights[i];\n"
        "        if (t > 0.6) sum += Dv(t * kept[i]); else if (i == 1) break;\n"
        "    }\n"
        "    Ci = color(kept[0] + kept[floor(t * 3.9)], sum, Du(Du(s * s)) * pow(-2, floor(2.9 * s)) / 8);\n}\n");
    Picture picture = assert_devices_agree(scratch, ON_SQUARE("tangle"));
    g_assert_cmpfloat_with_epsilon(picture_pixel(picture, 24, 10)[2], 2 * -2 / 8.0, 0.002);
}

static void test_messages(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_write(
        scratch, "lamp.sl",
        "light lamp(float height = 1; string __category = \"\"; output varying float glow = 0)\n{\n"
        "    illuminate(point(0, 0, height)) { Cl = 1 / (L . L); glow = abs(Du(xcomp(L) * xcomp(L))); }\n}\n");
    scratch_write(scratch, "lift.sl",
                  "displacement lift(varying float by = 0; output varying float rise = 0)\n{\n"
                  "    rise = by * s; P += N * rise * 0.1;\n}\n");
    scratch_write(scratch, "asker.sl",
                  "surface asker(float shade = 0; output varying color kept = 0)\n{\n"
                  "    float glow = 0, rise = 0, k;\n"
                  "    displacement(\"rise\", rise);\n"
                  "    Ci = color(shade, rise, 0) + ambient() + 0.2 * normalize(Ng) . vector(1, 0, 0);\n"
                  "    illuminance(\"key\", P) { lightsource(\"glow\", glow); Ci += 0.1 * glow * Cl; }\n"
                  "    for (k = 0; k < 2; k += 1) illuminance(\"-key\", P + vector(k, 0, 0)) kept += Cl;\n"
                  "    Ci += 0.1 * kept;\n}\n");
    const char *scene =
        "Display \"+kept.tif\" \"file\" \"color kept\" \"quantize\" [0 0 0 0] " CAMERA "WorldBegin\n"
        "LightSource \"ambientlight\" 1 \"intensity\" 0.1 LightSource \"lamp\" 2 \"__category\" \"key\"\n"
        "LightSource \"lamp\" 3 \"height\" 2 LightSource \"ambientlight\" 4 \"intensity\" 0.05\n"
        "Displacement \"lift\" Surface \"asker\" Atmosphere \"fog\" \"distance\" 20\n"
        "PointsPolygons [4 4] [0 1 4 3  1 2 5 4] \"P\" [-1 1 0  0 1 0  1 1 0  -1 -1 0  0 -1 0  1 -1 0.5]\n"
        "\"uniform float shade\" [0.2 0.6] \"varying float by\" [0 1 2 1 0 1] WorldEnd\n";
    Picture cpu = RENDER(scratch, scene), cpu_kept = picture_read(scratch, "kept.tif");
    assert_alike(cpu, gl_picture(scratch, scene));
    assert_alike(cpu_kept, picture_read(scratch, "kept.tif"));
    g_assert_cmpfloat(picture_mean(cpu_kept, 0), >, 0.3);
}

static void test_light_asks_surface(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_write(scratch, "echo.sl", "light echo() { float said = 0; surface(\"said\", said); Cl = said; }\n");
    scratch_write(
        scratch, "sayer.sl",
        "surface sayer(output varying float said = 0) { said = s; P += vector(0.5, 0, 0); Ci = ambient(); }\n");
    Picture picture = assert_devices_agree(scratch, CAMERA "WorldBegin LightSource \"echo\" 1 Surface \"sayer\" " SQUARE
                                                           "WorldEnd\n");
    g_assert_cmpfloat_with_epsilon(picture_pixel(picture, 36, 24)[0], 24.5 / 48, 0.002);
}

static void write_map(Scratch *scratch, const char *name, SampleType type, int channels)
{
    enum { WIDTH = 37, HEIGHT = 20 };
    g_autoptr(Image) image =
        image_new(&(ImageSpec){.width = WIDTH, .height = HEIGHT, .channels = channels, .type = type}, NULL);
    float row[WIDTH * 4];
    for (int y = 0; y < HEIGHT; y++) {
        for (int k = 0; k < WIDTH * channels; k++)
            row[k] = 0.5f + 0.5f * sinf(0.7f * (float)(k * channels) + 0.9f * (float)y);
        image_set_row(image, y, row);
    }
    g_assert_true(image_write(image, scratch_path(scratch, name), &(WriteOptions){.format = FORMAT_TIFF}, NULL));
}

static void test_maps(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    write_map(scratch, "grey.tif", SAMPLE_UINT8, 1);
    write_map(scratch, "deep.tif", SAMPLE_UINT16, 3);
    write_map(scratch, "float.tif", SAMPLE_FLOAT, 4);
    scratch_write(
        scratch, "mapped.sl",
        "surface mapped(string stem = \"cube\")\n{\n"
        "    string names[4] = {\"grey.tif\", \"deep.tif\", \"float.tif\", \"\"};\n"
        "    if (t < 0.5) Ci = texture(names[floor(s * 3.9)], 3 * s, t * t * 9, \"blur\", s / 20);\n"
        "    else Ci = environment(concat(stem, \".env\"), vector(sin(7 * s), 6 * t - 4.5, cos(7 * s)));\n}\n");
    assert_devices_agree(
        scratch,
        "MakeCubeFaceEnvironment \"deep.tif\" \"deep.tif\" \"deep.tif\" \"deep.tif\" \"deep.tif\" \"deep.tif\"\n"
        "\"cube.env\" 95 \"box\" 1 1\n" ON_SQUARE("mapped"));
}

static void test_moving_displacement(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_write(scratch, "slide.sl", "displacement slide() { P += vector(time * t / 2, 0, 0); }\n");
    scratch_write(scratch, "speed.sl", "surface speed() { P += vector(0, s / 4, 0); Ci = xcomp(dPdtime); }\n");
    assert_devices_agree(scratch, "Shutter 0 1 " CAMERA "WorldBegin Displacement \"slide\" Surface \"speed\" " SQUARE
                                  "WorldEnd\n");
}

static void test_not_a_number(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_write(scratch, "root.sl", "surface root() { Ci = (s - 0.5) / floor(2 * s); }\n");
    Run run = gl_run(scratch, ON_SQUARE("root"));
    assert_succeeded(run);
    g_assert_nonnull(strstr(run.errors, "the shader \"root\" gives NaN or infinity for Ci"));
    g_assert_null(strstr(run.errors, "CPU"));
    Picture picture = picture_read(scratch, "picture.tif");
    g_assert_cmpfloat(picture_pixel(picture, 10, 24)[0], ==, 0);
    g_assert_cmpfloat_with_epsilon(picture_pixel(picture, 36, 24)[0], 36.5 / 48 - 0.5, 0.002);
}

static void test_mistakes(void)
{
    static const char *const cases[][2] = {
        {"float a[2] = {1, 2};\nCi = a[floor(s * 3)];", "wrong.sl:2:"},
        {"Ci = 0;\nwhile (s >= 0) Ci += 1;", "wrong.sl:2:"},
        {"Ci = 0;\nCi = texture(\"absent.tif\");", "absent.tif"},
        {"Ci = 0;\nCi = xcomp(transform(\"nowhere\", P));", "nowhere"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autoptr(Scratch) scratch = gl_scratch_new();
        g_autofree char *shader = g_strconcat("surface wrong() { ", cases[k][0], " }\n", NULL);
        scratch_write(scratch, "wrong.sl", shader);
        assert_failed_with(gl_run(scratch, "ShadingRate 25 " ON_SQUARE("wrong")), 1, cases[k][1]);
        g_assert_false(scratch_has(scratch, "picture.tif"));
    }
}

/* llvmpipe would end this loop early without a word. */
static void test_long_loop(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_write(scratch, "slow.sl",
                  "surface slow() { float i, n = 0; for (i = 0; i < 100000; i += 1) n += step(-1, s); Ci = n; }\n");
    assert_succeeded(gl_run(scratch, "ShadingRate 400 " ON_SQUARE("slow")));
    g_assert_cmpfloat_with_epsilon(picture_pixel(picture_read(scratch, "picture.tif"), 24, 24)[0], 100000, 1);
}

/* What no point gets to does no harm. */
static void test_printing_goes_to_the_cpu(void)
{
    g_autoptr(Scratch) scratch = gl_scratch_new();
    scratch_write(scratch, "talk.sl",
                  "surface talk(float loud = 0) { if (s > 1) P = transform(\"nowhere\", P); if (loud > 0 && s + t == "
                  "0) printf(\"corner\\n\"); Ci = 1; }\n");
    gl_picture(scratch, ON_SQUARE("talk"));
    Run run = gl_run(scratch, CAMERA "WorldBegin Surface \"talk\" \"loud\" 1 " SQUARE "WorldEnd\n");
    assert_succeeded(run);
    g_assert_nonnull(strstr(run.errors, "the CPU draws this frame, since a shader prints"));
    g_assert_true(strstr(run.output, "corner") || strstr(run.errors, "corner"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gl/shading/loops_and_arrays", test_loops_and_arrays);
    g_test_add_func("/gl/shading/messages", test_messages);
    g_test_add_func("/gl/shading/light_asks_surface", test_light_asks_surface);
    g_test_add_func("/gl/shading/maps", test_maps);
    g_test_add_func("/gl/shading/moving_displacement", test_moving_displacement);
    g_test_add_func("/gl/shading/not_a_number", test_not_a_number);
    g_test_add_func("/gl/shading/mistakes", test_mistakes);
    g_test_add_func("/gl/shading/long_loop", test_long_loop);
    g_test_add_func("/gl/shading/printing_goes_to_the_cpu", test_printing_goes_to_the_cpu);
    return g_test_run();
}
