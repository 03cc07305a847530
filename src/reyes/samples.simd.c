#include "reyes/samples.h"

#include <float.h>

enum { SHEETS_A_PAGE = 256 };

static int most_blocks(const View *view, int bucket_size)
{
    /* Rounding to whole blocks adds up to three strata at each end. */
    int width = bucket_size * view->samples[0] + 2 * view->filter_reach[0] + 6;
    int height = bucket_size * view->samples[1] + 2 * view->filter_reach[1] + 6;
    return width * height / LANES;
}

Samples *SIMD_NAME(samples_new)(const View *view, const Pattern *pattern, int bucket_size)
{
    Samples *samples = g_new0(Samples, 1);
    size_t values = sizeof(vfloat) * (size_t)view->value_count;
    samples->view = view;
    samples->pattern = pattern;
    samples->capacity = most_blocks(view, bucket_size);
    samples->block_size = sizeof(Block) + values;
    samples->sheet_size = sizeof(Sheet) + values;
    samples->blocks = g_aligned_alloc((size_t)samples->capacity, samples->block_size, VECTOR_ALIGNMENT);
    samples->layers = g_aligned_alloc0((size_t)samples->capacity, sizeof(Layers), VECTOR_ALIGNMENT);
    samples->sheet_pages = g_ptr_array_new_with_free_func(g_aligned_free);
    /* Depth, the values, opacity and the trim distance. */
    samples->terms = g_aligned_alloc((size_t)view->value_count + 5, sizeof(vfloat[4]), VECTOR_ALIGNMENT);
    return samples;
}

void SIMD_NAME(samples_free)(Samples *samples)
{
    for (int i = 0; i < samples->capacity; i++)
        g_free(samples->layers[i].sheets);
    g_aligned_free(samples->layers);
    g_ptr_array_unref(samples->sheet_pages);
    g_aligned_free(samples->blocks);
    g_aligned_free(samples->terms);
    g_free(samples);
}

static void clear_row(Samples *samples, int row)
{
    const View *view = samples->view;
    const Pattern *pattern = samples->pattern;
    int width = pattern->period * view->samples[0], height = pattern->period * view->samples[1];
    int x = samples->strata.min[0] % width, y = samples->strata.min[1] + row * BLOCK_ROWS;
    int tile_x = samples->strata.min[0] / width * pattern->period, tile_y = y / height * pattern->period;
    vfloat far = v_splat(float_min(view->camera->far, FLT_MAX));
    int value_count = view->value_count;
    size_t block_size = samples->block_size;
    char *at = (char *)block_at(samples, row * samples->columns);
    y %= height;
    for (int left = samples->columns; left > 0; left--, at += block_size) {
        Block *block = (Block *)at;
        block->x = v_load(pattern->x + strip_index(x, y, height)) + (float)tile_x;
        block->y = v_load(pattern->y + strip_index(x, y, height)) + (float)tile_y;
        block->z = far;
        block->rank = (vint){0};
        if (value_count == 3) /* or the compiler calls memset, which costs more than the rest */
            block->values[0] = block->values[1] = block->values[2] = v_splat(0);
        else
            for (int i = 0; i < value_count; i++)
                block->values[i] = v_splat(0);
        x += 4;
        if (x == width) {
            x = 0;
            tile_x += pattern->period;
        }
    }
}

void SIMD_NAME(samples_clear)(Samples *samples, const Bucket *bucket)
{
    for (int i = 0; samples->layered && i < samples->columns * samples->rows; i++)
        samples->layers[i] = (Layers){.sheets = samples->layers[i].sheets, .capacity = samples->layers[i].capacity};
    samples->layered = false;
    samples->sheets_used = 0;
    samples->hidden_from = INFINITY;

    samples->strata = bucket->strata;
    samples->columns = (bucket->strata.max[0] + 1 - bucket->strata.min[0]) / 4;
    samples->rows = (bucket->strata.max[1] + 1 - bucket->strata.min[1]) / BLOCK_ROWS;
    for (int row = 0; row < samples->rows; row++)
        clear_row(samples, row);
}

bool SIMD_NAME(samples_hide)(Samples *samples, const ScreenBound *bound)
{
    if (bound->z >= samples->hidden_from)
        return true;
    ScreenBound part = bound_intersection(*bound, samples->strata);
    int first = block_index(samples, part.min[0], part.min[1]), last = block_index(samples, part.min[0], part.max[1]);
    int width = (part.max[0] >> 2) - (part.min[0] >> 2) + 1;
    for (int row = first; row <= last; row += samples->columns) {
        vfloat farthest = block_at(samples, row)->z;
        for (int i = 1; i < width; i++)
            farthest = v_max(farthest, block_at(samples, row + i)->z);
        if (v_any(v_less_equal(v_splat(bound->z), farthest)))
            return false;
    }
    if (bound_contains(bound, &samples->strata))
        samples->hidden_from = bound->z;
    return true;
}

static Sheet *take_sheet(Samples *samples)
{
    unsigned page = (unsigned)samples->sheets_used / SHEETS_A_PAGE,
             slot = (unsigned)samples->sheets_used % SHEETS_A_PAGE;
    samples->sheets_used++;
    if (page == samples->sheet_pages->len)
        g_ptr_array_add(samples->sheet_pages, g_aligned_alloc0(SHEETS_A_PAGE, samples->sheet_size, VECTOR_ALIGNMENT));
    return (Sheet *)((char *)samples->sheet_pages->pdata[page] + slot * samples->sheet_size);
}

void SIMD_NAME(samples_add_sheet)(Samples *samples, Layers *layers)
{
    if (layers->count == layers->capacity) {
        layers->capacity = MAX(16, 2 * layers->capacity);
        layers->sheets = g_renew(Sheet *, layers->sheets, layers->capacity);
    }
    if (layers->count == layers->owned)
        layers->sheets[layers->owned++] = take_sheet(samples);
    layers->sheets[layers->count++]->z = v_splat(INFINITY);
    samples->layered = true;
}
