/* Animations, rendered. */
#include "../support/picture.h"

#include <math.h>

/* One unit is one pixel, and the picture runs from x = 0 to 32. */
#define CAMERA                                                                                       \
    "Display \"a\" \"file\" \"rgba\" Quantize \"rgba\" 0 0 0 0 Format 32 8 1 ScreenWindow 0 32 0 8 " \
    "PixelSamples 8 8 PixelFilter \"box\" 1 1 "

#define BAR "Surface \"constant\" Patch \"bilinear\" \"P\" [0 -1 5 8 -1 5 0 9 5 8 9 5] "

static void render(Scratch *scratch, const char *text)
{
    scratch_write(scratch, "a.key", text);
    assert_succeeded(RIBTIDE(scratch, "render", "a.key"));
}

/* A bar 8 wide that goes from x = 8 to 16 covers each point for a share of the time that rises and falls evenly. */
static void assert_bar_sweeps(Picture picture)
{
    for (int x = 0; x < picture.width; x++) {
        double alpha = 0;
        for (int y = 0; y < picture.height; y++)
            alpha += picture_pixel(picture, x, y)[3] / picture.height;
        g_assert_cmpfloat_with_epsilon(alpha, fmax(0, 1 - fabs(x + 0.5 - 16) / 8), 0.04);
    }
}

static void test_blur(void)
{
    static const char *const scenes[] = {
        CAMERA "Shutter 0 1 WorldBegin Translate {1: 0, 2: 8} 0 0 " BAR "WorldEnd",
        CAMERA "Translate {1: -8, 2: 8} 0 0 Shutter 0 0.5 WorldBegin " BAR "WorldEnd",
        CAMERA "Shutter 0 1 WorldBegin Displacement \"slide\" \"by\" {1: 0, 2: 8} " BAR "WorldEnd",
        CAMERA "Frames 2 Shutter 0 1 WorldBegin Displacement \"slide\" \"speed\" 8 " BAR "WorldEnd",
        CAMERA "Shutter 0 1 Tween \"from\" 1 \"to\" 2 \"frames\" 2 WorldBegin\n"
               "KeyFrameBegin 1 Polygon \"P\" [0 -1 5 8 -1 5 8 9 5 0 9 5] KeyFrameEnd\n"
               "KeyFrameBegin 2 Polygon \"P\" [8 -1 5 16 -1 5 16 9 5 8 9 5] KeyFrameEnd WorldEnd",
    };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "slide.sl",
                  "displacement slide(float by = 0, speed = 0) { P += vector(by + speed * (time - 1), 0, 0); }");
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        render(scratch, scenes[i]);
        assert_bar_sweeps(picture_read(scratch, "a.0002.tif"));
    }
}

static void test_shader_time(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "clock.c",
                  "#include <ribtide/shader.h>\n"
                  "surface clock(void) { float fps = 0; option(\"user:fps\", &fps); Ci = color(time, frame, fps); }");
    render(scratch, CAMERA "Frames 3 FrameRate 30 WorldBegin Surface \"clock\" Disk 5 99 360 WorldEnd");
    const float *pixel = picture_pixel(picture_read(scratch, "a.0003.tif"), 4, 4);
    g_assert_cmpfloat_with_epsilon(pixel[0], 3, 1e-4);
    g_assert_cmpfloat_with_epsilon(pixel[1], 3, 1e-4);
    g_assert_cmpfloat_with_epsilon(pixel[2], 30, 1e-3);
}

/* The bar is in the pass alone, and the shader that names the map is in an archive. */
static void test_shadow_pass(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "shaded.sl", "surface shaded(string map = \"\") { Ci = shadow(map, P); }");
    scratch_write(scratch, "wall.rib", "Surface \"shaded\" \"map\" \"sun.tex\" Disk 9 99 360");
    render(scratch, CAMERA "FrameBegin Display \"sun.z\" \"zfile\" \"z\"\n"
                           "WorldBegin Translate {1: 0, 4: 24} 0 0 " BAR "WorldEnd FrameEnd\n"
                           "MakeShadow \"sun.z\" \"sun.tex\"\n"
                           "FrameBegin WorldBegin ReadArchive \"wall.rib\" WorldEnd FrameEnd");
    for (int frame = 1; frame <= 4; frame++) {
        g_autofree char *name = g_strdup_printf("a.%04d.tif", frame);
        Picture picture = picture_read(scratch, name);
        for (int place = 1; place <= 4; place++)
            g_assert_cmpfloat_with_epsilon(picture_pixel(picture, 8 * place - 4, 4)[0], place == frame, 0.01);
    }
    assert_succeeded(RIBTIDE(scratch, "render", "a.key", "-f", "3", "-o", "alone.tif"));
    g_assert_cmpfloat(
        picture_largest_difference(picture_read(scratch, "alone.tif"), picture_read(scratch, "a.0003.tif")), ==, 0);
}

static void test_expansion_renders_alike(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    render(scratch, CAMERA "Shutter -0.25 0.25 WorldBegin Rotate {spline 1: 0, 2: 20, 3: 5} 0 0 1 " BAR "WorldEnd");
    Picture direct = picture_read(scratch, "a.0002.tif");
    scratch_write(scratch, "a.rib", RIBTIDE(scratch, "cat", "a.key").output);
    assert_succeeded(RIBTIDE(scratch, "render", "a.rib", "-f", "2", "-o", "b.tif"));
    g_assert_cmpfloat(picture_largest_difference(direct, picture_read(scratch, "b.tif")), ==, 0);
}

/* Decodes the movie to one red value a frame, as text. */
static GStrv decode_reds(const char *path)
{
    const char *script = "ffmpeg -v error -i \"file:$0\" -vf format=rgb24,crop=1:1:2:2 -vsync passthrough "
                         "-f rawvideo - | od -An -v -w3 -tu1 | awk '{ print $1 }'";
    g_autofree char *output = NULL;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"sh", "-c", (char *)script, (char *)path, NULL}, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, NULL, NULL));
    return g_strsplit(g_strchomp(output), "\n", 0);
}

static void test_movies(void)
{
    g_autofree char *ffmpeg = g_find_program_in_path("ffmpeg");
    if (!ffmpeg) {
        g_test_skip("needs ffmpeg");
        return;
    }
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.key", CAMERA "Format 31 7 1 WorldBegin Color {1: 0, 6: 1} 0.5 0 " BAR "WorldEnd");
    static const char *const names[] = {"new/a 100%d: $#.mp4", "-a.GIF"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *flag = g_strconcat("--output=", names[i], NULL);
        g_autofree char *folder = g_strconcat(names[i], ".frames", NULL);
        assert_succeeded(RIBTIDE(scratch, "render", "a.key", flag));
        g_assert_false(scratch_has(scratch, folder));
        g_auto(GStrv) reds = decode_reds(scratch_path(scratch, names[i]));
        g_assert_cmpuint(g_strv_length(reds), ==, 6);
        for (int frame = 0; frame < 6; frame++)
            g_assert_cmpfloat_with_epsilon(g_ascii_strtod(reds[frame], NULL), 51 * frame, 12);
    }

    scratch_write(scratch, "a.key", CAMERA "WorldBegin Sides {1: 1, 3: 3} " BAR "WorldEnd");
    assert_failed_with(RIBTIDE(scratch, "render", "a.key", "-o", "bad.mp4"), 1, "Sides");
    g_assert_false(scratch_has(scratch, "bad.mp4"));

    scratch_setenv(scratch, "PATH", scratch_path(scratch, "new"));
    assert_failed_with(RIBTIDE(scratch, "render", "a.key", "-o", "bad.mp4"), 1, "needs the program ffmpeg");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/anim/render/blur", test_blur);
    g_test_add_func("/anim/render/shader-time", test_shader_time);
    g_test_add_func("/anim/render/shadow-pass", test_shadow_pass);
    g_test_add_func("/anim/render/expansion", test_expansion_renders_alike);
    g_test_add_func("/anim/render/movies", test_movies);
    return g_test_run();
}
