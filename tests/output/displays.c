/* Pixels from a formula, through the displays of a frame, and back from the files. */
#include "../image/samples.h"
#include "base/parallel.h"
#include "output/develop.h"
#include "output/output.h"

#include <float.h>
#include <string.h>
#include <tiffio.h>

enum { WIDTH = 75, HEIGHT = 53, PLANES = CHANNEL_FIRST_EXTRA + 1, STRIDE = 96 };

static const DisplayChannel rgba[] = {
    {CHANNEL_RED, "R", true}, {CHANNEL_GREEN, "G", true}, {CHANNEL_BLUE, "B", true}, {CHANNEL_ALPHA, "A", false}};
static const DisplayChannel depth[] = {{CHANNEL_DEPTH, "Z", false}};
static const DisplayChannel data_and_red[] = {{CHANNEL_FIRST_EXTRA, "height", false}, {CHANNEL_RED, "R", true}};
static const Quantization dithered = {.one = 255, .max = 255, .dither = 0.5f};

static float pixel(int x, int y, int channel)
{
    return (float[PLANES]){
        (float)x / 200, 100.25f / 255, (float)y / 20 - 1, 0.4f, x < 9 ? INFINITY : (float)y, -3}[channel];
}

typedef struct Tiles {
    const Frame *frame;
    Output *output;
    int size, columns, count;
} Tiles;

static PixelTile fill_tile(PixelRect rect, float values[PLANES][HEIGHT][STRIDE], const float *planes[PLANES])
{
    for (int c = 0; c < PLANES; c++) {
        planes[c] = (const float *)values[c];
        for (int y = rect.y_min; y < rect.y_end; y++)
            for (int x = 0; x < STRIDE; x++)
                values[c][y - rect.y_min][x] = rect.x_min + x < rect.x_end ? pixel(rect.x_min + x, y, c) : NAN;
    }
    return (PixelTile){rect, planes, STRIDE};
}

static void deliver_backwards(int step, void *data)
{
    const Tiles *tiles = data;
    PixelRect crop = tiles->frame->crop;
    int index = tiles->count - 1 - step;
    int x = crop.x_min + index % tiles->columns * tiles->size, y = crop.y_min + index / tiles->columns * tiles->size;
    float values[PLANES][HEIGHT][STRIDE];
    const float *planes[PLANES];
    PixelTile tile = fill_tile((PixelRect){x, y, MIN(x + tiles->size, crop.x_end), MIN(y + tiles->size, crop.y_end)},
                               values, planes);
    output_deliver(&tile, tiles->output);
}

static Frame frame_with(const Display *displays, int count)
{
    Camera camera = {WIDTH, HEIGHT, .pixel_aspect = 1, .world_to_camera = matrix_translation((Vec3){0, 0, 4}),
                     .camera_to_screen = matrix_scaling((Vec3){1, 1, 2})};
    return (Frame){.camera = camera, .crop = {0, 0, WIDTH, HEIGHT}, .displays = displays, .display_count = count};
}

static Output *deliver_all(const Frame *frame, int tile_size, Diagnostics *diagnostics)
{
    Tiles tiles = {frame, output_open(frame, diagnostics), tile_size,
                   .columns = (frame->crop.x_end - frame->crop.x_min + tile_size - 1) / tile_size};
    tiles.count = tiles.columns * ((frame->crop.y_end - frame->crop.y_min + tile_size - 1) / tile_size);
    parallel_for(tiles.count, 3, deliver_backwards, &tiles);
    return tiles.output;
}

static void write_frame(const Frame *frame, int tile_size)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    g_assert_true(output_commit(deliver_all(frame, tile_size, diagnostics), OUTPUT_FINAL));
}

static Display color_display(Scratch *scratch, const char *name, DisplayFormat format)
{
    return (Display){scratch_path(scratch, name), format, .channels = rgba, 4, .gain = 1, .gamma = 1, dithered};
}

static void test_exposure_on_every_instruction_set(void)
{
    float values[PLANES][HEIGHT][STRIDE], samples[WIDTH][4];
    const float *planes[PLANES];
    PixelTile tile = fill_tile((PixelRect){0, 0, WIDTH, HEIGHT}, values, planes);
    Development development = {&(Display){.channels = rgba, 4, .gain = 3, .gamma = 2.2f}, .type = SAMPLE_FLOAT};
    for (Isa isa = 0; isa < ISA_COUNT && isa_is_supported(isa); isa++) {
        SIMD_VARIANT(develop_row, isa)(&development, &tile, 10, samples);
        for (int x = 0; x < WIDTH; x++) {
            g_assert_cmpfloat_with_epsilon(samples[x][0], pow(3 * x / 200.0, 1 / 2.2), 1e-6);
            g_assert_cmpfloat(samples[x][2], ==, -1.5);
            g_assert_cmpfloat(samples[x][3], ==, 0.4f);
        }
    }
}

static void test_dither(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Display display = color_display(scratch, "a.tif", DISPLAY_TIFF);
    Frame frame = frame_with(&display, 1);
    write_frame(&frame, 32);
    g_autoptr(Image) image = must_read(display.path);
    double green = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            green += sample_of(image, x, y, 1) * 255.0 / (WIDTH * HEIGHT);
            g_assert_cmpfloat_with_epsilon(sample_of(image, x, y, 2), CLAMP(pixel(x, y, 2), 0, 1), 1.0 / 255);
            g_assert_cmpint(image_row(image, y)[4 * x + 3], ==, 102); /* which 0.4 is exactly */
        }
    }
    g_assert_cmpfloat_with_epsilon(green, 100.25, 0.02);
}

static void test_crop_has_the_same_pixels(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Display display = color_display(scratch, "a.tif", DISPLAY_TIFF);
    Frame frame = frame_with(&display, 1);
    write_frame(&frame, 64);
    g_autoptr(Image) whole = must_read(display.path);
    frame.crop = (PixelRect){13, 5, 70, 48};
    write_frame(&frame, 7);
    g_autoptr(Image) crop = must_read(display.path);
    g_assert_cmpint(crop->spec.x_origin, ==, 13);
    g_assert_cmpint(crop->spec.y_origin, ==, 5);
    g_assert_cmpint(crop->spec.whole_width, ==, WIDTH);
    for (int y = 5; y < 48; y++)
        g_assert_cmpmem(image_row(crop, y - 5), 57 * 4, image_row(whole, y) + (size_t)13 * 4, 57 * 4);
}

static void test_alpha_before_depth_is_tagged(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    const DisplayChannel rgbaz[] = {rgba[0], rgba[1], rgba[2], rgba[3], depth[0]};
    Display display = color_display(scratch, "a.tif", DISPLAY_TIFF);
    display.channels = rgbaz;
    display.channel_count = G_N_ELEMENTS(rgbaz);
    Frame frame = frame_with(&display, 1);
    write_frame(&frame, 24);

    TIFF *tiff = TIFFOpen(display.path, "r");
    uint16_t count = 0;
    const uint16_t *extras = NULL, expected[] = {EXTRASAMPLE_ASSOCALPHA, EXTRASAMPLE_UNSPECIFIED};
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &extras);
    g_assert_cmpmem(extras, count * sizeof *extras, expected, sizeof expected);
    TIFFClose(tiff);
}

static void test_several_displays(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Display displays[] = {color_display(scratch, "deep.tif", DISPLAY_TIFF),
                          color_display(scratch, "a.png", DISPLAY_PNG), color_display(scratch, "a.exr", DISPLAY_EXR),
                          color_display(scratch, "a.z", DISPLAY_DEPTH)};
    displays[0].quantization = (Quantization){.one = 65535, .max = 65535};
    displays[0].channel_count = 3;
    displays[2].channels = data_and_red;
    displays[2].channel_count = 2;
    displays[2].gain = 2;
    displays[3].channels = depth;
    displays[3].channel_count = 1;
    Frame frame = frame_with(displays, G_N_ELEMENTS(displays));
    write_frame(&frame, 24);

    g_autoptr(Image) deep = must_read(displays[0].path);
    g_assert_cmpint(deep->spec.type, ==, SAMPLE_UINT16);
    g_assert_cmpfloat_with_epsilon(sample_of(deep, 74, 52, 0), 0.37, 1e-5);
    g_autoptr(Image) png = must_read(displays[1].path);
    g_assert_cmpfloat_with_epsilon(sample_of(png, 40, 3, 0), 0.2 / 0.4, 1.0 / 255);
    g_autoptr(Image) exr = must_read(displays[2].path);
    g_assert_cmpfloat(sample_of(exr, 50, 40, 0), ==, 0.5);
    g_assert_cmpfloat(sample_of(exr, 50, 40, 1), ==, -3);
    g_autoptr(Image) z = must_read(displays[3].path);
    g_assert_cmpfloat(sample_of(z, 0, 17, 0), ==, FLT_MAX);
    g_assert_cmpfloat(sample_of(z, 9, 17, 0), ==, 17);
    g_assert_cmpfloat(z->spec.map.world_to_screen.m[3][2], ==, 8);
}

static void test_abandoned_and_failed(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    Display display = color_display(scratch, "out/sea.0001.tif", DISPLAY_TIFF);
    Frame frame = frame_with(&display, 1);
    output_abandon(deliver_all(&frame, 32, diagnostics));
    g_assert_cmpint(files_in(scratch_path(scratch, "out")), ==, 0);
    g_assert_true(output_commit(deliver_all(&frame, 32, diagnostics), OUTPUT_FAILED));
    g_assert_true(scratch_has(scratch, "out/sea.0001.failed.tif"));
    g_assert_cmpint(files_in(scratch_path(scratch, "out")), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/output/exposure-on-every-instruction-set", test_exposure_on_every_instruction_set);
    g_test_add_func("/output/dither", test_dither);
    g_test_add_func("/output/crop-has-the-same-pixels", test_crop_has_the_same_pixels);
    g_test_add_func("/output/alpha-before-depth-is-tagged", test_alpha_before_depth_is_tagged);
    g_test_add_func("/output/several-displays", test_several_displays);
    g_test_add_func("/output/abandoned-and-failed", test_abandoned_and_failed);
    return g_test_run();
}
