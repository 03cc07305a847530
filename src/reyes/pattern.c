#include "reyes/pattern.h"

/* Keeps samples off the round numbers where scenes put their edges. */
#define NUDGE (1 / SUBPIXELS)

typedef struct Sample {
    float x, y; /* within the pixel */
} Sample;

/* A small counter-based generator: the pattern must be the same with every library and on every machine. */
static uint32_t next_random(uint32_t *state)
{
    uint32_t x = *state += 0x9e3779b9U;
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

static float next_fraction(uint32_t *state)
{
    return (float)(next_random(state) >> 8) * 0x1p-24f;
}

static void shuffle(int *order, int count, uint32_t *state)
{
    for (int i = 0; i < count; i++) {
        int j = (int)((uint64_t)next_random(state) * (uint64_t)(i + 1) >> 32);
        order[i] = i;
        order[i] = order[j];
        order[j] = i;
    }
}

/* Onto the raster of subpixels, without leaving the stratum. */
static float snap(int stratum, float within, int strata)
{
    int steps = (int)SUBPIXELS, first = (stratum * steps + strata - 1) / strata;
    int end = ((stratum + 1) * steps + strata - 1) / strata,
        step = (int)(((float)stratum + within) * SUBPIXELS / (float)strata);
    return (float)CLAMP(step, first, end - 1) / SUBPIXELS;
}

/* Correlated multi-jittering (Kensler 2013): one sample in each stratum, and in each fine row and column too. */
static void jitter_pixel(const View *view, uint32_t *state, Sample *samples)
{
    int columns = view->samples[0], rows = view->samples[1];
    int fine_columns[rows], fine_rows[columns];
    shuffle(fine_columns, rows, state);
    shuffle(fine_rows, columns, state);
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++) {
            float x = ((float)fine_columns[j] + next_fraction(state)) / (float)rows;
            float y = ((float)fine_rows[i] + next_fraction(state)) / (float)columns;
            if (!view->frame->sampling.jitter) {
                x = 0.5f + NUDGE * (float)columns;
                y = 0.5f + 2 * NUDGE * (float)rows;
            }
            samples[j * columns + i] = (Sample){snap(i, x, columns), snap(j, y, rows)};
        }
}

static void store_strata(Pattern *pattern, const View *view, int x, int y, const Sample *samples)
{
    int width = pattern->period * view->samples[0], height = pattern->period * view->samples[1];
    for (int j = 0; j < view->samples[1]; j++)
        for (int i = 0; i < view->samples[0]; i++, samples++) {
            int column = x * view->samples[0] + i + view->filter_reach[0];
            int row = y * view->samples[1] + j + view->filter_reach[1];
            int tile_x = column / width, tile_y = row / height;
            int index = strip_index(column - tile_x * width, row - tile_y * height, height);
            pattern->x[index] = (float)(x - tile_x * pattern->period) + samples->x;
            pattern->y[index] = (float)(y - tile_y * pattern->period) + samples->y;
        }
}

/* Shirley and Chiu's concentric map, which keeps the cells of the square compact. */
static void square_to_disc(float a, float b, float *x, float *y)
{
    bool wide = fabsf(a) > fabsf(b);
    float radius = wide ? a : b;
    float angle = radius == 0 ? 0 : (float)M_PI_4 * (wide ? b / a : 2 - a / b);
    *x = radius * cosf(angle);
    *y = radius * sinf(angle);
}

/* Steps of these shares of the way round put the lens cells, and the strata, of neighbouring times far apart. */
#define GOLDEN_SHARE 0.618034
#define SILVER_SHARE 0.414214

/* A step near that share of `count` which visits every one. */
static int spreading_step(int count, double share)
{
    for (int step = (int)(share * count + 0.5);; step++) {
        int a = step, b = count;
        while (b) {
            int rest = a % b;
            a = b;
            b = rest;
        }
        if (a == 1)
            return step;
    }
}

static void widen(float range[2], float value)
{
    range[0] = float_min(range[0], value);
    range[1] = float_max(range[1], value);
}

/* Where a pixel's sample lies within a slice's cell of the lens. Each part deals out its quarters in its own order. */
static void place_in_cell(int slice, int x, int y, uint32_t *state, float within[2])
{
    within[0] = within[1] = 0;
    float size = 1;
    for (int level = 0, part = 0; level < LENS_LEVELS; level++) {
        uint32_t own = (uint32_t)(slice * LENS_PARTS + part) * 0x632be5abU;
        /* A row has two opposite quarters, so that it is not biased. */
        static const int order[4] = {0, 3, 1, 2};
        int quarter = lens_quarter(part, level, x, y),
            place = order[(quarter - 1 - 4 * part) ^ (int)(next_random(&own) & 3)];
        size /= 2;
        within[0] += place & 1 ? size : 0;
        within[1] += place & 2 ? size : 0;
        part = quarter;
    }
    within[0] += size * next_fraction(state);
    within[1] += size * next_fraction(state);
}

static void store_slices(Pattern *pattern, const View *view, int x, int y, const Sample *samples, uint32_t *state)
{
    int count = pattern->slice_count, columns = view->samples[0], lens_step = spreading_step(count, GOLDEN_SHARE),
        stratum_step = spreading_step(count, SILVER_SHARE);
    int index = strip_index(x, y, pattern->period), stratum = (int)(next_random(state) % (uint32_t)count);
    for (int i = 0; i < count; i++, stratum = (stratum + stratum_step) % count) {
        Slice *slice = &pattern->slices[i];
        slice->x[index] = (float)x + samples[stratum].x;
        slice->y[index] = (float)y + samples[stratum].y;
        slice->strata[index][0] = (uint8_t)(stratum % columns);
        slice->strata[index][1] = (uint8_t)(stratum / columns);

        int cell = i * lens_step % count, cell_row = cell / columns;
        if (view->lens_radius > 0) {
            float within[2];
            place_in_cell(i, x + (int)LENS_ROW_SHIFT(slice, (uint32_t)y), y, state, within);
            square_to_disc(2 * ((float)(cell % columns) + within[0]) / (float)columns - 1,
                           2 * ((float)cell_row + within[1]) / (float)view->samples[1] - 1, &slice->lens_xs[index],
                           &slice->lens_ys[index]);
        }
        widen(slice->lens_x, slice->lens_xs[index]);
        widen(slice->lens_y, slice->lens_ys[index]);
    }
}

/* Rounds `*value` to a whole number of steps from `least`, and returns that number. */
static uint32_t quantise(float *value, float least, float step)
{
    uint32_t steps = step > 0 ? (uint32_t)((*value - least) / step + 0.5f) : 0;
    *value = least + (float)steps * step;
    return steps;
}

/* Every slice draws the same numbers, so that a pixel's times are evenly spaced. */
static void pack_slice(Slice *slice, int period)
{
    uint32_t state = 3;
    slice->lens_step[0] = (slice->lens_x[1] - slice->lens_x[0]) / ((1 << LENS_BITS) - 1);
    slice->lens_step[1] = (slice->lens_y[1] - slice->lens_y[0]) / ((1 << LENS_BITS) - 1);
    for (int y = 0; y < period; y++)
        for (int x = 0; x < period; x++) {
            int index = strip_index(x, y, period);
            uint32_t time = next_random(&state) >> (32 - TIME_BITS);
            slice->times[index] = slice->time[0] + (float)time * slice->time_step;
            uint32_t word = quantise(&slice->lens_ys[index], slice->lens_y[0], slice->lens_step[1]);
            word = word << LENS_BITS | quantise(&slice->lens_xs[index], slice->lens_x[0], slice->lens_step[0]);
            word = word << TIME_BITS | time;
            word = word << POSITION_BITS | quantise(&slice->y[index], (float)y, 1 / SUBPIXELS);
            slice->packed[y * period + x] = word << POSITION_BITS | quantise(&slice->x[index], (float)x, 1 / SUBPIXELS);
        }
}

static void bound_lens_parts(Slice *slice, int period)
{
    for (int part = 0; part < LENS_PARTS; part++)
        slice->parts[part] = (LensPart){{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
    for (int y = 0; y < period; y++)
        for (int x = 0; x < period; x++)
            for (int level = 0, part = 0; level <= LENS_LEVELS;
                 part = lens_quarter(part, level++, x + (int)LENS_ROW_SHIFT(slice, (uint32_t)y), y)) {
                widen(slice->parts[part].x, slice->lens_xs[strip_index(x, y, period)]);
                widen(slice->parts[part].y, slice->lens_ys[strip_index(x, y, period)]);
            }
}

static Slice slice_new(Arena *arena, int pixels, int number, int count)
{
    uint32_t state = (uint32_t)number * 0x632be5abU;
    return (Slice){
        .shuffler = next_random(&state),
        .time = {((float)number + 0.5f / (1 << TIME_BITS)) / (float)count,
                 ((float)number + 1 - 0.5f / (1 << TIME_BITS)) / (float)count},
        .time_step = 1 / (float)(count << TIME_BITS),
        .packed = ARENA_NEW(arena, uint32_t, pixels),
        .lens_x = {INFINITY, -INFINITY},
        .lens_y = {INFINITY, -INFINITY},
        .x = ARENA_NEW(arena, float, pixels),
        .y = ARENA_NEW(arena, float, pixels),
        .times = ARENA_NEW(arena, float, pixels),
        .lens_xs = ARENA_NEW(arena, float, pixels),
        .lens_ys = ARENA_NEW(arena, float, pixels),
        .strata = arena_alloc(arena, sizeof(uint8_t[2]) * (size_t)pixels),
    };
}

Pattern pattern_make(Arena *arena, const View *view, bool blurred)
{
    int per_pixel = view->samples[0] * view->samples[1];
    Pattern pattern = {.period = per_pixel > 256 ? 8 : per_pixel > 25 ? 16 : 32};
    int pixels = pattern.period * pattern.period;
    pattern.x = arena_alloc_vectors(arena, sizeof(float) * (size_t)(pixels * per_pixel));
    pattern.y = arena_alloc_vectors(arena, sizeof(float) * (size_t)(pixels * per_pixel));
    if (blurred) {
        pattern.slice_count = per_pixel;
        pattern.slices = ARENA_NEW(arena, Slice, per_pixel);
        for (int i = 0; i < per_pixel; i++)
            pattern.slices[i] = slice_new(arena, pixels, i, per_pixel);
    }

    Sample *samples = ARENA_NEW(arena, Sample, per_pixel);
    uint32_t position_state = 1, blur_state = 2;
    for (int y = 0; y < pattern.period; y++)
        for (int x = 0; x < pattern.period; x++) {
            jitter_pixel(view, &position_state, samples);
            store_strata(&pattern, view, x, y, samples);
            if (blurred)
                store_slices(&pattern, view, x, y, samples, &blur_state);
        }
    for (int i = 0; i < pattern.slice_count; i++) {
        pack_slice(&pattern.slices[i], pattern.period);
        if (view->lens_radius > 0)
            bound_lens_parts(&pattern.slices[i], pattern.period);
    }
    return pattern;
}

/* Each sample weighs as much as the centre of its stratum, so every pixel has the same weights, summing to 1. */
float *pattern_weights(Arena *arena, const View *view, const int size[2])
{
    const Sampling *sampling = &view->frame->sampling;
    float *weights = ARENA_NEW(arena, float, size[0] * size[1]);
    double sum = 0;
    for (int j = 0; j < size[1]; j++)
        for (int i = 0; i < size[0]; i++) {
            float x = ((float)i + 0.5f - 0.5f * (float)size[0]) / (float)view->samples[0];
            float y = ((float)j + 0.5f - 0.5f * (float)size[1]) / (float)view->samples[1];
            if (2 * fabsf(x) <= sampling->filter_width[0] && 2 * fabsf(y) <= sampling->filter_width[1])
                weights[j * size[0] + i] = sampling->filter(x, y, sampling->filter_width[0], sampling->filter_width[1]);
            sum += weights[j * size[0] + i];
        }
    /* A filter too narrow to reach any stratum's centre takes them all alike. */
    for (int i = 0; i < size[0] * size[1]; i++)
        weights[i] = (float)(sum > 1e-9 ? weights[i] / sum : 1.0 / (size[0] * size[1]));
    return weights;
}
