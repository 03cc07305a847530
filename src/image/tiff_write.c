/* Pictures in strips and maps in tiles. Deflate is done here, on many threads; libtiff lays out the file. */
#include "base/parallel.h"
#include "image/deflate.h"
#include "image/formats.h"
#include "image/tiff_file.h"

static const char *write_mode(size_t sample_bytes)
{
    const size_t classic_limit = (size_t)3 << 30; /* leaves room for data that compression makes larger */
    return sample_bytes < classic_limit ? "w" : "w8";
}

static void describe(TIFF *tiff, const ImageSpec *spec, int compression)
{
    int colors = spec->channels - spec->has_alpha >= 3 ? 3 : 1;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, spec->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, spec->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, spec->channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, (int)(8 * sample_size(spec->type)));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, spec->type == SAMPLE_FLOAT ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, colors == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (spec->channels > colors) {
        uint16_t extras[IMAGE_MOST_CHANNELS] = {EXTRASAMPLE_UNSPECIFIED};
        if (spec->has_inner_alpha)
            extras[0] = EXTRASAMPLE_ASSOCALPHA;
        else if (spec->has_alpha)
            extras[spec->channels - colors - 1] =
                spec->alpha_is_straight ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_ASSOCALPHA;
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, spec->channels - colors, extras);
    }
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
    if (compression == COMPRESSION_ADOBE_DEFLATE && spec->type != SAMPLE_FLOAT)
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    tiff_set_tags(tiff, spec);
}

static GBytes *deflate_rows(const ImageSpec *spec, const uint8_t *samples, int rows)
{
    size_t row_size = image_row_size(spec), size = row_size * (size_t)rows;
    if (spec->type == SAMPLE_FLOAT)
        return deflate_whole(samples, size);
    g_autofree uint8_t *differences = g_malloc(size);
    for (size_t start = 0; start < size; start += row_size)
        subtract_left(samples + start, row_size, image_pixel_size(spec), spec->type, differences + start);
    return deflate_whole(differences, size);
}

typedef struct StripFile {
    TiffFile *file;
    bool deflates;
} StripFile;

static int compression_named(const char *name)
{
    if (g_strcmp0(name, "none") == 0)
        return COMPRESSION_NONE;
    if (g_strcmp0(name, "lzw") == 0)
        return COMPRESSION_LZW;
    return g_strcmp0(name, "packbits") == 0 ? COMPRESSION_PACKBITS : COMPRESSION_ADOBE_DEFLATE;
}

static bool strips_begin(Encoding *encoding, const WriteOptions *options, GError **error)
{
    const ImageSpec *spec = &encoding->spec;
    TiffFile *file = tiff_file_new(encoding->file->fd, write_mode(image_row_size(spec) * spec->height), error);
    if (!file)
        return false;
    int compression = compression_named(options->compression);
    describe(file->tiff, spec, compression);
    TIFFSetField(file->tiff, TIFFTAG_ROWSPERSTRIP, STRIP_ROWS);
    StripFile strips = {file, compression == COMPRESSION_ADOBE_DEFLATE};
    encoding->state = g_memdup2(&strips, sizeof strips);
    return true;
}

static GBytes *strips_pack(const Encoding *encoding, int strip, const uint8_t *samples, G_GNUC_UNUSED GError **error)
{
    const StripFile *strips = encoding->state;
    if (strips->deflates)
        return deflate_rows(&encoding->spec, samples, strip_rows(&encoding->spec, strip));
    return g_bytes_new(samples, strip_size(&encoding->spec, strip));
}

static bool strips_append(Encoding *encoding, int strip, GBytes *packed, GError **error)
{
    StripFile *strips = encoding->state;
    size_t size = 0;
    void *bytes = (void *)g_bytes_get_data(packed, &size);
    tmsize_t written = (strips->deflates ? TIFFWriteRawStrip : TIFFWriteEncodedStrip)(strips->file->tiff, strip, bytes,
                                                                                      (tmsize_t)size);
    return written >= 0 || tiff_file_fail(strips->file, error);
}

static bool strips_end(Encoding *encoding, GError **error)
{
    StripFile *strips = encoding->state;
    return TIFFWriteDirectory(strips->file->tiff) || tiff_file_fail(strips->file, error);
}

static void strips_free(void *state)
{
    tiff_file_free(((StripFile *)state)->file);
    g_free(state);
}

const Encoder tiff_encoder = {strips_begin, strips_pack, strips_append, strips_end, strips_free};

/* Tiles are packed a batch at a time, which bounds the memory that they wait in. */
enum { BATCH_TILES = 1024 };

typedef struct TileBatch {
    const Image *level;
    int tile_size, columns, first;
    GBytes *packed[BATCH_TILES];
} TileBatch;

static void pack_tile(int index, void *data)
{
    TileBatch *batch = data;
    const ImageSpec *spec = &batch->level->spec;
    int size = batch->tile_size;
    int x = (batch->first + index) % batch->columns * size, y = (batch->first + index) / batch->columns * size;
    g_autofree void *samples = g_malloc0_n((size_t)size * size, image_pixel_size(spec));
    Image tile = {{.width = size, .height = size, .channels = spec->channels, .type = spec->type}, samples};
    image_copy(&tile, 0, 0, batch->level, x, y, MIN(size, spec->width - x), MIN(size, spec->height - y));
    batch->packed[index] = deflate_rows(&tile.spec, samples, size);
}

static bool write_tiles(TIFF *tiff, const Image *level, int tile_size, int threads)
{
    TileBatch batch = {level, tile_size, .columns = (level->spec.width + tile_size - 1) / tile_size};
    int total = batch.columns * ((level->spec.height + tile_size - 1) / tile_size);
    bool sound = true;
    for (; sound && batch.first < total; batch.first += BATCH_TILES) {
        int count = MIN(BATCH_TILES, total - batch.first);
        parallel_for(count, threads, pack_tile, &batch);
        for (int i = 0; i < count; i++) {
            g_autoptr(GBytes) packed = batch.packed[i];
            sound = sound && TIFFWriteRawTile(tiff, batch.first + i, (void *)g_bytes_get_data(packed, NULL),
                                              (tmsize_t)g_bytes_get_size(packed)) >= 0;
        }
    }
    return sound;
}

bool tiff_write_map(int fd, Image *const *levels, int level_count, int tile_size, int threads, GError **error)
{
    const ImageSpec *top = &levels[0]->spec;
    g_autoptr(TiffFile) file = tiff_file_new(fd, write_mode(image_row_size(top) * top->height / 3 * 4), error);
    if (!file)
        return false;
    for (int level = 0; level < level_count; level++) {
        ImageSpec spec = levels[level]->spec;
        spec.map = top->map;
        describe(file->tiff, &spec, COMPRESSION_ADOBE_DEFLATE);
        TIFFSetField(file->tiff, TIFFTAG_TILEWIDTH, tile_size);
        TIFFSetField(file->tiff, TIFFTAG_TILELENGTH, tile_size);
        if (!write_tiles(file->tiff, levels[level], tile_size, threads) || !TIFFWriteDirectory(file->tiff))
            return tiff_file_fail(file, error);
    }
    return true;
}
