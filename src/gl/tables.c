/*
 * The CPU's sample pattern and filter, as vectors in TABLES:
 *
 *     for each stratum of the pattern, row by row    x, y and time
 *     from `lenses`, likewise                        x and y on the lens
 *     from `slices`, two for each slice              its least and most time; its box on the lens
 *     from `slice_strata`, by slice and then pixel   the column and row of its stratum within the pixel
 *     from `weights`, for each stratum of a filter   its weight
 */
#include "gl/drawing.h"
#include "reyes/pattern.h"

#include <float.h>

typedef struct Vector {
    float x, y, z, w;
} Vector;

static void fill_slice(const Picture *picture, const Slice *slice, int number, Vector *tables)
{
    int period = picture->tables.period, width = period * picture->samples[0], height = period * picture->samples[1];
    tables[picture->tables.slices + 2 * number] = (Vector){slice->time[0], slice->time[1], 0, 0};
    tables[picture->tables.slices + 2 * number + 1] =
        (Vector){slice->lens_x[0], slice->lens_y[0], slice->lens_x[1], slice->lens_y[1]};
    for (int y = 0; y < period; y++)
        for (int x = 0; x < period; x++) {
            int index = strip_index(x, y, period);
            const uint8_t *within = slice->strata[index];
            tables[picture->tables.slice_strata + (number * period + y) * period + x] =
                (Vector){within[0], within[1], 0, 0};
            int column = (x * picture->samples[0] + within[0] + picture->filter_reach[0]) % width;
            int row = (y * picture->samples[1] + within[1] + picture->filter_reach[1]) % height;
            tables[row * width + column].z = slice->times[index];
            tables[picture->tables.lenses + row * width + column] =
                (Vector){slice->lens_xs[index], slice->lens_ys[index], 0, 0};
        }
}

static void send_tables(Drawing *drawing)
{
    g_autoptr(Arena) arena = arena_new();
    Picture *picture = &drawing->picture;
    Pattern pattern = pattern_make(arena, &drawing->view, drawing->blurred);
    int width = pattern.period * picture->samples[0], height = pattern.period * picture->samples[1];
    const int filter[2] = {picture->samples[0] + 2 * picture->filter_reach[0],
                           picture->samples[1] + 2 * picture->filter_reach[1]};
    int blurred_strata = drawing->blurred ? width * height : 0;
    picture->tables.period = pattern.period;
    picture->tables.slice_count = pattern.slice_count;
    picture->tables.lenses = width * height;
    picture->tables.slices = picture->tables.lenses + blurred_strata;
    picture->tables.slice_strata = picture->tables.slices + 2 * pattern.slice_count;
    picture->tables.weights = picture->tables.slice_strata + blurred_strata;

    int count = picture->tables.weights + filter[0] * filter[1];
    Vector *tables = ARENA_NEW(arena, Vector, count);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            int index = strip_index(column, row, height);
            tables[row * width + column] = (Vector){pattern.x[index], pattern.y[index], 0, 0};
        }
    for (int k = 0; k < pattern.slice_count; k++)
        fill_slice(picture, &pattern.slices[k], k, tables);
    const float *weights = pattern_weights(arena, &drawing->view, filter);
    for (int k = 0; k < filter[0] * filter[1]; k++)
        tables[picture->tables.weights + k].x = weights[k];
    device_replace(drawing->device, TABLES, sizeof(Vector) * (size_t)count, tables);
}

static bool keys_agree(const TableKey *a, const TableKey *b)
{
    const Sampling *p = &a->sampling, *q = &b->sampling;
    return p->x_samples == q->x_samples && p->y_samples == q->y_samples && p->jitter == q->jitter &&
           p->filter == q->filter && p->filter_width[0] == q->filter_width[0] &&
           p->filter_width[1] == q->filter_width[1] && a->blurred == b->blurred && a->has_lens == b->has_lens;
}

void drawing_describe(Drawing *drawing)
{
    const View *view = &drawing->view;
    const Frame *frame = view->frame;
    const Camera *camera = view->camera;
    drawing->picture = (Picture){
        .size = {camera->width, camera->height},
        .samples = {view->samples[0], view->samples[1]},
        .filter_reach = {view->filter_reach[0], view->filter_reach[1]},
        .raster_scale = {camera->raster_scale[0], camera->raster_scale[1]},
        .raster_offset = {camera->raster_offset[0], camera->raster_offset[1]},
        .lens = {view->lens_radius * camera->raster_scale[0], view->lens_radius * camera->raster_scale[1]},
        .near = float_max(camera->near, FLT_MIN),
        .far = float_min(camera->far, FLT_MAX),
        .per_focal_distance = view->lens_radius > 0 ? 1 / camera->focal_distance : 0,
        .perspective = camera->perspective,
        .wireframe = drawing->quality.wireframe,
        .wants_depth = frame->wants_depth,
        .takes_midpoint = frame->sampling.depth_filter == DEPTH_MIDPOINT,
        .takes_farthest = frame->sampling.depth_filter == DEPTH_MAX,
        .takes_average = frame->sampling.depth_filter == DEPTH_AVERAGE,
        .extra_count = view->value_count - (frame->wants_color ? 3 : 0),
        .two = 2,
    };
    drawing->picture.plane_count = CHANNEL_DEPTH + drawing->picture.extra_count + frame->wants_depth;
    GlRenderer *renderer = drawing->renderer;
    TableKey key = {frame->sampling, drawing->blurred, view->lens_radius > 0};
    if (keys_agree(&key, &renderer->table_key))
        drawing->picture.tables = renderer->table_places;
    else
        send_tables(drawing);
    renderer->table_key = key;
    renderer->table_places = drawing->picture.tables;
}
