/* PNG's chunks. libpng compresses on one thread, so files are laid out here: a strip is one IDAT. */
#include "base/error.h"
#include "image/deflate.h"
#include "image/formats.h"

#include <string.h>
#include <zlib.h>

enum { FILTER_SUB = 1, UNIT_PIXEL = 0, UNIT_NONE = 0 };

/* A packed strip is its own checksum, and then its blocks. */
typedef uLong Checksum;

static const char signature[] = "\x89PNG\r\n\x1a\n";

static uint32_t number_at(const uint8_t *bytes)
{
    uint32_t number = 0;
    memcpy(&number, bytes, sizeof number);
    return GUINT32_FROM_BE(number);
}

bool png_has_wrong_checksum(const uint8_t *bytes, size_t size)
{
    const size_t word = sizeof(uint32_t); /* a chunk is its length, its type, the data and a checksum */
    if (size < strlen(signature) || memcmp(bytes, signature, strlen(signature)) != 0)
        return false;
    for (size_t at = strlen(signature); at + 3 * word <= size; at += 3 * word + number_at(bytes + at)) {
        const uint8_t *type = bytes + at + word;
        size_t length = number_at(bytes + at);
        if (length > size - at - 3 * word || memcmp(type, "IEND", word) == 0)
            break;
        if (g_ascii_isupper(type[0]) && crc32_z(0, type, word + length) != number_at(type + word + length))
            return true;
    }
    return false;
}

static bool append_chunk(Encoding *encoding, const char *type, const void *data, size_t size, GError **error)
{
    uint32_t head[2] = {GUINT32_TO_BE(size)};
    memcpy(&head[1], type, sizeof head[1]);
    uint32_t crc = (uint32_t)crc32_z(crc32_z(0, (const Bytef *)type, sizeof head[1]), data, size);
    crc = GUINT32_TO_BE(crc);
    return pending_file_append(encoding->file, head, sizeof head, error) &&
           pending_file_append(encoding->file, data, size, error) &&
           pending_file_append(encoding->file, &crc, sizeof crc, error);
}

/* IHDR, oFFs and pHYs all hold two numbers and then some bytes. */
static bool append_pair(Encoding *encoding, const char *type, int x, int y, const uint8_t *tail, size_t tail_size,
                        GError **error)
{
    uint32_t body[4] = {GUINT32_TO_BE(x), GUINT32_TO_BE(y)};
    memcpy(&body[2], tail, tail_size);
    return append_chunk(encoding, type, body, 2 * sizeof *body + tail_size, error);
}

static bool append_placement(Encoding *encoding, GError **error)
{
    const ImageSpec *spec = &encoding->spec;
    const float columns = 10000; /* in some length, of which the rows in the same length give the pixel's shape */
    if (spec->whole_width > 0 &&
        !append_pair(encoding, "oFFs", spec->x_origin, spec->y_origin, (uint8_t[]){UNIT_PIXEL}, 1, error))
        return false;
    if (spec->pixel_aspect <= 0 || spec->pixel_aspect == 1)
        return true;
    int rows = (int)float_clamp(roundf(columns * spec->pixel_aspect), 1, 0x1p30f);
    return append_pair(encoding, "pHYs", (int)columns, rows, (uint8_t[]){UNIT_NONE}, 1, error);
}

static bool png_begin(Encoding *encoding, G_GNUC_UNUSED const WriteOptions *options, GError **error)
{
    static const uint8_t color_types[] = {[1] = 0, [2] = 4, [3] = 2, [4] = 6}, zlib_header[] = {0x78, 0x01};
    const ImageSpec *spec = &encoding->spec;
    if (spec->type == SAMPLE_FLOAT || spec->channels > 4)
        return fail_because(error, "PNG holds up to four channels of 8 or 16 bits; use TIFF or OpenEXR");

    encoding->state = g_memdup2(&(Checksum){adler32(0, NULL, 0)}, sizeof(Checksum));
    uint8_t layout[5] = {(uint8_t)(8 * sample_size(spec->type)), color_types[spec->channels]};
    return pending_file_append(encoding->file, signature, strlen(signature), error) &&
           append_pair(encoding, "IHDR", spec->width, spec->height, layout, sizeof layout, error) &&
           append_placement(encoding, error) && append_chunk(encoding, "IDAT", zlib_header, sizeof zlib_header, error);
}

static size_t filtered_size(const ImageSpec *spec, int strip)
{
    return (image_row_size(spec) + 1) * (size_t)strip_rows(spec, strip);
}

static GBytes *png_pack(const Encoding *encoding, int strip, const uint8_t *samples, G_GNUC_UNUSED GError **error)
{
    const ImageSpec *spec = &encoding->spec;
    size_t row_size = image_row_size(spec), size = filtered_size(spec, strip);
    g_autofree uint8_t *filtered = g_malloc(size);
    for (uint8_t *row = filtered; row < filtered + size; row += row_size + 1, samples += row_size) {
        row[0] = FILTER_SUB;
        subtract_left(samples, row_size, image_pixel_size(spec), SAMPLE_UINT8, row + 1);
        if (spec->type == SAMPLE_UINT16 && G_BYTE_ORDER == G_LITTLE_ENDIAN)
            for (uint8_t *pair = row + 1; pair <= row + row_size; pair += 2)
                memcpy(pair, (uint8_t[]){pair[1], pair[0]}, 2);
    }
    Checksum checksum = adler32_z(adler32(0, NULL, 0), filtered, size);
    g_autoptr(GByteArray) packed = g_byte_array_append(g_byte_array_new(), (const guint8 *)&checksum, sizeof checksum);
    deflate_piece(filtered, size, strip == strip_count(spec) - 1, packed);
    return g_bytes_new(packed->data, packed->len);
}

static bool png_append(Encoding *encoding, int strip, GBytes *packed, GError **error)
{
    size_t size = 0;
    const Checksum *piece = g_bytes_get_data(packed, &size);
    Checksum *whole = encoding->state;
    *whole = adler32_combine(*whole, *piece, (z_off_t)filtered_size(&encoding->spec, strip));
    return append_chunk(encoding, "IDAT", piece + 1, size - sizeof *piece, error);
}

static bool png_end(Encoding *encoding, GError **error)
{
    uint32_t checksum = GUINT32_TO_BE(*(Checksum *)encoding->state);
    return append_chunk(encoding, "IDAT", &checksum, sizeof checksum, error) &&
           append_chunk(encoding, "IEND", "", 0, error);
}

const Encoder png_encoder = {png_begin, png_pack, png_append, png_end, g_free};
