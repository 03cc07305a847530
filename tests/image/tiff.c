/* TIFF layouts that Ribtide never writes. libtiff writes them here, from bytes worked out by hand. */
#include "samples.h"

#include <tiffio.h>

typedef struct Case {
    const char *name;
    int width, height, samples, bits, format, photometric;
    bool planar;
    int orientation, valid_width;
    const void *data; /* one strip for each plane */
    int channels;
    float expected[8];
} Case;

#define BYTES(...) ((const uint8_t[]){__VA_ARGS__})
#define SHORTS(...) ((const uint16_t[]){__VA_ARGS__})

static const Case cases[] = {
    {"one-bit", 4, 1, 1, 1, .photometric = PHOTOMETRIC_MINISWHITE, .data = BYTES(0xb0), 1, {0, 1, 0, 0}},
    {"palette", 2, 1, 1, 2, .photometric = PHOTOMETRIC_PALETTE, .data = BYTES(0xd0), 3, {1, 0, 0.2f, 0, 1, 0.4f}},
    {"planar",
     2,
     1,
     3,
     8,
     .photometric = PHOTOMETRIC_RGB,
     true,
     .data = BYTES(255, 0, 51, 102, 0, 204),
     3,
     {1, 0.2f, 0, 0, 0.4f, 0.8f}},
    {"twelve-bit", 2, 1, 1, 12, .photometric = PHOTOMETRIC_MINISBLACK, .data = BYTES(0xff, 0xf3, 0x33), 1, {1, 0.2f}},
    {"half",
     3,
     1,
     1,
     16,
     SAMPLEFORMAT_IEEEFP,
     PHOTOMETRIC_MINISBLACK,
     .data = SHORTS(0x3c00, 0xc100, 0x3400),
     1,
     {1, -2.5f, 0.25f}},
    {"double", 2, 1, 1, 64, SAMPLEFORMAT_IEEEFP, PHOTOMETRIC_MINISBLACK, .data = (const double[]){7, -1}, 1, {7, -1}},
    {"signed", 2, 1, 1, 16, SAMPLEFORMAT_INT, PHOTOMETRIC_MINISBLACK, .data = SHORTS(0x7fff, 0x8001), 1, {1, -1}},
    {"cmyk",
     2,
     1,
     4,
     8,
     .photometric = PHOTOMETRIC_SEPARATED,
     .data = BYTES(255, 0, 0, 0, 0, 0, 0, 204),
     3,
     {0, 1, 1, 0.2f, 0.2f, 0.2f}},
    {"bottom-up",
     2,
     2,
     1,
     8,
     .photometric = PHOTOMETRIC_MINISBLACK,
     .orientation = ORIENTATION_BOTLEFT,
     .data = BYTES(0, 51, 102, 255),
     1,
     {0.4f, 1, 0, 0.2f}},
    {"on-its-side",
     2,
     2,
     1,
     8,
     .photometric = PHOTOMETRIC_MINISBLACK,
     .orientation = ORIENTATION_RIGHTTOP,
     .data = BYTES(0, 51, 102, 255),
     1,
     {0.4f, 0, 1, 0.2f}},
    {"padded",
     2,
     2,
     1,
     8,
     .photometric = PHOTOMETRIC_MINISBLACK,
     .valid_width = 1,
     .data = BYTES(51, 0, 255, 0),
     1,
     {0.2f, 1}},
};

static void write_case(const Case *layout, const char *path)
{
    TIFF *tiff = TIFFOpen(path, "wb"); /* big-endian, which few machines are */
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, layout->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, layout->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, layout->samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, layout->bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, MAX(layout->format, SAMPLEFORMAT_UINT));
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, layout->photometric);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, layout->planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, MAX(layout->orientation, ORIENTATION_TOPLEFT));
    if (layout->photometric == PHOTOMETRIC_PALETTE)
        TIFFSetField(tiff, TIFFTAG_COLORMAP, SHORTS(0, 0, 0, 0xffff), SHORTS(0, 0xffff, 0, 0),
                     SHORTS(0, 0x6666, 0, 0x3333));
    if (layout->valid_width) {
        TIFFSetField(tiff, TIFFTAG_PIXAR_IMAGEFULLWIDTH, layout->valid_width);
        TIFFSetField(tiff, TIFFTAG_PIXAR_IMAGEFULLLENGTH, layout->height);
    }
    tmsize_t size = TIFFStripSize(tiff);
    for (int plane = 0; plane < (layout->planar ? layout->samples : 1); plane++) {
        g_autofree void *strip = g_memdup2((const uint8_t *)layout->data + plane * size, size);
        g_assert_cmpint(TIFFWriteEncodedStrip(tiff, plane, strip, size), ==, size);
    }
    TIFFClose(tiff);
}

static void test_layout(const void *data)
{
    const Case *layout = data;
    g_autoptr(Scratch) scratch = scratch_new();
    write_case(layout, scratch_path(scratch, "a.tif"));
    g_autoptr(Image) image = must_read(scratch_path(scratch, "a.tif"));
    g_assert_cmpint(image->spec.channels, ==, layout->channels);
    g_assert_cmpint(image->spec.width, ==, layout->valid_width ? layout->valid_width : layout->width);
    const float *expected = layout->expected;
    for (int y = 0; y < layout->height; y++)
        for (int x = 0; x < image->spec.width; x++)
            for (int c = 0; c < layout->channels; c++, expected++)
                g_assert_cmpfloat_with_epsilon(sample_of(image, x, y, c), *expected, 1e-5);
}

/* The identity, as Pixie records it: the screen's corners (-1, 1) and (1, -1) lie at (0, 0) and (1, 1). */
static void test_pixie_camera(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    ImageSpec spec = {2, 2, 1, SAMPLE_FLOAT, .map = {.has_camera = true, matrix_identity()}};
    spec.map.world_to_screen = (Matrix){{{0.5f, 0, 0, 0}, {0, -0.5f, 0, 0}, {0, 0, 1, 0}, {0.5f, 0.5f, 0, 1}}};
    TIFF *tiff = TIFFOpen(paint_file(scratch, "a.z", spec, speckle), "r+");
    TIFFSetField(tiff, TIFFTAG_SOFTWARE, "Pixie");
    TIFFRewriteDirectory(tiff);
    TIFFClose(tiff);
    g_autoptr(Image) image = must_read(scratch_path(scratch, "a.z"));
    for (int i = 0; i < 16; i++)
        g_assert_cmpfloat(image->spec.map.world_to_screen.m[i / 4][i % 4], ==, i / 4 == i % 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strconcat("/tiff/", cases[i].name, NULL);
        g_test_add_data_func(name, &cases[i], test_layout);
    }
    g_test_add_func("/tiff/pixie-camera", test_pixie_camera);
    return g_test_run();
}
