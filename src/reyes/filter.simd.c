#include "reyes/filter.h"

#include <float.h>

Filter SIMD_NAME(filter_make)(Arena *arena, const View *view)
{
    const int size[2] = {view->samples[0] + 2 * view->filter_reach[0], view->samples[1] + 2 * view->filter_reach[1]};
    const float *weights = pattern_weights(arena, view, size);
    Filter filter;
    for (int y = 0; y < BLOCK_ROWS; y++)
        for (int x = 0; x < 4; x++) {
            int columns = filter.columns[x] = (x + size[0] + 3) / 4;
            int rows = filter.rows[y] = (y + size[1] + BLOCK_ROWS - 1) / BLOCK_ROWS;
            vfloat *blocks = arena_alloc_vectors(arena, sizeof(vfloat) * (size_t)(columns * rows));
            for (int i = 0; i < columns * rows; i++)
                blocks[i] = v_splat(0);
            for (int j = 0; j < size[1]; j++)
                for (int i = 0; i < size[0]; i++)
                    blocks[(y + j) / BLOCK_ROWS * columns + (x + i) / 4][lane_of(x + i, y + j)] =
                        weights[j * size[0] + i];
            filter.weights[y][x] = blocks;
        }
    return filter;
}

/* The sums of four vectors, in the first four lanes. */
SIMD_INLINE vfloat sum_four(const vfloat sums[4])
{
    vmask odd = v_equal_int(v_lane_index() & 1, v_splat_int(1)),
          upper = v_equal_int(v_lane_index() & 2, v_splat_int(2));
    vfloat pairs[2];
    for (long i = 0; i < 2; i++) {
        vfloat crossing = v_select(odd, sums[2 * i], sums[2 * i + 1]);
        pairs[i] = v_select(odd, sums[2 * i + 1], sums[2 * i]) + v_swap(crossing, 1);
    }
    vfloat crossing = v_select(upper, pairs[0], pairs[1]);
    vfloat all = v_select(upper, pairs[1], pairs[0]) + v_swap(crossing, 2);
    if (LANES > 4)
        all += v_swap(all, 4 % LANES);
    if (LANES > 8)
        all += v_swap(all, 8 % LANES);
    return all;
}

/* Filters `count` neighbouring vectors of each block, from vector `first` on, into as many planes. */
SIMD_INLINE void filter_vectors(const Filter *filter, const Samples *samples, PixelRect pixels, size_t first, int count,
                                float *const *planes, int row_stride)
{
    const int x_samples = samples->view->samples[0], y_samples = samples->view->samples[1];
    const size_t block_step = samples->block_size / sizeof(vfloat), row_step = block_step * (size_t)samples->columns;
    for (int y = pixels.y_min; y < pixels.y_end; y++) {
        int top = y * y_samples, rows = filter->rows[top % BLOCK_ROWS], at = (y - pixels.y_min) * row_stride;
        for (int x = pixels.x_min; x < pixels.x_end; x++, at++) {
            int left = x * x_samples, columns = filter->columns[left & 3];
            const vfloat *weight = filter->weights[top % BLOCK_ROWS][left & 3];
            const vfloat *row = (const vfloat *)block_at(samples, block_index(samples, left, top)) + first;
            vfloat sums[4] = {{0}};
            for (int j = 0; j < rows; j++, row += row_step) {
                const vfloat *block = row;
                for (int i = 0; i < columns; i++, weight++, block += block_step)
#pragma GCC unroll 4
                    for (int c = 0; c < count; c++)
                        sums[c] += *weight * block[c];
            }
            vfloat total = sum_four(sums);
#pragma GCC unroll 4
            for (int c = 0; c < count; c++)
                planes[c][at] = total[c];
        }
    }
}

/* Depths cannot be mixed with a neighbour's, so a pixel's comes from its own samples. */
static float pixel_depth(const Samples *samples, int x, int y)
{
    const View *view = samples->view;
    float far = float_min(view->camera->far, FLT_MAX), least = INFINITY, most = -INFINITY, sum = 0;
    int hits = 0;
    for (int j = 0; j < view->samples[1]; j++)
        for (int i = 0; i < view->samples[0]; i++) {
            int column = x * view->samples[0] + view->filter_reach[0] + i;
            int row = y * view->samples[1] + view->filter_reach[1] + j;
            float z = block_at(samples, block_index(samples, column, row))->z[lane_of(column, row)];
            if (z < far) {
                least = float_min(least, z);
                most = float_max(most, z);
                sum += z;
                hits++;
            }
        }
    DepthFilter kind = view->frame->sampling.depth_filter;
    return !hits ? INFINITY : kind == DEPTH_MAX ? most : kind == DEPTH_AVERAGE ? sum / (float)hits : least;
}

void SIMD_NAME(filter_bucket)(const Filter *filter, const Samples *samples, PixelRect pixels, float *const *planes,
                              int row_stride)
{
    const Frame *frame = samples->view->frame;
    size_t first = offsetof(Block, values) / sizeof(vfloat), end = first + (size_t)samples->view->value_count;
    if (frame->wants_color) {
        float *const in_block_order[4] = {planes[CHANNEL_ALPHA], planes[CHANNEL_RED], planes[CHANNEL_GREEN],
                                          planes[CHANNEL_BLUE]};
        filter_vectors(filter, samples, pixels, offsetof(Block, alpha) / sizeof(vfloat), 4, in_block_order, row_stride);
        first += 3;
    }
    for (float *const *plane = planes + CHANNEL_FIRST_EXTRA; first < end; first++, plane++)
        filter_vectors(filter, samples, pixels, first, 1, plane, row_stride);
    for (int y = pixels.y_min; y < pixels.y_end && frame->wants_depth; y++)
        for (int x = pixels.x_min; x < pixels.x_end; x++)
            planes[CHANNEL_DEPTH][(y - pixels.y_min) * row_stride + x - pixels.x_min] = pixel_depth(samples, x, y);
}
