/* Any TIFF to an Image: strips or tiles, planes or pixels, palettes, odd depths, and other renderers' maps. */
#include "base/error.h"
#include "image/formats.h"
#include "image/tiff_file.h"

#include <string.h>

/* How the current directory stores its samples. A block is a strip or a tile. */
typedef struct Layout {
    uint16_t bits, samples, format, photometric, planes, orientation;
    uint32_t block_width, block_height;
    const uint16_t *palette[3];
    ImageSpec spec; /* of what comes out */
} Layout;

static bool is_direct(const Layout *layout)
{
    return layout->photometric == PHOTOMETRIC_MINISBLACK || layout->photometric == PHOTOMETRIC_RGB;
}

/* The blocks hold an Image's samples already. */
static bool is_plain(const Layout *layout)
{
    int native_format = layout->spec.type == SAMPLE_FLOAT ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT;
    return is_direct(layout) && layout->planes == 1 && layout->format == native_format &&
           layout->bits == 8 * sample_size(layout->spec.type);
}

/* YCbCr, CMYK and the like, which libtiff turns to 8-bit colour. */
static bool needs_color_conversion(const Layout *layout)
{
    return !is_direct(layout) && !layout->palette[0] && layout->photometric != PHOTOMETRIC_MINISWHITE;
}

static void get_blocks(TIFF *tiff, Layout *layout)
{
    uint16_t planar = PLANARCONFIG_CONTIG;
    TIFFGetField(tiff, TIFFTAG_PLANARCONFIG, &planar);
    layout->planes = planar == PLANARCONFIG_SEPARATE ? layout->samples : 1;
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &layout->block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &layout->block_height);
    } else {
        layout->block_width = (uint32_t)layout->spec.width;
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &layout->block_height);
        layout->block_height = MIN(layout->block_height, (uint32_t)layout->spec.height);
    }
}

static bool check_layout(const Layout *layout, GError **error)
{
    bool is_integer = layout->format == SAMPLEFORMAT_UINT || layout->format == SAMPLEFORMAT_INT;
    bool known = is_integer ? layout->bits >= 1 && layout->bits <= 32
                            : layout->format == SAMPLEFORMAT_IEEEFP && !layout->palette[0] &&
                                  (layout->bits == 16 || layout->bits == 32 || layout->bits == 64);
    if (!known)
        return fail_because(error, "its samples (%d bits, format %d) are not supported", layout->bits, layout->format);
    if (!image_spec_check(&layout->spec, error))
        return false;
    if (MIN(layout->block_width, layout->block_height) < 1 ||
        MAX(layout->block_width, layout->block_height) > IMAGE_LONGEST_SIDE)
        return fail_because(error, "the TIFF is damaged (blocks of %ux%u)", layout->block_width, layout->block_height);
    return true;
}

static bool get_layout(TIFF *tiff, Layout *layout, GError **error)
{
    *layout = (Layout){.photometric = PHOTOMETRIC_MINISBLACK}; /* Pixie leaves the tag out */
    ImageSpec *spec = &layout->spec;
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &spec->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &spec->height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &layout->photometric);
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout->samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &layout->orientation);
    if (layout->format == SAMPLEFORMAT_VOID)
        layout->format = SAMPLEFORMAT_UINT;
    if (layout->photometric == PHOTOMETRIC_PALETTE && layout->bits <= 16)
        TIFFGetField(tiff, TIFFTAG_COLORMAP, &layout->palette[0], &layout->palette[1], &layout->palette[2]);
    get_blocks(tiff, layout);

    spec->channels = layout->samples + (layout->palette[0] ? 2 : 0);
    spec->has_alpha = extra_count > 0 ? extras[extra_count - 1] != EXTRASAMPLE_UNSPECIFIED
                                      : is_direct(layout) && layout->samples == 4;
    spec->type = layout->format != SAMPLEFORMAT_UINT || layout->bits > 16 ? SAMPLE_FLOAT
                 : layout->bits > 8                                       ? SAMPLE_UINT16
                                                                          : SAMPLE_UINT8;
    if (needs_color_conversion(layout)) {
        spec->channels = 3 + spec->has_alpha;
        spec->type = SAMPLE_UINT8;
    } else {
        spec->alpha_is_straight = extra_count > 0 && extras[extra_count - 1] == EXTRASAMPLE_UNASSALPHA;
    }
    tiff_get_tags(tiff, spec);
    return check_layout(layout, error);
}

static float half_to_float(uint16_t half)
{
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                                : ldexpf((float)(exponent ? fraction + 1024 : fraction), MAX(exponent, 1) - 25);
    return half >> 15 ? -size : size;
}

/* libtiff leaves whole bytes in this machine's order, and other depths packed from the high bit down. */
static uint32_t integer_at(const uint8_t *row, size_t index, int bits)
{
    uint32_t value = 0;
    if (bits % 8 == 0) {
        size_t size = (size_t)bits / 8;
        memcpy((uint8_t *)&value + (G_BYTE_ORDER == G_BIG_ENDIAN ? sizeof value - size : 0), row + index * size, size);
        return value;
    }
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++)
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return value;
}

static float sample_at(const Layout *layout, const uint8_t *row, size_t index)
{
    if (layout->format == SAMPLEFORMAT_IEEEFP)
        return layout->bits == 64   ? (float)((const double *)row)[index]
               : layout->bits == 32 ? ((const float *)row)[index]
                                    : half_to_float(((const uint16_t *)row)[index]);
    uint32_t value = integer_at(row, index, layout->bits);
    int spare = 32 - layout->bits;
    if (layout->format == SAMPLEFORMAT_INT)
        return (float)((int32_t)(value << spare) >> spare) / (float)MAX(INT32_MAX >> spare, 1);
    return (float)value / (float)(UINT32_MAX >> spare);
}

/* Sets the channels that one row of one plane gives, for `width` pixels. */
static void convert_row(const Layout *layout, const uint8_t *row, int plane, int width, float *pixels)
{
    int stored = layout->samples / layout->planes, added = layout->spec.channels - layout->samples;
    for (int x = 0; x < width; x++, pixels += layout->spec.channels) {
        for (int sample = plane; sample < plane + stored; sample++) {
            size_t index = (size_t)x * stored + sample - plane;
            if (sample == 0 && layout->palette[0])
                for (int c = 0; c < 3; c++)
                    pixels[c] = (float)layout->palette[c][integer_at(row, index, layout->bits)] / UINT16_MAX;
            else if (sample == 0 && layout->photometric == PHOTOMETRIC_MINISWHITE)
                pixels[0] = 1 - sample_at(layout, row, index);
            else
                pixels[sample + added] = sample_at(layout, row, index);
        }
    }
}

static void place_block(const Layout *layout, const uint8_t *block, size_t row_size, int plane, int x, int y,
                        Image *image)
{
    Image span = *image; /* one row of the block, where it lies in the image */
    span.spec.width = MIN((int)layout->block_width, image->spec.width - x);
    int y_end = MIN(y + (int)layout->block_height, image->spec.height);
    g_autofree float *pixels = is_plain(layout) ? NULL : g_new(float, (size_t)span.spec.width *span.spec.channels);
    for (; y < y_end; y++, block += row_size) {
        span.samples = image_row(image, y) + x * image_pixel_size(&image->spec);
        if (!pixels) {
            memcpy(span.samples, block, image_row_size(&span.spec));
            continue;
        }
        image_get_row(&span, 0, pixels);
        convert_row(layout, block, plane, span.spec.width, pixels);
        image_set_row(&span, 0, pixels);
    }
}

static bool read_blocks(TIFF *tiff, const Layout *layout, Image *image)
{
    bool tiled = TIFFIsTiled(tiff);
    tmsize_t size = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    size_t row_size = (size_t)(tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff));
    g_autofree uint8_t *block = size > 0 ? g_try_malloc0((size_t)size) : NULL;
    uint32_t index = 0;
    for (int plane = 0; block && plane < layout->planes; plane++) {
        for (int y = 0; y < image->spec.height; y += (int)layout->block_height) {
            for (int x = 0; x < image->spec.width; x += (int)layout->block_width) {
                if ((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index++, block, size) < 0)
                    return false;
                place_block(layout, block, row_size, plane, x, y, image);
            }
        }
    }
    return block != NULL;
}

static bool read_converted(TIFF *tiff, const Layout *layout, Image *image)
{
    const ImageSpec *spec = &image->spec;
    size_t count = (size_t)spec->width * spec->height;
    g_autofree uint32_t *pixels = g_try_new(uint32_t, count);
    if (!pixels || !TIFFReadRGBAImageOriented(tiff, spec->width, spec->height, pixels, layout->orientation, 1))
        return false;
    uint8_t *to = image->samples;
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < spec->channels; c++)
            *to++ = (uint8_t)(pixels[i] >> 8 * c);
    return true;
}

/* Orientations 1 to 4 start at each corner clockwise from the top left; 5 to 8 do so with rows for columns. */
static Image *turn_upright(const Image *stored, int orientation, GError **error)
{
    int corner = (orientation - 1) % 4;
    bool transposed = orientation > 4, from_right = corner == 1 || corner == 2, from_bottom = corner >= 2;
    ImageSpec spec = stored->spec;
    if (transposed) {
        spec.width = stored->spec.height;
        spec.height = stored->spec.width;
    }
    Image *image = image_new(&spec, error);
    for (int y = 0; image && y < spec.height; y++) {
        for (int x = 0; x < spec.width; x++) {
            int across = from_right ? spec.width - 1 - x : x, down = from_bottom ? spec.height - 1 - y : y;
            image_copy(image, x, y, stored, transposed ? down : across, transposed ? across : down, 1, 1);
        }
    }
    return image;
}

/* A map padded to a power of two gives the size of its real part as the whole picture's. */
static bool is_padded(const ImageSpec *spec)
{
    return spec->whole_width > 0 && spec->whole_width <= spec->width && spec->whole_height <= spec->height;
}

static Image *trim_padding(const Image *padded, GError **error)
{
    ImageSpec spec = padded->spec;
    spec.width = spec.whole_width;
    spec.height = spec.whole_height;
    spec.whole_width = spec.whole_height = 0;
    Image *image = image_new(&spec, error);
    if (image)
        image_copy(image, 0, 0, padded, 0, 0, spec.width, spec.height);
    return image;
}

static Image *read_directory(TiffFile *file, GError **error)
{
    Layout layout;
    g_autoptr(Image) image = get_layout(file->tiff, &layout, error) ? image_new(&layout.spec, error) : NULL;
    if (!image)
        return NULL;
    if (!(needs_color_conversion(&layout) ? read_converted : read_blocks)(file->tiff, &layout, image)) {
        tiff_file_fail(file, error);
        return NULL;
    }
    if (layout.orientation > ORIENTATION_TOPLEFT)
        return turn_upright(image, layout.orientation, error);
    return is_padded(&image->spec) ? trim_padding(image, error) : g_steal_pointer(&image);
}

/* Pixie stores the faces one after another, each with its own levels. */
static Image *read_pixie_cube(TiffFile *file, GError **error)
{
    g_autoptr(GPtrArray) faces = g_ptr_array_new_with_free_func((GDestroyNotify)image_free);
    int levels = TIFFNumberOfDirectories(file->tiff) / CUBE_FACES;
    for (int face = 0; face < CUBE_FACES; face++) {
        bool found = (levels > 0 && TIFFSetDirectory(file->tiff, face * levels)) || tiff_file_fail(file, error);
        Image *image = found ? read_directory(file, error) : NULL;
        if (!image)
            return NULL;
        g_ptr_array_add(faces, image);
    }
    return image_join_cube((Image *const *)faces->pdata, error);
}

Image *tiff_read(int fd, GError **error)
{
    g_autoptr(TiffFile) file = tiff_file_new(fd, "r", error);
    if (!file)
        return NULL;
    return tiff_is_pixie_cube(file->tiff) ? read_pixie_cube(file, error) : read_directory(file, error);
}

bool tiff_has_plain_tiles(TiffFile *file, ImageSpec *spec, int tile_size[2])
{
    Layout layout;
    if (!TIFFIsTiled(file->tiff) || !get_layout(file->tiff, &layout, NULL))
        return false;
    *spec = layout.spec;
    tile_size[0] = (int)layout.block_width;
    tile_size[1] = (int)layout.block_height;
    return is_plain(&layout) && layout.orientation == ORIENTATION_TOPLEFT && !is_padded(spec) &&
           !tiff_is_pixie_cube(file->tiff);
}
