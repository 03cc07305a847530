#include "image/writer.h"

#include "base/error.h"
#include "base/parallel.h"
#include "image/formats.h"

#include <string.h>

struct ImageWriter {
    char *path;
    const Encoder *encoder;
    Encoding encoding;

    GMutex lock;
    GBytes **waiting; /* packed strips whose turn has not come, so that the bytes do not depend on timing */
    int next_strip;
    GError *failure; /* the first */
};

static bool blame(const char *path, GError **error)
{
    g_prefix_error(error, "cannot write \"%s\": ", path);
    return false;
}

ImageWriter *image_writer_new(const char *path, const ImageSpec *spec, const WriteOptions *options, GError **error)
{
    static const Encoder *const encoders[] = {[FORMAT_TIFF] = &tiff_encoder,
                                              [FORMAT_PNG] = &png_encoder,
                                              [FORMAT_JPEG] = &jpeg_encoder,
                                              [FORMAT_EXR] = &exr_encoder};
    PendingFile *file = image_spec_check(spec, error) ? pending_file_new(path, error) : NULL;
    if (!file) {
        blame(path, error);
        return NULL;
    }
    ImageWriter *writer = g_new(ImageWriter, 1);
    *writer = (ImageWriter){.path = g_strdup(path),
                            .encoder = encoders[options->format],
                            .encoding = {.spec = *spec, .file = file},
                            .waiting = g_new0(GBytes *, strip_count(spec) + 1)};
    g_mutex_init(&writer->lock);
    if (!writer->encoder->begin(&writer->encoding, options, error)) {
        blame(path, error);
        g_clear_pointer(&writer, image_writer_free);
    }
    return writer;
}

bool image_writer_put(ImageWriter *writer, int strip, const void *samples)
{
    g_autoptr(GError) error = NULL;
    GBytes *packed = writer->encoder->pack(&writer->encoding, strip, samples, &error);

    g_mutex_lock(&writer->lock);
    writer->waiting[strip] = packed;
    if (!writer->failure)
        writer->failure = g_steal_pointer(&error);
    for (; !writer->failure && writer->waiting[writer->next_strip]; writer->next_strip++) {
        g_autoptr(GBytes) next = g_steal_pointer(&writer->waiting[writer->next_strip]);
        writer->encoder->append(&writer->encoding, writer->next_strip, next, &writer->failure);
    }
    bool sound = !writer->failure;
    g_mutex_unlock(&writer->lock);
    return sound;
}

bool image_writer_check(const ImageWriter *writer, GError **error)
{
    if (!writer->failure)
        return true;
    g_propagate_error(error, g_error_copy(writer->failure));
    return blame(writer->path, error);
}

bool image_writer_finish(ImageWriter *writer, GError **error)
{
    if (!image_writer_check(writer, error))
        return false;
    bool whole = writer->next_strip == strip_count(&writer->encoding.spec) ||
                 fail_because(error, "part of the picture is missing");
    return (whole && writer->encoder->end(&writer->encoding, error)) || blame(writer->path, error);
}

bool image_writer_publish(ImageWriter *writer, const char *path, GError **error)
{
    g_clear_pointer(&writer->encoding.state, writer->encoder->free_state);
    return pending_file_publish(writer->encoding.file, path, error) || blame(path, error);
}

void image_writer_free(ImageWriter *writer)
{
    if (!writer)
        return;
    g_clear_pointer(&writer->encoding.state, writer->encoder->free_state);
    pending_file_free(writer->encoding.file);
    for (int strip = 0; strip < strip_count(&writer->encoding.spec); strip++)
        g_bytes_unref(writer->waiting[strip]);
    g_free((void *)writer->waiting);
    g_clear_error(&writer->failure);
    g_mutex_clear(&writer->lock);
    g_free(writer->path);
    g_free(writer);
}

typedef struct WholeImage {
    const Image *image;
    ImageWriter *writer;
} WholeImage;

static void put_strip(int strip, void *data)
{
    const WholeImage *whole = data;
    image_writer_put(whole->writer, strip, image_row(whole->image, strip * STRIP_ROWS));
}

bool image_write(const Image *image, const char *path, const WriteOptions *options, GError **error)
{
    g_autoptr(ImageWriter) writer = image_writer_new(path, &image->spec, options, error);
    if (!writer)
        return false;
    parallel_for(strip_count(&image->spec), 0, put_strip, &(WholeImage){image, writer});
    return image_writer_finish(writer, error) && image_writer_publish(writer, path, error);
}

/* The first name of each format is its usual extension. */
static const struct {
    const char *name;
    ImageFormat format;
} format_names[] = {{"tif", FORMAT_TIFF},  {"tiff", FORMAT_TIFF}, {"png", FORMAT_PNG},    {"jpg", FORMAT_JPEG},
                    {"jpeg", FORMAT_JPEG}, {"exr", FORMAT_EXR},   {"openexr", FORMAT_EXR}};

ImageFormat image_format_named(const char *name, ImageFormat otherwise)
{
    for (size_t i = 0; i < G_N_ELEMENTS(format_names); i++)
        if (g_ascii_strcasecmp(name, format_names[i].name) == 0)
            return format_names[i].format;
    return otherwise;
}

ImageFormat image_format_for_path(const char *path, ImageFormat otherwise)
{
    const char *dot = strrchr(path, '.');
    return dot ? image_format_named(dot + 1, otherwise) : otherwise;
}

const char *image_format_extension(ImageFormat format)
{
    size_t i = 0;
    while (format_names[i].format != format)
        i++;
    return format_names[i].name;
}
