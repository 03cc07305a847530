/* A file is a run of tiles. Each is its PixelRect and then, for each channel, a flag and perhaps a plane of floats. */
#include "batch/bands.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/pending_file.h"
#include "scene/display.h"

#include <stdio.h>

enum { VECTOR_SLACK = 64 }; /* floats that a reader may touch past the end of a plane */

struct BandWriter {
    char *path;
    PendingFile *file;
    int channel_count;
    GMutex lock;
    GError *failure;
};

char *band_path(const char *folder, const char *picture, int band)
{
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, path_absolute(picture), -1);
    return g_strdup_printf("%s/%.16s.%d.band", folder, sum, band);
}

static PixelRect band_rect(PixelRect whole, int count, int band)
{
    int64_t height = whole.y_end - whole.y_min;
    return (PixelRect){whole.x_min, whole.y_min + (int)(height * (band - 1) / count), whole.x_end,
                       whole.y_min + (int)(height * band / count)};
}

static int count_channels(const Frame *frame)
{
    int count = CHANNEL_FIRST_EXTRA;
    for (int i = 0; i < frame->extra_channel_count; i++)
        count += frame->extra_channels[i].width;
    return count;
}

BandWriter *band_writer_new(const Bands *bands, Frame *frame, GError **error)
{
    g_autofree char *path = band_path(bands->folder, frame->displays[0].path, bands->only);
    PendingFile *file = pending_file_new(path, error);
    if (!file) {
        g_prefix_error(error, "cannot write \"%s\": ", path);
        return NULL;
    }
    frame->crop = band_rect(frame->crop, bands->count, bands->only);
    BandWriter *writer = g_new(BandWriter, 1);
    *writer = (BandWriter){.path = g_steal_pointer(&path), .file = file, .channel_count = count_channels(frame)};
    g_mutex_init(&writer->lock);
    return writer;
}

bool band_writer_put(BandWriter *writer, const PixelTile *tile)
{
    const PixelRect *rect = &tile->rect;
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)rect, sizeof *rect);
    for (int channel = 0; channel < writer->channel_count; channel++) {
        const float *row = tile->planes[channel];
        g_byte_array_append(bytes, &(guint8){row != NULL}, 1);
        for (int y = rect->y_min; row && y < rect->y_end; y++, row += tile->row_stride)
            g_byte_array_append(bytes, (const guint8 *)row, (rect->x_end - rect->x_min) * sizeof *row);
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&writer->lock);
    return !writer->failure && pending_file_append(writer->file, bytes->data, bytes->len, &writer->failure);
}

bool band_writer_close(BandWriter *writer, bool whole, GError **error)
{
    bool sound = !writer->failure && (!whole || pending_file_publish(writer->file, writer->path, &writer->failure));
    if (!sound)
        g_propagate_prefixed_error(error, writer->failure, "cannot write \"%s\": ", writer->path);
    pending_file_free(writer->file);
    g_mutex_clear(&writer->lock);
    g_free(writer->path);
    g_free(writer);
    return sound;
}

typedef struct Join {
    const Bands *bands;
    const Frame *frame;
    const ReyesOptions *options;
    Diagnostics *diagnostics;
    atomic_int whole_bands;
} Join;

static bool lies_within(PixelRect rect, PixelRect band)
{
    return band.x_min <= rect.x_min && rect.x_min < rect.x_end && rect.x_end <= band.x_end &&
           band.y_min <= rect.y_min && rect.y_min < rect.y_end && rect.y_end <= band.y_end;
}

/* Returns how many pixels it delivered. */
static size_t deliver_tile(const Join *join, FILE *file, PixelRect band)
{
    PixelRect rect;
    if (fread(&rect, sizeof rect, 1, file) != 1 || !lies_within(rect, band))
        return 0;
    int channel_count = count_channels(join->frame), width = rect.x_end - rect.x_min;
    size_t area = (size_t)width * (rect.y_end - rect.y_min);
    g_autofree float *values = g_new0(float, channel_count *area + VECTOR_SLACK);
    g_autofree const float **planes = g_new0(const float *, channel_count);
    for (int channel = 0; channel < channel_count; channel++) {
        if (fgetc(file) == 0)
            continue;
        planes[channel] = values + channel * area;
        if (fread(values + channel * area, sizeof *values, area, file) != area)
            return 0;
    }
    join->options->deliver(&(PixelTile){.rect = rect, .planes = planes, .row_stride = width}, join->options->data);
    return area;
}

static void join_band(int index, void *data)
{
    Join *join = data;
    const atomic_bool *cancel = join->options->cancel;
    g_autofree char *path = band_path(join->bands->folder, join->frame->displays[0].path, index + 1);
    PixelRect band = band_rect(join->frame->crop, join->bands->count, index + 1);
    size_t left = (size_t)(band.x_end - band.x_min) * (band.y_end - band.y_min);
    FILE *file = fopen(path, "rbe");
    for (size_t pixels = 0; file && left && !(cancel && *cancel) && (pixels = deliver_tile(join, file, band));)
        left -= pixels;
    if (file)
        fclose(file);
    if (left && !(cancel && *cancel))
        report_error(join->diagnostics, join->frame->where, "the crop \"%s\" is missing or damaged", path);
    join->whole_bands += !left;
}

bool bands_join(const Bands *bands, const Frame *frame, const ReyesOptions *options, Diagnostics *diagnostics)
{
    Join join = {.bands = bands, .frame = frame, .options = options, .diagnostics = diagnostics};
    parallel_for(bands->count, options->threads, join_band, &join);
    return join.whole_bands == bands->count;
}
