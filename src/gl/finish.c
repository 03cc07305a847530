/* From a tile's samples to delivered pixels. They come back in parts, and each is delivered while the next travels. */
#include "gl/drawing.h"
#include "reyes/imager.h"

enum { MOST_PARTS = 3 };

typedef struct Part {
    Drawing *drawing;
    int first_strip, strip_count;
    GLsync fence;
} Part;

static int strip_count(const Picture *picture)
{
    return 1 + (picture->pixels[1] - 1) / STRIP_ROWS;
}

static size_t strip_size(const Picture *picture)
{
    return sizeof(float) * (size_t)picture->plane_count * (size_t)picture->plane_size;
}

size_t pixels_size(const Picture *picture)
{
    return (size_t)strip_count(picture) * strip_size(picture);
}

/* A strip has colour and alpha, then the extra channels, then depth. */
static void deliver_strip(int index, int member, void *data)
{
    const Part *part = data;
    Drawing *drawing = part->drawing;
    int strip = part->first_strip + index;
    const Picture *picture = &drawing->picture;
    const Frame *frame = drawing->view.frame;
    size_t plane_size = (size_t)picture->plane_size;
    float *first =
        (float *)drawing->renderer->pixels.mapped + (size_t)strip * (size_t)picture->plane_count * plane_size;
    float *planes[CHANNEL_FIRST_EXTRA + picture->extra_count];
    for (int k = 0; k < CHANNEL_DEPTH; k++)
        planes[k] = frame->wants_color ? first + (size_t)k * plane_size : NULL;
    for (int k = 0; k < picture->extra_count; k++)
        planes[CHANNEL_FIRST_EXTRA + k] = first + (size_t)(CHANNEL_DEPTH + k) * plane_size;
    planes[CHANNEL_DEPTH] = frame->wants_depth ? first + (size_t)(picture->plane_count - 1) * plane_size : NULL;

    int left = picture->first_pixel[0], top = picture->first_pixel[1] + strip * STRIP_ROWS;
    PixelRect rect = {left, top, left + picture->pixels[0],
                      MIN(top + STRIP_ROWS, picture->first_pixel[1] + picture->pixels[1])};
    if (frame->imager && frame->wants_color)
        SIMD_PICK(run_imager)(&drawing->packers[member].worker, rect, planes, picture->row_stride, picture->plane_size);
    drawing->options->deliver(&(PixelTile){rect, (const float *const *)planes, picture->row_stride},
                              drawing->options->data);
}

static void filter_tile(Drawing *drawing)
{
    const Picture *picture = &drawing->picture;
    device_reserve(drawing->device, PIXELS, pixels_size(picture), 0);
    device_mark(drawing->device, STAGE_FILTER);
    if (drawing->rasterised)
        drawing->device->gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    if (drawing->fragments_asked)
        dispatch_over(drawing, PASS_RESOLVE, picture->first_stratum, picture->strata);
    dispatch_over(drawing, drawing->rasterised ? PASS_AVERAGE : PASS_FILTER, picture->first_pixel, picture->pixels);
}

bool finish_tile(Drawing *drawing, PixelRect *rest)
{
    Device *device = drawing->device;
    const Picture *picture = &drawing->picture;
    Buffer *pixels = &drawing->renderer->pixels, *feedback = &drawing->renderer->batches[0].feedback;
    if (!drawing_reserve_mapped(drawing, pixels, pixels_size(picture)) ||
        !drawing_reserve_mapped(drawing, feedback, sizeof(int) * FEEDBACK_CELLS))
        return false;
    filter_tile(drawing);
    device_mark(device, STAGE_OUTPUT);
    device_copy(device, feedback, &device->buffers[FEEDBACK], 0, sizeof(int) * FEEDBACK_CELLS);
    Part parts[MOST_PARTS];
    int strips = strip_count(picture), count = CLAMP(strips / drawing->threads, 1, MOST_PARTS);
    for (int k = 0; k < count; k++) {
        int first = strips * k / count, taken = strips * (k + 1) / count - first;
        device_copy(device, pixels, &device->buffers[PIXELS], (size_t)first * strip_size(picture),
                    (size_t)taken * strip_size(picture));
        parts[k] = (Part){drawing, first, taken, device_fence(device)};
    }
    device_mark(device, STAGE_COUNT);

    for (int k = 0; k < count; k++) {
        drawing_wait(drawing, parts[k].fence, feedback->mapped);
        if (drawing_should_stop(drawing))
            continue;
        team_for(drawing->renderer->team, parts[k].strip_count, drawing->threads, deliver_strip, &parts[k]);
        rest->y_min = MIN(rest->y_min + parts[k].strip_count * STRIP_ROWS, rest->y_end);
    }
    if (rest->y_min < rest->y_end)
        return false;
    catalogue_report_warnings(drawing->catalogue, (const int *)feedback->mapped + FEEDBACK_WARNINGS,
                              drawing->packers[0].worker.shading);
    return true;
}
