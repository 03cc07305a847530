/* The gallery's own files do what they say. */
#include "../support/picture.h"
#include "image/image.h"

#include <math.h>

#define POINT_SAMPLED "PixelSamples 1 1 Hider \"hidden\" \"jitter\" 0 PixelFilter \"box\" 1 1 "
#define PROBED \
    "Format 480 270 1 " POINT_SAMPLED "Display \"+place\" \"file\" \"place\" Display \"+facing\" \"file\" \"facing\" "

static const char *source(Scratch *scratch, const char *format, const char *name)
{
    g_autofree char *path = g_strdup_printf(format, name);
    return scratch_source_path(scratch, path);
}

static Picture read_frame(Scratch *scratch, const char *display, int frame)
{
    g_autofree char *name = g_strdup_printf("%s.%04d.tif", display, frame);
    return picture_read(scratch, name);
}

/*
 * Copies a scene to test.key, with `options` just before its world, and without the requests named in `dropped`.
 * The surface `probe` gives the position and normal in object space.
 */
static void copy_scene(Scratch *scratch, const char *name, const char *options, const char *const *dropped)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(source(scratch, "scenes/%s.key", name), &text, NULL, NULL));
    g_autoptr(GString) scene = g_string_new(text);
    g_autofree char *world = g_strconcat(options, "\nWorldBegin", NULL);
    g_assert_cmpuint(g_string_replace(scene, "WorldBegin", world, 0), ==, 1);
    for (; dropped && *dropped; dropped++)
        g_assert_cmpuint(g_string_replace(scene, *dropped, "#", 0), >, 0);
    g_string_prepend(scene,
                     "Option \"searchpath\" \"resource\" \"$SOURCE/scenes:$SOURCE/scenes/shaders:$SOURCE/textures\"\n");
    scratch_setenv(scratch, "SOURCE", scratch_source_path(scratch, "."));
    scratch_write(scratch, "test.key", scene->str);
    scratch_write(scratch, "probe.sl",
                  "surface probe(output varying point place = 0; output varying normal facing = 0) {\n"
                  "    place = transform(\"object\", P); facing = normalize(ntransform(\"object\", N)); }");
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_empty(const float *place)
{
    return place[0] == 0 && place[1] == 0 && place[2] == 0;
}

/* From straight ahead, a pixel is 1/16 wide: each cube takes four columns, and each gap two. */
static void test_cubes_stand_at_their_heights(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    copy_scene(scratch, "box_wave",
               "Identity Projection \"orthographic\" Format 606 40 1 ScreenWindow -18.75 19.125 -1.125 1.375\n"
               "PixelSamples 8 8 PixelFilter \"box\" 1 1 Display \"row\" \"file\" \"a\" Translate 0 0 5",
               NAMES("Imager"));
    assert_succeeded(RIBTIDE(scratch, "render", "test.key", "-f", "1,17"));
    for (int frame = 1; frame <= 17; frame += 16) {
        Picture picture = read_frame(scratch, "row", frame);
        for (int x = 0; x < picture.width; x++) {
            double size = 0, moment = 0;
            for (int y = 0; y < picture.height; y++) {
                size += picture_pixel(picture, x, y)[0] / 16;
                moment += picture_pixel(picture, x, y)[0] / 16 * (1.375 - (y + 0.5) / 16);
            }
            int cube = x / 6 - 50;
            g_assert_cmpfloat_with_epsilon(size, x % 6 < 4 ? 0.25 : 0, 0.01);
            if (x % 6 < 4)
                g_assert_cmpfloat_with_epsilon(moment / size - 0.125, sin(0.1 * frame + cube / 4.0), 0.01);
        }
    }
}

/* The furthest that any point in the shot, which looks at the left faces, is above or below its cube. */
static double furthest_stray(Picture places, int frame, bool is_ribbon)
{
    double furthest = 0;
    int seen = 0;
    for (int i = 0; i < places.width * places.height; i++) {
        const float *place = places.values + (size_t)3 * i;
        if (is_empty(place))
            continue;
        double cube = is_ribbon ? place[0] / 0.375 : round((place[0] - 0.125) / 0.375);
        furthest = fmax(furthest, fabs(place[1] - sin(0.1 * frame + cube / 4) - 0.125) - 0.125);
        seen++;
    }
    g_assert_cmpint(seen, >, 2000);
    return furthest;
}

static void test_cubes_are_rigid_or_a_ribbon(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    copy_scene(scratch, "box_wave", PROBED, NULL);
    assert_succeeded(RIBTIDE(scratch, "render", "test.key", "-f", "30", "--use", "painted=probe.sl"));
    g_assert_cmpfloat(furthest_stray(read_frame(scratch, "place", 30), 30, false), <, 1e-3);

    assert_succeeded(
        RIBTIDE(scratch, "render", "test.key", "-f", "30", "--use", "painted=probe.sl", "--set", "box_wave.rigid=0"));
    /* A far cube's face is one micropolygon, and its chord misses the sine by up to (0.25 / 1.5)^2 / 8. */
    g_assert_cmpfloat(furthest_stray(read_frame(scratch, "place", 30), 30, true), <, 0.0035);
    g_assert_cmpfloat(furthest_stray(read_frame(scratch, "place", 30), 30, false), >, 0.1);
}

static void assert_morphed(const float *place, const float *facing, double delta)
{
    double far = sqrtf(place[0] * place[0] + place[1] * place[1] + place[2] * place[2]), largest = 0;
    for (int axis = 0; axis < 3; axis++)
        largest = fmax(largest, fabsf(place[axis]));
    g_assert_cmpfloat_with_epsilon(far, (1 - delta) * 0.5 * far / largest + delta * 0.6, 1e-3);

    double mixed[3], agreement = 0, square = 0;
    int faces = 0;
    for (int axis = 0; axis < 3; axis++) {
        bool is_face = fabsf(place[axis]) > largest - 0.01;
        mixed[axis] = (1 - delta) * (is_face ? copysign(1, place[axis]) : 0) + delta * place[axis] / far;
        agreement += mixed[axis] * facing[axis];
        square += mixed[axis] * mixed[axis];
        faces += is_face;
    }
    if (faces == 1)
        g_assert_cmpfloat_with_epsilon(agreement / sqrt(square), 1, 1e-3);
}

static void test_morph_mixes_position_and_normal(void)
{
    static const struct {
        int frame;
        double delta;
    } cases[] = {{1, 0}, {36, 35.0 / 71 * 35 / 71 * (3 - 2 * 35.0 / 71)}, {72, 1}};
    g_autoptr(Scratch) scratch = scratch_new();
    copy_scene(scratch, "morph", PROBED, NULL);
    assert_succeeded(RIBTIDE(scratch, "render", "test.key", "-f", "1,36,72", "--use", "enamel=probe.sl"));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Picture places = read_frame(scratch, "place", cases[i].frame);
        Picture facings = read_frame(scratch, "facing", cases[i].frame);
        g_assert_false(is_empty(picture_pixel(places, 240, 135)));
        for (size_t at = 0; at < (size_t)3 * places.width * places.height; at += 3)
            if (!is_empty(places.values + at))
                assert_morphed(places.values + at, facings.values + at, cases[i].delta);
    }
}

/* The shapes have one side, so a crack shows the background. A pixel with cover all round it must be covered. */
static void test_is_closed(const void *name)
{
    g_autoptr(Scratch) scratch = scratch_new();
    copy_scene(scratch, name, "Format 240 135 1 PixelFilter \"box\" 1 1 Display \"cover\" \"file\" \"a\"",
               NAMES("Imager"));
    assert_succeeded(RIBTIDE(scratch, "render", "test.key", "-f", "2-72x14"));
    for (int frame = 2; frame <= 72; frame += 14) {
        Picture picture = read_frame(scratch, "cover", frame);
        g_assert_cmpfloat(picture_mean(picture, 0), >, 0.15);
        for (int y = 4; y < picture.height - 4; y++) {
            for (int x = 4; x < picture.width - 4; x++) {
                float around = 1;
                for (int k = 0; k < 9; k++)
                    around *= k == 4 ? 1 : picture_pixel(picture, x + (k % 3 - 1) * 4, y + (k / 3 - 1) * 4)[0];
                if (around == 1)
                    g_assert_cmpfloat(picture_pixel(picture, x, y)[0], ==, 1);
            }
        }
    }
}

/* Each cell is flat, and unlike its neighbours. */
static float cell_value(int cell)
{
    return 0.25f + 0.75f * (float)(cell * 11 % 24) / 24;
}

static void write_atlas(Scratch *scratch, const char *name, int columns, int rows, int channel)
{
    enum { CELL = 48 };
    g_autoptr(GString) scene = g_string_new(NULL);
    g_string_printf(scene,
                    "Display \"+%s\" \"tiff\" \"rgb\" Format %d %d 1 ScreenWindow 0 %d %d 0 " POINT_SAMPLED
                    "WorldBegin Surface \"constant\"\n",
                    name, columns * CELL, rows * CELL, columns, -rows);
    for (int cell = 0; cell < columns * rows; cell++) {
        float color[3] = {1, 1, 1};
        color[channel] = cell_value(cell);
        g_string_append_printf(scene,
                               "Identity Translate %d %d 1 Color %g %g %g Polygon \"P\" [0 0 0 1 0 0 1 -1 0 0 -1 0]\n",
                               cell % columns, -(cell / columns), color[0], color[1], color[2]);
    }
    g_string_append(scene, "WorldEnd");
    RENDER(scratch, scene->str);
}

/* Each atlas has a channel of its own, and the view runs from magnified cells to the horizon. */
static void test_atlas_cells_do_not_bleed(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_atlas(scratch, "a.tif", 2, 2, 0);
    write_atlas(scratch, "b.tif", 4, 4, 1);
    write_atlas(scratch, "c.tif", 6, 4, 2);
    scratch_setenv(scratch, "SHADERS", scratch_source_path(scratch, "scenes/shaders"));
    scratch_write(
        scratch, "pond.key",
        "Option \"searchpath\" \"shader\" \"$SHADERS\" Frames 30 Display \"pond\" \"file\" \"rgb\"\n"
        "Quantize \"rgba\" 0 0 0 0 Format 96 96 1 Projection \"perspective\" ScreenWindow -1 1 -1 -0.02\n"
        "WorldBegin Translate 0 -1 1 Rotate 90 1 0 0\n"
        "Surface \"pond\" \"sand\" \"a.tif\" \"fish\" \"b.tif\" \"ripples\" \"c.tif\" Disk 0 999 360 WorldEnd");
    assert_succeeded(RIBTIDE(scratch, "render", "pond.key"));
    for (int frame = 1; frame <= 30; frame++) {
        Picture picture = read_frame(scratch, "pond", frame);
        const int cells[] = {(frame - 1) / 3 % 4, (frame - 1) % 16, (frame - 1) % 24};
        for (int i = 0; i < picture.width * picture.height * 3; i++)
            g_assert_cmpfloat_with_epsilon(picture.values[i], srgb_to_linear(cell_value(cells[i % 3])), 1e-3);
    }
}

/* Depths from above the buoy's mooring, in pixels of 0.1 m. */
#define FROM_ABOVE                                                                                          \
    "Identity Projection \"orthographic\" Format 41 41 1 ScreenWindow -2.05 2.05 -2.05 2.05 " POINT_SAMPLED \
    "ShadingRate 0.1 Rotate -90 1 0 0 Translate 4.6 -30 -19 "

/* A flat raft stands in for the buoy. It feels the water 0.9 m from its middle. One flag changes both. */
static void test_buoy_rides_the_wave(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "buoy.rib", "Rotate -90 1 0 0 Disk 0 1.5 360");
    copy_scene(scratch, "ocean", FROM_ABOVE "Display \"sea\" \"file\" \"z\"", NAMES("ReadArchive", "Sphere"));
    assert_succeeded(RIBTIDE(scratch, "render", "test.key", "-f", "1-144x28", "--set", "wave.Km=0.3"));
    copy_scene(scratch, "ocean", FROM_ABOVE "Display \"raft\" \"file\" \"z\" Option \"searchpath\" \"archive\" \".\"",
               NAMES("Patch", "Sphere"));
    assert_succeeded(RIBTIDE(scratch, "render", "test.key", "-f", "1-144x28", "--set", "wave.Km=0.3"));

    double highest = 0, steepest = 0;
    for (int frame = 1; frame <= 144; frame += 28) {
        Picture sea = read_frame(scratch, "sea", frame), raft = read_frame(scratch, "raft", frame);
        double sum = 0;
        for (int axis = 0; axis < 2; axis++) {
            int dx = axis ? 0 : 9, dy = axis ? 9 : 0;
            double before = *picture_pixel(sea, 20 - dx, 20 - dy), after = *picture_pixel(sea, 20 + dx, 20 + dy);
            g_assert_cmpfloat_with_epsilon(
                *picture_pixel(raft, 20 + dx, 20 + dy) - *picture_pixel(raft, 20 - dx, 20 - dy), after - before, 0.005);
            sum += before + after;
            steepest = fmax(steepest, fabs(after - before) / 1.8);
        }
        g_assert_cmpfloat_with_epsilon(*picture_pixel(raft, 20, 20), sum / 4, 0.005);
        highest = fmax(highest, fabs(sum / 4 - 30));
    }
    g_assert_cmpfloat(highest, >, 0.2);
    g_assert_cmpfloat(steepest, >, 0.1);
}

/* The file as it lies in the source tree, from another folder. */
static void test_moves_without_a_warning(const void *name)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Run run = RIBTIDE(scratch, "render", source(scratch, "scenes/%s.key", name), "-f", "1,40", "--size", "96x54");
    assert_succeeded(run);
    g_assert_cmpstr(run.errors, ==, "");
    g_assert_cmpfloat(picture_largest_difference(read_frame(scratch, name, 1), read_frame(scratch, name, 40)), >, 0.3);
}

/* Renders a band near the bottom left again, and gives the mean difference from a kept picture. */
static double difference_in_band(Scratch *scratch, const char *scene, const char *picture)
{
    assert_succeeded(RIBTIDE(scratch, "render", scene, "--crop", "0,0.25,0.875,0.9375", "-o", "band.tif"));
    Picture band = picture_read(scratch, "band.tif"), kept = picture_read(scratch, picture);
    double sum = 0;
    for (int y = 0; y < band.height; y++)
        for (int i = 0; i < band.width * 3; i++)
            sum += fabsf(picture_pixel(band, 0, y)[i] - picture_pixel(kept, 0, y + kept.height / 8 * 7)[i]);
    return sum / (band.width * band.height * 3);
}

/* JPEG accounts for the differences in these two. `make pictures` and `make textures` renew the files. */
static void test_demo_is_as_shown(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    const char *shown = source(scratch, "docs/pictures/%s.jpg", "ocean");
    g_assert_cmpfloat(difference_in_band(scratch, source(scratch, "scenes/%s.rib", "ocean"), shown), <, 0.025);
}

static void test_texture_comes_from_its_source(const void *name)
{
    g_autoptr(Scratch) scratch = scratch_new();
    const char *kept = source(scratch, "textures/%s.jpg", name);
    g_assert_cmpfloat(difference_in_band(scratch, source(scratch, "textures/%s.rib", name), kept), <, 0.012);
}

static void add_for_each(const char *group, const char *const *names, GTestDataFunc test)
{
    for (; *names; names++) {
        g_autofree char *path = g_strconcat(group, *names, NULL);
        g_test_add_data_func(path, *names, test);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gallery/demo", test_demo_is_as_shown);
    g_test_add_func("/gallery/cubes/heights", test_cubes_stand_at_their_heights);
    g_test_add_func("/gallery/cubes/rigid-or-ribbon", test_cubes_are_rigid_or_a_ribbon);
    g_test_add_func("/gallery/morph", test_morph_mixes_position_and_normal);
    g_test_add_func("/gallery/atlas", test_atlas_cells_do_not_bleed);
    g_test_add_func("/gallery/buoy", test_buoy_rides_the_wave);
    add_for_each("/gallery/closed/", NAMES("lava", "morph"), test_is_closed);
    add_for_each("/gallery/moves/", NAMES("box_wave", "fish", "lava", "morph", "ocean"), test_moves_without_a_warning);
    add_for_each("/gallery/textures/", NAMES("crate", "fish", "ripples", "sand", "sky", "studio"),
                 test_texture_comes_from_its_source);
    return g_test_run();
}
