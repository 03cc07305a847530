/* Making maps, and keeping them across frames under a limit. */
#include "../image/samples.h"
#include "base/isa.h"
#include "base/parallel.h"
#include "texture/make.h"
#include "texture/texture.h"

#include <stdio.h>
#include <string.h>
#include <tiffio.h>

static Texture *must_open(TextureSet *set, const char *path)
{
    g_autoptr(GError) error = NULL;
    Texture *texture = texture_open(set, path, TEXELS_AS_STORED, &error);
    g_assert_no_error(error);
    return texture;
}

static float texel_of(Texture *texture, int x, int y)
{
    const ImageSpec *spec = texture_spec(texture);
    float s[WIDEST_LANES] = {((float)x + 0.5f) / (float)spec->width}, result[WIDEST_LANES];
    float t[WIDEST_LANES] = {((float)y + 0.5f) / (float)spec->height};
    texture_lookup(texture, &(LookupPoints){1, .at = {s, t}}, &LOOKUP_DEFAULTS, result, WIDEST_LANES);
    return result[0];
}

static const char *make_map(Scratch *scratch, ImageSpec spec, Painter *painter)
{
    paint_file(scratch, "source.tif", spec, painter);
    assert_succeeded(RIBTIDE(scratch, "texture", "--wrap", "clamp,black", "source.tif", "maps/a.tex"));
    return scratch_path(scratch, "maps/a.tex");
}

static void test_pixar_tags(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    TIFF *tiff = TIFFOpen(make_map(scratch, (ImageSpec){100, 20, .channels = 3}, speckle), "r");
    const char *format = NULL, *wrap = NULL;
    TIFFGetField(tiff, TIFFTAG_PIXAR_TEXTUREFORMAT, &format);
    TIFFGetField(tiff, TIFFTAG_PIXAR_WRAPMODES, &wrap);
    g_assert_cmpstr(format, ==, "Plain Texture");
    g_assert_cmpstr(wrap, ==, "clamp,black");
    g_assert_true(TIFFIsTiled(tiff));
    g_assert_cmpint(TIFFNumberOfDirectories(tiff), ==, 7); /* 100, 50, 25, 12, 6, 3 and 1 wide */
    TIFFClose(tiff);
}

static double mean_of(const Image *image)
{
    double sum = 0;
    for (int y = 0; y < image->spec.height; y++)
        for (int x = 0; x < image->spec.width; x++)
            sum += sample_of(image, x, y, 0);
    return sum / image->spec.width / image->spec.height;
}

static float tent(float x, float y, float x_width, float y_width)
{
    return (1 - 2 * fabsf(x) / x_width) * (1 - 2 * fabsf(y) / y_width);
}

static void test_levels_keep_the_mean(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(TextureStore) store = texture_store_new(0);
    for (int variant = 0; variant < 4; variant++) {
        ImageSpec spec = {variant % 2 ? 131 : 128, variant % 2 ? 77 : 64, .channels = 1};
        MakeOptions options = {.filter = variant < 2 ? NULL : tent, .filter_width = {2, 2}};
        const char *map = scratch_path(scratch, "a.tex");
        g_assert_true(make_texture(paint_file(scratch, "a.png", spec, speckle), map, &options, NULL));
        g_autoptr(TextureSet) set = texture_set_new(store);
        g_autoptr(Image) source = paint(spec, speckle);
        Texture *texture = must_open(set, map);
        g_assert_cmpint(texture_level_count(texture), ==, 8);
        for (int level = 0; level < 8; level++) {
            g_autoptr(Image) image = texture_read_level(texture, level);
            g_assert_cmpint(image->spec.width, ==, spec.width >> level);
            g_assert_cmpfloat_with_epsilon(mean_of(image), mean_of(source), 1.0 / 255);
        }
    }
}

static void test_loads_only_what_is_read(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(TextureStore) store = texture_store_new(0);
    const char *map = make_map(scratch, (ImageSpec){512, 512, .channels = 1}, speckle);
    for (int frame = 0; frame < 40; frame++) {
        g_autoptr(TextureSet) set = texture_set_new(store);
        g_assert_cmpfloat_with_epsilon(texel_of(must_open(set, map), 300, 200), speckle(300, 200, 0), 1e-5);
    }
    g_assert_cmpint(texture_store_stats(store).files_opened, ==, 1);
    g_assert_cmpint(texture_store_stats(store).tiles_loaded, ==, 1);
}

static void read_at_random(int seed, void *texture)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int i = 0; i < 400; i++) {
        int x = g_rand_int_range(random, 0, 256), y = g_rand_int_range(random, 0, 256);
        g_assert_cmpfloat_with_epsilon(texel_of(texture, x, y), speckle(x, y, 0), 1e-5);
    }
}

static void test_limit_under_threads(void)
{
    enum { LIMIT = 128 << 10, THREADS = 4 };
    g_autoptr(Scratch) scratch = scratch_new();
    const char *map = make_map(scratch, (ImageSpec){256, 256, .channels = 3}, speckle);
    for (const char *const *path = (const char *const[]){map, scratch_path(scratch, "source.tif"), NULL}; *path;
         path++) {
        g_autoptr(TextureStore) store = texture_store_new(LIMIT);
        g_autoptr(TextureSet) set = texture_set_new(store);
        parallel_for(THREADS, THREADS, read_at_random, must_open(set, *path));
        g_assert_cmpint(texture_store_stats(store).tiles_dropped, >, 0);
        g_assert_cmpint(texture_store_stats(store).peak_bytes, <=, LIMIT);
    }
}

static float white(G_GNUC_UNUSED int x, G_GNUC_UNUSED int y, G_GNUC_UNUSED int channel)
{
    return 1;
}

static void test_rewritten_file(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(TextureStore) store = texture_store_new(0);
    g_autoptr(TextureSet) earlier = texture_set_new(store);
    g_autoptr(TextureSet) later = texture_set_new(store);
    const char *map = make_map(scratch, (ImageSpec){128, 128, .channels = 1}, speckle);
    must_open(earlier, map);
    make_map(scratch, (ImageSpec){128, 128, .channels = 1}, white);
    g_assert_cmpfloat_with_epsilon(texel_of(must_open(later, map), 9, 99), 1, 1e-5);
    g_assert_cmpfloat_with_epsilon(texel_of(must_open(earlier, map), 9, 99), speckle(9, 99, 0), 1e-5);
}

static void test_maps_of_past_frames_are_closed(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(TextureStore) store = texture_store_new(0);
    size_t halfway = 0;
    for (int frame = 1; frame <= 60; frame++) {
        g_autofree char *name = g_strdup_printf("%d.png", frame);
        g_autoptr(TextureSet) set = texture_set_new(store);
        must_open(set, paint_file(scratch, name, (ImageSpec){2, 2, .channels = 1}, white));
        if (frame == 30)
            halfway = texture_store_stats(store).peak_bytes;
    }
    g_assert_cmpint(texture_store_stats(store).peak_bytes, ==, halfway);
}

/* The one colour that the cache stores as zero, which is also how it marks a tile that is not loaded. */
static float rare_color(G_GNUC_UNUSED int x, G_GNUC_UNUSED int y, int channel)
{
    return (float[]){0xc1, 0xa5, 0xd3, 0x7f}[channel] / 255;
}

static float spoiled(int x, int y, G_GNUC_UNUSED int channel)
{
    return x == 0 && y == 0 ? NAN : 2;
}

static void test_awkward_texels(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(TextureStore) store = texture_store_new(0);
    g_autoptr(TextureSet) set = texture_set_new(store);
    Texture *texture = must_open(set, make_map(scratch, (ImageSpec){4, 4, .channels = 4}, rare_color));
    g_assert_cmpfloat_with_epsilon(texel_of(texture, 1, 1), 0xc1 / 255.0, 1e-6);

    texture = must_open(set, paint_file(scratch, "a.exr", (ImageSpec){2, 2, 1, .type = SAMPLE_FLOAT}, spoiled));
    g_autoptr(Image) top = texture_read_level(texture, 1);
    g_assert_cmpfloat(sample_of(top, 0, 0, 0), ==, 1.5);
    float low = NAN, high = NAN;
    texture_value_range(texture, &low, &high);
    g_assert_cmpfloat(low, ==, 0);
    g_assert_cmpfloat(high, ==, 2);
}

static void keep_message(G_GNUC_UNUSED Severity severity, const char *message, void *log)
{
    g_string_append(log, message);
}

static void test_damaged_tile(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    const char *map = make_map(scratch, (ImageSpec){128, 128, .channels = 3}, speckle);
    FILE *file = fopen(map, "r+");
    fseek(file, 8, SEEK_SET); /* the first tile follows the header */
    fputs("not what was compressed", file);
    fclose(file);

    g_autoptr(GString) log = g_string_new("");
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(keep_message, log);
    g_autoptr(TextureStore) store = texture_store_new(0);
    g_autoptr(TextureSet) set = texture_set_new(store);
    texel_of(must_open(set, map), 100, 100);
    g_assert_true(texture_set_check(set, diagnostics, NOWHERE));
    texel_of(must_open(set, map), 5, 5);
    g_assert_false(texture_set_check(set, diagnostics, NOWHERE));
    g_assert_nonnull(strstr(log->str, "a.tex\": the TIFF is damaged"));
}

static void test_command_mistakes(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    paint_file(scratch, "a.png", (ImageSpec){4, 4, .channels = 1}, white);
    paint_file(scratch, "b.png", (ImageSpec){5, 5, .channels = 1}, white);
    assert_failed_with(RIBTIDE(scratch, "texture", "a.png"), 2, "name an image and then the map");
    assert_failed_with(RIBTIDE(scratch, "texture", "--wrap", "mirror", "a.png", "a.tex"), 2, "not 'mirror'");
    assert_failed_with(RIBTIDE(scratch, "texture", "absent.png", "a.tex"), 1, "cannot read \"absent.png\"");
    assert_failed_with(RIBTIDE(scratch, "texture", "--shadow", "a.png", "a.tex"), 1, "not a depth file");
    assert_failed_with(RIBTIDE(scratch, "texture", "a.png", "b.png/a.tex"), 1, "cannot write \"b.png/a.tex\"");
    assert_failed_with(
        RIBTIDE(scratch, "texture", "--cube", "a.png", "a.png", "a.png", "b.png", "a.png", "a.png", "a.tex"), 1,
        "face -y differs");
    g_assert_false(scratch_has(scratch, "a.tex"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/store/pixar-tags", test_pixar_tags);
    g_test_add_func("/store/levels-keep-the-mean", test_levels_keep_the_mean);
    g_test_add_func("/store/loads-only-what-is-read", test_loads_only_what_is_read);
    g_test_add_func("/store/limit-under-threads", test_limit_under_threads);
    g_test_add_func("/store/rewritten-file", test_rewritten_file);
    g_test_add_func("/store/maps-of-past-frames-are-closed", test_maps_of_past_frames_are_closed);
    g_test_add_func("/store/awkward-texels", test_awkward_texels);
    g_test_add_func("/store/damaged-tile", test_damaged_tile);
    g_test_add_func("/store/command-mistakes", test_command_mistakes);
    return g_test_run();
}
