/* OpenEXR, through its C core. Reading takes the first part's top level, as floats. */
#include "base/error.h"
#include "image/deflate.h"
#include "image/formats.h"

#include <errno.h>
#include <openexr.h>
#include <string.h>

typedef struct ExrFile {
    exr_context_t context;
    int fd;                        /* when writing */
    int write_errno;               /* of a write that failed */
    int slot[IMAGE_MOST_CHANNELS]; /* where each of the file's channels, sorted by name, lies in a pixel */
} ExrFile;

static void stay_silent(G_GNUC_UNUSED exr_const_context_t context, G_GNUC_UNUSED exr_result_t code,
                        G_GNUC_UNUSED const char *message)
{
}

static void exr_file_free(void *state)
{
    ExrFile *file = state;
    exr_finish(&file->context);
    g_free(file);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExrFile, exr_file_free)

static bool succeeded(const ExrFile *file, exr_result_t result, GError **error)
{
    if (file->write_errno)
        return fail_because(error, "%s", g_strerror(file->write_errno));
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return fail_because(error,
                            "deep OpenEXR files and its DWA and B44 compression are not supported; use ZIP or PIZ");
    return result == EXR_ERR_SUCCESS || fail_because(error, "OpenEXR: %s", exr_get_default_error_message(result));
}

static void aim_channel(exr_coding_channel_info_t *channel, const void *floats, size_t pixel_size, size_t row_size)
{
    channel->encode_from_ptr = floats;
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = sizeof(float);
    channel->user_pixel_stride = (int32_t)pixel_size;
    channel->user_line_stride = (int32_t)row_size;
}

/* Colours and coordinates come first, in their usual order, and layers such as "N.x" after the plain channels. */
static int channel_rank(const char *name)
{
    static const char usual[] = "RGBXYAZ";
    const char *found = strlen(name) == 1 ? strchr(usual, g_ascii_toupper(name[0])) : NULL;
    if (found)
        return (int)(found - usual);
    const char *dot = strrchr(name, '.');
    return (int)sizeof usual + (dot && dot[1] && !dot[2] && strchr("RGBA", dot[1]) ? channel_rank(dot + 1) : 0);
}

static bool order_channels(ExrFile *file, const exr_attr_chlist_t *list, ImageSpec *spec, GError **error)
{
    for (int c = 0; c < spec->channels; c++) {
        const exr_attr_chlist_entry_t *entry = &list->entries[c];
        if (entry->x_sampling != 1 || entry->y_sampling != 1)
            return fail_because(error, "its channel %s is subsampled, which is not supported", entry->name.str);
        for (int other = 0; other < spec->channels; other++) {
            int lead = channel_rank(entry->name.str) - channel_rank(list->entries[other].name.str);
            file->slot[c] += lead > 0 || (lead == 0 && other < c);
        }
        spec->has_alpha |= file->slot[c] == spec->channels - 1 && g_str_equal(entry->name.str, "A");
    }
    return true;
}

static int extent(int32_t min, int32_t max)
{
    return (int)MIN((int64_t)max - min + 1, INT_MAX);
}

static bool read_header(ExrFile *file, ImageSpec *spec, exr_attr_box2i_t *data, GError **error)
{
    const exr_attr_chlist_t *list = NULL;
    exr_attr_box2i_t whole;
    if (!succeeded(file, exr_get_data_window(file->context, 0, data), error) ||
        !succeeded(file, exr_get_display_window(file->context, 0, &whole), error) ||
        !succeeded(file, exr_get_channels(file->context, 0, &list), error))
        return false;
    *spec = (ImageSpec){.width = extent(data->min.x, data->max.x),
                        .height = extent(data->min.y, data->max.y),
                        .channels = list->num_channels,
                        .type = SAMPLE_FLOAT};
    if (memcmp(data, &whole, sizeof whole) != 0) {
        spec->x_origin = extent(whole.min.x, data->min.x) - 1;
        spec->y_origin = extent(whole.min.y, data->min.y) - 1;
        spec->whole_width = extent(whole.min.x, whole.max.x);
        spec->whole_height = extent(whole.min.y, whole.max.y);
    }
    exr_get_pixel_aspect_ratio(file->context, 0, &spec->pixel_aspect);
    return image_spec_check(spec, error) && order_channels(file, list, spec, error);
}

/* Into planes, since the library's 3.1 puts interleaved channels in the wrong order. */
static exr_result_t decode_planes(const ExrFile *file, const exr_chunk_info_t *chunk, float *planes)
{
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_decoding_initialize(file->context, 0, chunk, &pipeline);
    bool is_b44 = chunk->compression == EXR_COMPRESSION_B44 || chunk->compression == EXR_COMPRESSION_B44A;
    for (int c = 0; result == EXR_ERR_SUCCESS && c < pipeline.channel_count; c++) {
        aim_channel(&pipeline.channels[c], planes + (size_t)c * chunk->width * chunk->height, sizeof(float),
                    chunk->width * sizeof(float));
        if (is_b44 && pipeline.channels[c].data_type != EXR_PIXEL_HALF) /* which it garbles */
            result = EXR_ERR_FEATURE_NOT_IMPLEMENTED;
    }
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_choose_default_routines(file->context, 0, &pipeline);
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_run(file->context, 0, &pipeline);
    exr_decoding_destroy(file->context, &pipeline);
    return result;
}

static exr_result_t decode_chunk(const ExrFile *file, const exr_chunk_info_t *chunk, Image *image, int x, int y)
{
    const ImageSpec *spec = &image->spec;
    if (chunk->width > spec->width - x || chunk->height > spec->height - y)
        return EXR_ERR_CORRUPT_CHUNK;
    g_autofree float *planes = g_try_malloc0_n((size_t)chunk->width * chunk->height, image_pixel_size(spec));
    exr_result_t result = planes ? decode_planes(file, chunk, planes) : EXR_ERR_OUT_OF_MEMORY;
    const float *from = planes;
    for (int c = 0; result == EXR_ERR_SUCCESS && c < spec->channels; c++)
        for (int row = y; row < y + chunk->height; row++)
            for (int column = x; column < x + chunk->width; column++)
                ((float *)image_row(image, row))[column * spec->channels + file->slot[c]] = *from++;
    return result;
}

static exr_result_t decode_chunks(const ExrFile *file, int first_row, Image *image)
{
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_get_storage(file->context, 0, &storage);
    bool tiled = storage == EXR_STORAGE_TILED;
    if (!tiled && storage != EXR_STORAGE_SCANLINE)
        return EXR_ERR_FEATURE_NOT_IMPLEMENTED;
    int32_t width = image->spec.width, height = 0;
    exr_result_t result = tiled ? exr_get_tile_sizes(file->context, 0, 0, 0, &width, &height)
                                : exr_get_scanlines_per_chunk(file->context, 0, &height);
    for (int y = 0; result == EXR_ERR_SUCCESS && y < image->spec.height; y += height) {
        for (int x = 0; result == EXR_ERR_SUCCESS && x < image->spec.width; x += width) {
            exr_chunk_info_t chunk;
            result = tiled ? exr_read_tile_chunk_info(file->context, 0, x / width, y / height, 0, 0, &chunk)
                           : exr_read_scanline_chunk_info(file->context, 0, first_row + y, &chunk);
            if (result == EXR_ERR_SUCCESS)
                result = decode_chunk(file, &chunk, image, x, y);
        }
    }
    return result;
}

Image *exr_read(const char *path, GError **error)
{
    g_autoptr(ExrFile) file = g_new0(ExrFile, 1);
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = stay_silent;
    ImageSpec spec;
    exr_attr_box2i_t data;
    if (!succeeded(file, exr_start_read(&file->context, path, &settings), error) ||
        !read_header(file, &spec, &data, error))
        return NULL;
    g_autoptr(Image) image = image_new(&spec, error);
    return image && succeeded(file, decode_chunks(file, data.min.y, image), error) ? g_steal_pointer(&image) : NULL;
}

static int64_t write_bytes(G_GNUC_UNUSED exr_const_context_t context, void *data, const void *bytes, uint64_t size,
                           uint64_t offset, G_GNUC_UNUSED exr_stream_error_func_ptr_t report)
{
    ExrFile *file = data;
    if (write_all_at(file->fd, bytes, size, (off_t)offset))
        return (int64_t)size;
    file->write_errno = errno;
    return -1;
}

static bool add_channels(ExrFile *file, int count, const char *const *names, GError **error)
{
    static const char *const usual[] = {"R", "G", "B", "A"}, *const grey[] = {"Y", "A"};
    if (!names && count > (int)G_N_ELEMENTS(usual))
        return fail_because(error, "its channels have no names");
    if (!names)
        names = count < 3 ? grey : usual;
    for (int c = 0; c < count; c++) {
        if (exr_add_channel(file->context, 0, names[c], EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1))
            return fail_because(error, "OpenEXR needs a distinct name for each channel, and refuses \"%s\"", names[c]);
        int place = 0;
        for (int other = 0; other < count; other++)
            place += strcmp(names[other], names[c]) < 0;
        file->slot[place] = c;
    }
    return true;
}

static exr_result_t describe(exr_context_t context, const ImageSpec *spec)
{
    exr_attr_box2i_t data = {{.x = spec->x_origin, .y = spec->y_origin},
                             {.x = spec->x_origin + spec->width - 1, .y = spec->y_origin + spec->height - 1}};
    exr_attr_box2i_t whole = {.max = {.x = spec->whole_width - 1, .y = spec->whole_height - 1}};
    int part = 0;
    exr_set_longname_support(context, true);
    exr_result_t result = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (result != EXR_ERR_SUCCESS)
        return result;
    G_STATIC_ASSERT(STRIP_ROWS == 16); /* the height of a ZIP chunk */
    return exr_initialize_required_attr(context, part, spec->whole_width > 0 ? &whole : &data, &data,
                                        spec->pixel_aspect > 0 ? spec->pixel_aspect : 1, &(exr_attr_v2f_t){.x = 0}, 1,
                                        EXR_LINEORDER_INCREASING_Y, EXR_COMPRESSION_ZIP);
}

static bool exr_begin(Encoding *encoding, const WriteOptions *options, GError **error)
{
    if (encoding->spec.type != SAMPLE_FLOAT)
        return fail_because(error, "OpenEXR holds floats");
    ExrFile *file = encoding->state = g_new0(ExrFile, 1);
    file->fd = encoding->file->fd;
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = stay_silent;
    settings.write_fn = write_bytes;
    settings.user_data = file;
    return succeeded(file,
                     exr_start_write(&file->context, encoding->file->hidden_path, EXR_WRITE_FILE_DIRECTLY, &settings),
                     error) &&
           succeeded(file, describe(file->context, &encoding->spec), error) &&
           add_channels(file, encoding->spec.channels, options->channel_names, error) &&
           succeeded(file, exr_write_header(file->context), error);
}

/*
 * The library's ZIP compression, with a faster deflate: even bytes and then odd ones, each less the one before.
 * Readers take a chunk of full size to be uncompressed.
 */
static exr_result_t zip_chunk(exr_encode_pipeline_t *pipeline)
{
    const uint8_t *bytes = pipeline->packed_buffer;
    size_t size = pipeline->packed_bytes;
    g_autofree uint8_t *differences = g_malloc(size);
    uint8_t *to = differences, before = 128;
    for (size_t parity = 0; parity < 2; parity++)
        for (size_t i = parity; i < size; before = bytes[i], i += 2)
            *to++ = (uint8_t)(bytes[i] - before + 128);
    g_autoptr(GBytes) zipped = deflate_whole(differences, size);
    *(GBytes **)pipeline->encoding_user_data =
        g_bytes_get_size(zipped) < size ? g_steal_pointer(&zipped) : g_bytes_new(bytes, size);
    return EXR_ERR_SUCCESS;
}

static int first_row(const Encoding *encoding, int strip)
{
    return encoding->spec.y_origin + strip * STRIP_ROWS;
}

static GBytes *exr_pack(const Encoding *encoding, int strip, const uint8_t *samples, GError **error)
{
    const ExrFile *file = encoding->state;
    GBytes *packed = NULL;
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_write_scanline_chunk_info(file->context, 0, first_row(encoding, strip), &chunk);
    if (result == EXR_ERR_SUCCESS)
        result = exr_encoding_initialize(file->context, 0, &chunk, &pipeline);
    if (result == EXR_ERR_SUCCESS) {
        for (int c = 0; c < encoding->spec.channels; c++)
            aim_channel(&pipeline.channels[c], samples + file->slot[c] * sizeof(float),
                        image_pixel_size(&encoding->spec), image_row_size(&encoding->spec));
        result = exr_encoding_choose_default_routines(file->context, 0, &pipeline);
    }
    if (result == EXR_ERR_SUCCESS) {
        pipeline.yield_until_ready_fn = NULL;
        pipeline.compress_fn = NULL;
        pipeline.write_fn = zip_chunk;
        pipeline.encoding_user_data = (void *)&packed;
        result = exr_encoding_run(file->context, 0, &pipeline);
    }
    exr_encoding_destroy(file->context, &pipeline);
    if (!packed)
        fail_because(error, "OpenEXR: %s", exr_get_default_error_message(result));
    return packed;
}

static bool exr_append(Encoding *encoding, int strip, GBytes *packed, GError **error)
{
    ExrFile *file = encoding->state;
    return succeeded(file,
                     exr_write_scanline_chunk(file->context, 0, first_row(encoding, strip),
                                              g_bytes_get_data(packed, NULL), g_bytes_get_size(packed)),
                     error);
}

static bool exr_end(Encoding *encoding, GError **error)
{
    ExrFile *file = encoding->state;
    return succeeded(file, exr_finish(&file->context), error);
}

const Encoder exr_encoder = {exr_begin, exr_pack, exr_append, exr_end, exr_file_free};
