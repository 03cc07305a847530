/* Writing and reading each format, and what happens when either goes wrong. */
#include "samples.h"

#include <openexr.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

static const struct {
    const char *name;
    SampleType type;
} lossless[] = {{"a.tif", SAMPLE_UINT8}, {"a.tif", SAMPLE_UINT16}, {"a.tif", SAMPLE_FLOAT},
                {"a.png", SAMPLE_UINT8}, {"a.png", SAMPLE_UINT16}, {"a.exr", SAMPLE_FLOAT}};

static float ramp(int x, int y, int channel)
{
    return (float)(x + 2 * y + 30 * channel) / 300;
}

static void assert_same_pixels(const Image *a, const Image *b)
{
    g_assert_cmpint(a->spec.width, ==, b->spec.width);
    g_assert_cmpint(a->spec.channels, ==, b->spec.channels);
    g_assert_cmpint(a->spec.has_alpha, ==, b->spec.has_alpha);
    g_assert_cmpmem(a->samples, image_row_size(&a->spec) * a->spec.height, b->samples,
                    image_row_size(&b->spec) * b->spec.height);
}

static void test_round_trips(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    static const int sizes[][2] = {{1, 1}, {37, 16}, {70, 35}};
    for (size_t i = 0; i < G_N_ELEMENTS(lossless); i++) {
        for (int channels = 1; channels <= 4; channels++) {
            for (size_t n = 0; n < 2 * G_N_ELEMENTS(sizes); n++) {
                ImageSpec spec = {sizes[n / 2][0], sizes[n / 2][1], channels, lossless[i].type,
                                  .has_alpha = channels % 2 == 0};
                Painter *painter = n % 2 ? speckle : ramp;
                g_autoptr(Image) written = paint(spec, painter);
                g_autoptr(Image) read = must_read(paint_file(scratch, lossless[i].name, spec, painter));
                assert_same_pixels(written, read);
            }
        }
    }
}

static void test_named_compressions(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Image) written = paint((ImageSpec){50, 40, .channels = 3}, ramp);
    for (const char *const *name = (const char *const[]){"none", "lzw", "packbits", "zip", NULL}; *name; name++) {
        g_assert_true(image_write(written, scratch_path(scratch, *name), &(WriteOptions){.compression = *name}, NULL));
        g_autoptr(Image) read = must_read(scratch_path(scratch, *name));
        assert_same_pixels(written, read);
    }
}

static void test_jpeg(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Image) image = must_read(paint_file(scratch, "a.JPG", (ImageSpec){50, 40, .channels = 3}, ramp));
    for (int c = 0; c < 3; c++)
        g_assert_cmpfloat_with_epsilon(sample_of(image, 20, 30, c), ramp(20, 30, c), 0.015);
}

/* One scan line of eight pixels, run-length coded: mantissas of 128, 64 and 32, times 2 to the (130 - 136). */
static const char radiance[] =
    "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\10\210\200\210\100\210\40\210\202";

static void test_radiance(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Image) image = must_read(scratch_write_bytes(scratch, "a.hdr", radiance, sizeof radiance - 1));
    g_assert_cmpfloat(sample_of(image, 7, 0, 0), ==, 2);
    g_assert_cmpfloat(sample_of(image, 7, 0, 2), ==, 0.5);
}

/* One pixel of halves, as most programs write them: uncompressed, with its channels in alphabetical order. */
static void test_exr_halves(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    exr_context_t file = NULL;
    int part = 0;
    exr_start_write(&file, scratch_path(scratch, "a.exr"), EXR_WRITE_FILE_DIRECTLY, NULL);
    exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &part);
    exr_initialize_required_attr_simple(file, part, 1, 1, EXR_COMPRESSION_NONE);
    for (const char *name = "ABGR"; *name; name++)
        exr_add_channel(file, part, (char[]){*name, 0}, EXR_PIXEL_HALF, EXR_PERCEPTUALLY_LINEAR, 1, 1);
    exr_write_header(file);
    exr_write_scanline_chunk(file, part, 0, "\0\x44\0\x42\0\x40\0\x3c", 8);
    exr_finish(&file);
    g_autoptr(Image) image = must_read(scratch_path(scratch, "a.exr"));
    for (int c = 0; c < 4; c++)
        g_assert_cmpfloat(sample_of(image, 0, 0, c), ==, c + 1);
}

static void test_aqsis_depth_file(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) file = g_string_new("Aqsis ZFile1.8.10");
    Matrix matrices[] = {matrix_translation((Vec3){1, 2, 3}), matrix_identity()};
    g_string_append_len(file, (const char *)(uint32_t[]){2, 1}, 8);
    g_string_append_len(file, (const char *)matrices, sizeof matrices);
    g_string_append_len(file, (const char *)(float[]){5, 7}, 8);
    g_autoptr(Image) image = must_read(scratch_write_bytes(scratch, "a.z", file->str, file->len));
    g_assert_cmpfloat(sample_of(image, 1, 0, 0), ==, 7);
    g_assert_cmpfloat(image->spec.map.world_to_camera.m[3][2], ==, 3);
}

static void test_crop_tags(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    ImageSpec spec = {20, 30, 3, SAMPLE_FLOAT, .x_origin = 7, .y_origin = 41, 100, 90, .pixel_aspect = 1.5f};
    for (const char *const *name = (const char *const[]){"a.tif", "a.exr", NULL}; *name; name++) {
        g_autoptr(Image) image = must_read(paint_file(scratch, *name, spec, ramp));
        g_assert_cmpint(image->spec.x_origin, ==, 7);
        g_assert_cmpint(image->spec.y_origin, ==, 41);
        g_assert_cmpint(image->spec.whole_height, ==, 90);
        g_assert_cmpfloat(image->spec.pixel_aspect, ==, 1.5);
        g_assert_cmpfloat(sample_of(image, 3, 29, 1), ==, ramp(3, 29, 1));
    }
}

static void assert_unreadable(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(image_read(path, &error));
    g_assert_nonnull(strstr(error->message, path));
    g_assert_nonnull(strstr(error->message, cause));
}

static void assert_start_unreadable(Scratch *scratch, const char *bytes, size_t size)
{
    const char *path = scratch_write_bytes(scratch, "cut", bytes, size);
    assert_unreadable(path, "");
    g_assert_no_errno(remove(path));
}

static void test_files_cut_short(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    for (const char *const *name = (const char *const[]){"a.tif", "a.png", "a.jpg", "a.exr", NULL}; *name; name++) {
        ImageSpec spec = {60, 50, 3, .type = g_str_equal(*name, "a.exr") ? SAMPLE_FLOAT : SAMPLE_UINT8};
        g_autoptr(GMappedFile) file = g_mapped_file_new(paint_file(scratch, *name, spec, speckle), FALSE, NULL);
        for (size_t size = g_mapped_file_get_length(file) * 9 / 10; size > 0; size = size * 2 / 3)
            assert_start_unreadable(scratch, g_mapped_file_get_contents(file), size);
    }
    for (size_t size = 1; size < sizeof radiance - 1; size++)
        assert_start_unreadable(scratch, radiance, size);
}

static void test_spoiled_png(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = paint_file(scratch, "a.png", (ImageSpec){60, 50, .channels = 3}, speckle);
    FILE *file = fopen(path, "r+");
    fseek(file, 1000, SEEK_SET);
    fputs("spoiled", file);
    fclose(file);
    assert_unreadable(path, "checksum");
}

static void test_not_images(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    assert_unreadable(scratch_path(scratch, "absent.tif"), "No such file");
    assert_unreadable(scratch_path(scratch, "."), "folder");
    assert_unreadable(scratch_write(scratch, "empty.png", ""), "empty");
    assert_unreadable(scratch_write(scratch, "page.png", "<html>Not found</html>"), "TIFF, PNG, JPEG");
    assert_unreadable(scratch_write(scratch, "vast.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 90000 +X 90000\n"),
                      "90000x90000");
}

static void test_appears_only_when_whole(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Image) image = paint((ImageSpec){8, 2 * STRIP_ROWS, .channels = 3}, ramp);
    const char *path = scratch_path(scratch, "new/folder/a.tif");
    g_autoptr(ImageWriter) writer = image_writer_new(path, &image->spec, &(WriteOptions){0}, NULL);
    g_assert_true(image_writer_put(writer, 1, image_row(image, STRIP_ROWS)));
    g_assert_false(image_writer_finish(writer, NULL));
    g_assert_true(image_writer_put(writer, 0, image->samples));
    g_assert_true(image_writer_finish(writer, NULL));
    g_assert_false(scratch_has(scratch, "new/folder/a.tif"));
    g_assert_true(image_writer_publish(writer, path, NULL));
    g_autoptr(Image) read = must_read(path);
    assert_same_pixels(image, read);
    g_assert_cmpint(files_in(scratch_path(scratch, "new/folder")), ==, 1);
}

/* A limit on the size of files stands in for a full disk. It falls at the start, in the middle and on the last byte. */
static void test_full_disk(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    for (size_t i = 0; i < G_N_ELEMENTS(lossless); i++) {
        ImageSpec spec = {60, 50, 3, .type = lossless[i].type};
        g_autoptr(GMappedFile) whole = g_mapped_file_new(paint_file(scratch, lossless[i].name, spec, speckle), 0, NULL);
        g_autoptr(Image) image = paint(spec, speckle);
        size_t size = g_mapped_file_get_length(whole), limits[] = {0, size / 2, size - 1};
        const char *path = scratch_write(scratch, "full/earlier", "the earlier picture");
        for (size_t n = 0; n < G_N_ELEMENTS(limits); n++) {
            g_autoptr(GError) error = NULL;
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){limits[n], usual.rlim_max});
            bool written = image_write(
                image, path, &(WriteOptions){.format = image_format_for_path(lossless[i].name, FORMAT_TIFF)}, &error);
            setrlimit(RLIMIT_FSIZE, &usual);
            g_assert_false(written);
            g_assert_nonnull(strstr(error->message, "File too large"));
            g_assert_cmpstr(scratch_read(scratch, "full/earlier"), ==, "the earlier picture");
            g_assert_cmpint(files_in(scratch_path(scratch, "full")), ==, 1);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/image/round-trips", test_round_trips);
    g_test_add_func("/image/named-compressions", test_named_compressions);
    g_test_add_func("/image/jpeg", test_jpeg);
    g_test_add_func("/image/radiance", test_radiance);
    g_test_add_func("/image/exr-halves", test_exr_halves);
    g_test_add_func("/image/aqsis-depth-file", test_aqsis_depth_file);
    g_test_add_func("/image/crop-tags", test_crop_tags);
    g_test_add_func("/image/files-cut-short", test_files_cut_short);
    g_test_add_func("/image/spoiled-png", test_spoiled_png);
    g_test_add_func("/image/not-images", test_not_images);
    g_test_add_func("/image/appears-only-when-whole", test_appears_only_when_whole);
    g_test_add_func("/image/full-disk", test_full_disk);
    return g_test_run();
}
