/* Tiles are developed into strips. The thread that completes a strip compresses it, and then it is forgotten. */
#include "output/output.h"

#include "base/path.h"
#include "image/writer.h"
#include "output/develop.h"

#include <string.h>

typedef struct Strip {
    uint8_t *_Atomic samples; /* from its first tile to its last */
    atomic_int pixels_done;
} Strip;

/* One display's file. */
typedef struct DisplayTarget {
    Development development;
    ImageSpec spec;
    ImageWriter *writer;
    Strip *strips;
} DisplayTarget;

struct Output {
    Diagnostics *diagnostics;
    DevelopRow *develop_row;
    atomic_bool failed;
    int target_count;
    DisplayTarget targets[];
};

static SampleType smallest_type(const Quantization *rule)
{
    if (rule->one == 0 || rule->min < 0 || rule->max > UINT16_MAX)
        return SAMPLE_FLOAT;
    return rule->max > UINT8_MAX ? SAMPLE_UINT16 : SAMPLE_UINT8;
}

/* The scene's Quantize stands wherever the format can hold it. */
static Quantization fitting_quantization(const Display *display)
{
    SampleType type = smallest_type(&display->quantization);
    if (display->format == DISPLAY_EXR || display_is_depth_file(display))
        return (Quantization){0};
    if (display->format == DISPLAY_JPEG && type != SAMPLE_UINT8)
        return (Quantization){.one = UINT8_MAX, .max = UINT8_MAX, .dither = 0.5f};
    if (display->format == DISPLAY_PNG && type == SAMPLE_FLOAT)
        return (Quantization){.one = UINT16_MAX, .max = UINT16_MAX};
    return display->quantization;
}

static ImageSpec file_spec(const Frame *frame, const Display *display, SampleType type)
{
    const Camera *camera = &frame->camera;
    int channels = display->channel_count;
    ImageSpec spec = {.width = frame->crop.x_end - frame->crop.x_min,
                      .height = frame->crop.y_end - frame->crop.y_min,
                      .channels = channels,
                      .type = type,
                      .has_alpha = channels > 1 && display->channels[channels - 1].source == CHANNEL_ALPHA,
                      .has_inner_alpha = channels > 4 && display->channels[3].source == CHANNEL_ALPHA,
                      .x_origin = frame->crop.x_min,
                      .y_origin = frame->crop.y_min,
                      .pixel_aspect = fabsf(camera->pixel_aspect)};
    if (spec.width != camera->width || spec.height != camera->height) {
        spec.whole_width = camera->width;
        spec.whole_height = camera->height;
    }
    if (channels == 1 && type == SAMPLE_FLOAT && display->channels[0].source == CHANNEL_DEPTH)
        spec.map = (MapTags){.kind = display->format == DISPLAY_SHADOW ? MAP_SHADOW : MAP_PLAIN,
                             .has_camera = true,
                             .world_to_camera = camera->world_to_camera,
                             .world_to_screen = matrix_multiply(&camera->world_to_camera, &camera->camera_to_screen)};
    return spec;
}

static bool target_open(DisplayTarget *target, const Frame *frame, const Display *display, GError **error)
{
    Quantization quantization = fitting_quantization(display);
    target->spec = file_spec(frame, display, smallest_type(&quantization));
    target->development = (Development){.display = display,
                                        .type = target->spec.type,
                                        .quantization = quantization,
                                        .divides_by_alpha = display->format == DISPLAY_PNG && target->spec.has_alpha};

    g_autofree const char **names = g_new(const char *, display->channel_count);
    for (int c = 0; c < display->channel_count; c++)
        names[c] = display->channels[c].name;
    ImageFormat format = display_is_depth_file(display) ? FORMAT_TIFF : (ImageFormat)display->format;
    WriteOptions options = {format, display->compression, names};
    target->writer = image_writer_new(display->path, &target->spec, &options, error);
    if (target->writer)
        target->strips = g_new0(Strip, strip_count(&target->spec));
    return target->writer != NULL;
}

Output *output_open(const Frame *frame, Diagnostics *diagnostics)
{
    Output *output = g_malloc0(sizeof *output + frame->display_count * sizeof(DisplayTarget));
    output->diagnostics = diagnostics;
    output->develop_row = SIMD_PICK(develop_row);
    for (int i = 0; i < frame->display_count; i++, output->target_count++) {
        g_autoptr(GError) error = NULL;
        if (!target_open(&output->targets[i], frame, &frame->displays[i], &error)) {
            report_error(diagnostics, frame->displays[i].where, "%s", error->message);
            output_abandon(output);
            return NULL;
        }
    }
    return output;
}

static uint8_t *strip_samples(Strip *strip, size_t size)
{
    uint8_t *samples = strip->samples;
    if (samples)
        return samples;
    uint8_t *fresh = g_malloc(size);
    if (atomic_compare_exchange_strong(&strip->samples, &samples, fresh))
        return fresh;
    g_free(fresh);
    return samples;
}

/* Takes the rows of the tile that lie in one strip. */
static void deliver_to_strip(Output *output, DisplayTarget *target, int index, const PixelTile *tile)
{
    const ImageSpec *spec = &target->spec;
    Strip *strip = &target->strips[index];
    int top = spec->y_origin + index * STRIP_ROWS, rows = strip_rows(spec, index);
    int y_min = MAX(tile->rect.y_min, top), y_end = MIN(tile->rect.y_end, top + rows);

    Image image = {*spec, strip_samples(strip, image_row_size(spec) * rows)};
    size_t indent = (tile->rect.x_min - spec->x_origin) * image_pixel_size(spec);
    for (int y = y_min; y < y_end; y++)
        output->develop_row(&target->development, tile, y, image_row(&image, y - top) + indent);

    int pixels = (y_end - y_min) * (tile->rect.x_end - tile->rect.x_min);
    if (atomic_fetch_add(&strip->pixels_done, pixels) + pixels < spec->width * rows)
        return;
    if (!image_writer_put(target->writer, index, image.samples))
        output->failed = true;
    g_free(atomic_exchange(&strip->samples, NULL));
}

void output_deliver(const PixelTile *tile, void *data)
{
    Output *output = data;
    for (DisplayTarget *target = output->targets; target < output->targets + output->target_count; target++) {
        int y_min = tile->rect.y_min - target->spec.y_origin, y_end = tile->rect.y_end - target->spec.y_origin;
        for (int index = y_min / STRIP_ROWS; index * STRIP_ROWS < y_end; index++)
            deliver_to_strip(output, target, index, tile);
    }
}

bool output_has_failed(const Output *output)
{
    return output->failed;
}

static bool commit_targets(Output *output, OutputName name, Location *where, GError **error)
{
    for (int i = 0; i < output->target_count; i++) {
        *where = output->targets[i].development.display->where;
        if (!image_writer_finish(output->targets[i].writer, error))
            return false;
    }
    /* The first display appears last, so that its file vouches for the others. */
    for (int i = output->target_count - 1; i >= 0; i--) {
        const Display *display = output->targets[i].development.display;
        g_autofree char *path =
            name == OUTPUT_FAILED ? path_with_infix(display->path, "failed") : g_strdup(display->path);
        *where = display->where;
        if (!image_writer_publish(output->targets[i].writer, path, error))
            return false;
    }
    return true;
}

static void output_free(Output *output)
{
    for (DisplayTarget *target = output->targets; target < output->targets + output->target_count; target++) {
        for (int index = 0; index < strip_count(&target->spec); index++)
            g_free(target->strips[index].samples);
        g_free(target->strips);
        image_writer_free(target->writer);
    }
    g_free(output);
}

bool output_commit(Output *output, OutputName name)
{
    g_autoptr(GError) error = NULL;
    Location where = NOWHERE;
    if (!commit_targets(output, name, &where, &error))
        report_error(output->diagnostics, where, "%s", error->message);
    output_free(output);
    return !error;
}

void output_abandon(Output *output)
{
    for (int i = 0; i < output->target_count; i++) {
        g_autoptr(GError) error = NULL;
        if (!image_writer_check(output->targets[i].writer, &error))
            report_error(output->diagnostics, output->targets[i].development.display->where, "%s", error->message);
    }
    output_free(output);
}
