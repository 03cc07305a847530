/* One tile, from empty samples to all its grids sampled. A tile that needs too much memory is cut up. */
#include "gl/drawing.h"
#include "reyes/branch.h"

enum { MOST_STRATA = 65535 }; /* each way: a row of them is a row of work groups */

/* Beside its values: a key, a depth and rank, a tie and a link. */
#define SAMPLE_BYTES 24.0

/* More than a tile is thought to need, so that few tiles overflow. */
#define FRAGMENT_MARGIN 1.3

static int rect_size(PixelRect rect, int axis)
{
    return axis ? rect.y_end - rect.y_min : rect.x_end - rect.x_min;
}

static size_t value_size(const Drawing *drawing)
{
    return sizeof(float[4]) * (size_t)(1 + extra_vectors(&drawing->view));
}

static size_t fragment_size(const Drawing *drawing)
{
    return value_size(drawing) + sizeof(float[4]);
}

static size_t most_fragments(const Drawing *drawing)
{
    return drawing->device->budget.fragments / (fragment_size(drawing) + sizeof(int));
}

static size_t sample_count(const Picture *picture)
{
    return (size_t)picture->strata[0] * (size_t)picture->strata[1];
}

static void aim_at(Drawing *drawing, PixelRect rect)
{
    Picture *picture = &drawing->picture;
    for (int axis = 0; axis < 2; axis++) {
        picture->first_pixel[axis] = axis ? rect.y_min : rect.x_min;
        picture->pixels[axis] = rect_size(rect, axis);
        picture->first_stratum[axis] = picture->first_pixel[axis] * picture->samples[axis];
        picture->strata[axis] = picture->pixels[axis] * picture->samples[axis] + 2 * picture->filter_reach[axis];
        picture->cells[axis] = 1 + (picture->strata[axis] - 1) / CELL_STRATA;
        drawing->strata.min[axis] = picture->first_stratum[axis];
        drawing->strata.max[axis] = picture->first_stratum[axis] + picture->strata[axis] - 1;
    }
    picture->shapes = FEEDBACK_CELLS + picture->cells[0] * picture->cells[1];
    picture->row_stride = padded_count(picture->pixels[0]);
    picture->plane_size = plane_stride(STRIP_ROWS * picture->row_stride);
}

/* Above 1 if the tile is too large. */
static double share_of_memory(const Drawing *drawing)
{
    const Picture *picture = &drawing->picture;
    const Budget *budget = &drawing->device->budget;
    double samples = (double)sample_count(picture), pixels = (double)pixels_size(picture);
    double values = samples * (double)value_size(drawing), others = samples * SAMPLE_BYTES;
    double share = fmax((values + others + pixels) / (double)budget->samples,
                        fmax(values, pixels) / (double)budget->largest_buffer);
    return fmax(share, (double)MAX(picture->strata[0], picture->strata[1]) / MOST_STRATA);
}

static double share_of_fragments(const Drawing *drawing)
{
    double wanted = drawing->renderer->fragment_rate * FRAGMENT_MARGIN * (double)sample_count(&drawing->picture);
    return wanted / (double)most_fragments(drawing);
}

/* Into rows if the parts stay wide enough, since files are written from the top down. False if it is one pixel. */
static bool cut_up(PixelRect rect, double share, GArray *rects)
{
    int axis = rect_size(rect, 0) <= 4 * rect_size(rect, 1) && rect_size(rect, 1) > 1, size = rect_size(rect, axis);
    int parts = MIN((int)fmin(ceil(share), 4), size);
    for (int k = parts - 1; k >= 0 && parts > 1; k--) {
        PixelRect part = rect;
        int first = axis ? rect.y_min : rect.x_min;
        *(axis ? &part.y_min : &part.x_min) = first + size * k / parts;
        *(axis ? &part.y_end : &part.x_end) = first + size * (k + 1) / parts;
        g_array_append_val(rects, part);
    }
    return parts > 1;
}

static bool may_have_fragments(const Drawing *drawing)
{
    for (int k = 0; k < drawing->view.frame->primitive_count; k++) {
        const Surface *surface = &drawing->tree->surfaces[k];
        if (!surface->opaque || needs_all_hits(&drawing->view, surface))
            return true;
    }
    return false;
}

static void clear_samples(Drawing *drawing, bool has_fragments)
{
    Device *device = drawing->device;
    Picture *picture = &drawing->picture;
    size_t samples = sample_count(picture);
    device_reserve(device, KEYS, sizeof(int[2]) * samples, 0);
    device_reserve(device, DEPTHS, sizeof(int[2]) * samples, 0);
    device_reserve(device, TIES, sizeof(int) * samples, 0);
    device_reserve(device, VALUES, value_size(drawing) * samples, 0);
    picture->fragment_capacity = 0;
    if (has_fragments) {
        double share = fmax(share_of_fragments(drawing), (double)samples / (double)most_fragments(drawing));
        size_t capacity = (size_t)(fmin(device->is_software ? 2 * share : 1, 1) * (double)most_fragments(drawing));
        picture->fragment_capacity = (int)capacity;
        device_reserve(device, FRAGMENTS, fragment_size(drawing) * capacity, 0);
        device_reserve(device, LINKS, sizeof(int) * (samples + capacity), 0);
    }
    static const int no_feedback[FEEDBACK_CELLS];
    device_replace(device, FEEDBACK, sizeof no_feedback, no_feedback);
    device_set_picture(device, picture);
    device_mark(device, STAGE_SAMPLE);
    if (drawing->rasterised)
        raster_clear(drawing);
    else
        dispatch_over(drawing, PASS_CLEAR, picture->first_stratum, picture->strata);
    device_mark(device, STAGE_COUNT);
    g_array_set_size(drawing->cover, 0);
    drawing->fragments_asked = 0;
}

static void refine_held(int index, int member, void *data)
{
    Drawing *drawing = data;
    const Held *held = &g_array_index(drawing->held, Held, index);
    node_refine(drawing->tree, &drawing->packers[member].worker, held->node, held->shape);
}

static void sample_tile(Drawing *drawing)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    g_ptr_array_add(roots, &drawing->tree->root);
    while (roots->len && !drawing_should_stop(drawing) && !tile_has_overflowed(drawing)) {
        g_autoptr(GArray) grids = find_grids(drawing, roots);
        draw_grids(drawing, grids);
        team_for(drawing->renderer->team, (int)drawing->held->len, drawing->threads, refine_held, drawing);
        for (guint k = 0; k < drawing->held->len; k++)
            g_ptr_array_add(roots, g_array_index(drawing->held, Held, k).node);
        g_array_set_size(drawing->held, 0);
    }
}

/* False if `rest` has yet to be drawn. */
static bool draw_tile(Drawing *drawing, PixelRect *rest, bool has_fragments)
{
    clear_samples(drawing, has_fragments);
    sample_tile(drawing);
    if (drawing_should_stop(drawing))
        return false;
    double rate = (double)drawing->fragments_asked / (double)sample_count(&drawing->picture);
    if (tile_has_overflowed(drawing)) {
        drawing->renderer->fragment_rate = fmax(rate, drawing->renderer->fragment_rate) * FRAGMENT_MARGIN;
        return false;
    }
    drawing->renderer->fragment_rate = rate;
    return finish_tile(drawing, rest);
}

void draw_tiles(Drawing *drawing, GArray *rects)
{
    bool has_fragments = may_have_fragments(drawing), has_overflowed = false;
    while (rects->len && !drawing_should_stop(drawing)) {
        PixelRect rect = g_array_index(rects, PixelRect, rects->len - 1);
        g_array_set_size(rects, rects->len - 1);
        aim_at(drawing, rect);
        double share = fmax(share_of_memory(drawing), has_fragments ? share_of_fragments(drawing) : 0);
        if (share > 1 && cut_up(rect, share, rects))
            continue;
        if (share_of_memory(drawing) > 1 || (share > 1 && has_overflowed))
            drawing->refusal = "one of its pixels does not fit in the GPU's share of memory";
        has_overflowed = drawing->refusal || !draw_tile(drawing, &rect, has_fragments);
        if (has_overflowed)
            g_array_append_val(rects, rect);
    }
}
