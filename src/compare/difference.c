/* The images are compared in blocks that fit the processor's cache, and the blocks' figures are added in order. */
#include "compare/difference.h"

#include "base/error.h"
#include "base/parallel.h"
#include "compare/flip.h"

#include <string.h>

enum { BLOCK_SIZE = 128, BLOCK_SPAN = BLOCK_SIZE + 2 * FLIP_REACH, BLOCK_STRIDE = 176 };
enum { PLANE_SIZE = BLOCK_STRIDE * BLOCK_SPAN, FIRST_INSIDE = (BLOCK_STRIDE + 1) * FLIP_REACH };

typedef struct PixelBlock {
    int x, y, width, height;
    double sum, sum_of_squares, largest, flip_sum;
    int largest_x, largest_y, pixels_differing;
} PixelBlock;

typedef struct ImagePair {
    const Image *images[2];
    int colors, channels; /* that are compared: all but alpha, and all */
    PixelBlock *blocks;
    Image *flip_map;
} ImagePair;

static int color_count(const ImageSpec *spec)
{
    return spec->channels - spec->has_alpha;
}

static void multiply_by_alpha(float *pixel, int count, int channels)
{
    for (; count > 0; count--, pixel += channels)
        for (int c = 0; c < channels - 1; c++)
            pixel[c] *= pixel[channels - 1];
}

/* Fills a plane for each channel with the block and its margin, which repeats the edge of the image. */
static void load_planes(const ImagePair *pair, const Image *image, const PixelBlock *block, float *planes)
{
    const ImageSpec *spec = &image->spec;
    int left = MAX(block->x - FLIP_REACH, 0), right = MIN(block->x + block->width + FLIP_REACH, spec->width);
    Image span = {*spec, NULL};
    span.spec.width = right - left;
    g_autofree float *row = g_malloc_n((size_t)spec->channels, BLOCK_SPAN * sizeof(float));
    int width = block->width + 2 * FLIP_REACH, offsets[BLOCK_SPAN];
    for (int x = 0; x < width; x++)
        offsets[x] = (CLAMP(block->x + x - FLIP_REACH, left, right - 1) - left) * spec->channels;

    for (int y = 0; y < block->height + 2 * FLIP_REACH; y++, planes += BLOCK_STRIDE) {
        span.samples =
            image_row(image, CLAMP(block->y + y - FLIP_REACH, 0, spec->height - 1)) + left * image_pixel_size(spec);
        image_get_row(&span, 0, row);
        if (spec->alpha_is_straight)
            multiply_by_alpha(row, right - left, spec->channels);
        for (int c = 0; c < pair->channels; c++) {
            int channel = c == pair->colors ? spec->channels - 1 : color_count(spec) == 1 ? 0 : c;
            for (int x = 0; x < width; x++)
                planes[c * PLANE_SIZE + x] = row[offsets[x] + channel];
        }
    }
}

static double distance(float a, float b)
{
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isnan(a) || isnan(b) ? INFINITY : fabs((double)a - b);
}

static void add_samples(PixelBlock *block, int channels, const float *a, const float *b)
{
    double sum = 0, sum_of_squares = 0;
    for (int y = 0; y < block->height; y++) {
        for (int x = 0; x < block->width; x++) {
            double largest = 0;
            for (int c = 0, i = FIRST_INSIDE + y * BLOCK_STRIDE + x; c < channels; c++, i += PLANE_SIZE) {
                double apart = distance(a[i], b[i]);
                sum += apart;
                sum_of_squares += apart * apart;
                largest = MAX(largest, apart);
            }
            block->pixels_differing += largest > 0;
            if (largest > block->largest) {
                block->largest = largest;
                block->largest_x = block->x + x;
                block->largest_y = block->y + y;
            }
        }
    }
    block->sum = sum;
    block->sum_of_squares = sum_of_squares;
}

static void add_flip(const ImagePair *pair, PixelBlock *block, float *const planes[2])
{
    FlipBlock flip = {block->width, block->height, .stride = BLOCK_STRIDE};
    for (int image = 0; image < 2; image++) {
        for (int c = 0; c < 3; c++) {
            flip.rgb[image][c] = planes[image] + (size_t)c * PLANE_SIZE;
            if (c >= pair->colors)
                memcpy(flip.rgb[image][c], planes[image], PLANE_SIZE * sizeof(float));
        }
    }
    g_autofree float *errors = g_new(float, PLANE_SIZE);
    SIMD_PICK(flip_measure)(&flip, errors);

    Image span = *pair->flip_map;
    span.spec.width = block->width;
    for (int y = 0; y < block->height; y++) {
        const float *row = errors + (size_t)y * BLOCK_STRIDE;
        span.samples = image_row(pair->flip_map, block->y + y) + block->x;
        image_set_row(&span, 0, row);
        for (int x = 0; x < block->width; x++)
            block->flip_sum += row[x];
    }
}

static void compare_block(int index, void *data)
{
    const ImagePair *pair = data;
    PixelBlock *block = &pair->blocks[index];
    size_t size = (size_t)MAX(pair->channels, 3) * PLANE_SIZE * sizeof(float);
    g_autofree float *a = g_malloc0(size);
    g_autofree float *b = g_malloc0(size);
    load_planes(pair, pair->images[0], block, a);
    load_planes(pair, pair->images[1], block, b);
    if (memcmp(a, b, size) == 0)
        return;
    add_samples(block, pair->channels, a, b);
    add_flip(pair, block, (float *const[]){a, b});
}

static GArray *cut_into_blocks(const ImageSpec *spec)
{
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(PixelBlock));
    for (int y = 0; y < spec->height; y += BLOCK_SIZE) {
        for (int x = 0; x < spec->width; x += BLOCK_SIZE) {
            PixelBlock block = {x, y, .width = MIN(BLOCK_SIZE, spec->width - x),
                                .height = MIN(BLOCK_SIZE, spec->height - y)};
            g_array_append_val(blocks, block);
        }
    }
    return blocks;
}

static void add_up(Difference *difference, const ImagePair *pair, int block_count)
{
    const ImageSpec *spec = &pair->images[0]->spec;
    double pixels = (double)spec->width * spec->height, mean_square = 0;
    for (const PixelBlock *block = pair->blocks; block < pair->blocks + block_count; block++) {
        difference->mean += block->sum / (pixels * pair->channels);
        mean_square += block->sum_of_squares / (pixels * pair->channels);
        difference->flip += block->flip_sum / pixels;
        difference->pixels_differing += block->pixels_differing;
        if (block->largest > difference->largest) {
            difference->largest = block->largest;
            difference->largest_x = block->largest_x;
            difference->largest_y = block->largest_y;
        }
    }
    difference->rms = sqrt(mean_square);
    difference->psnr = 10 * log10(1 / mean_square);
}

static bool check_match(const ImageSpec *a, const ImageSpec *b, GError **error)
{
    if (a->width != b->width || a->height != b->height)
        return fail_because(error, "the sizes differ: %dx%d and %dx%d", a->width, a->height, b->width, b->height);
    bool is_grey_and_color = color_count(a) * color_count(b) == 3;
    if (color_count(a) != color_count(b) && !is_grey_and_color)
        return fail_because(error, "the channels differ: %d and %d", a->channels, b->channels);
    return true;
}

bool difference_measure(Difference *difference, const Image *a, const Image *b, int threads, GError **error)
{
    *difference = (Difference){.ignores_alpha = a->spec.has_alpha != b->spec.has_alpha};
    if (!check_match(&a->spec, &b->spec, error))
        return false;
    difference->flip_map = image_new(&(ImageSpec){a->spec.width, a->spec.height, .channels = 1}, error);
    if (!difference->flip_map)
        return false;

    g_autoptr(GArray) blocks = cut_into_blocks(&a->spec);
    int colors = MAX(color_count(&a->spec), color_count(&b->spec));
    ImagePair pair = {.images = {a, b},
                      .colors = colors,
                      .channels = colors + (a->spec.has_alpha && b->spec.has_alpha),
                      .blocks = &g_array_index(blocks, PixelBlock, 0),
                      .flip_map = difference->flip_map};
    parallel_for((int)blocks->len, threads, compare_block, &pair);
    add_up(difference, &pair, (int)blocks->len);
    return true;
}

void difference_clear(Difference *difference)
{
    g_clear_pointer(&difference->flip_map, image_free);
}

Image *difference_heat_map(const Difference *difference, GError **error)
{
    enum { STEP = 64 };
    static const uint8_t stops[][3] = {{0, 0, 0}, {80, 20, 125}, {190, 55, 115}, {250, 140, 70}, {255, 250, 195}};
    const ImageSpec *spec = &difference->flip_map->spec;
    Image *heat = image_new(&(ImageSpec){spec->width, spec->height, .channels = 3}, error);
    if (!heat)
        return NULL;
    const uint8_t *levels = difference->flip_map->samples;
    uint8_t *to = heat->samples;
    for (size_t i = 0; i < (size_t)spec->width * spec->height; i++) {
        int stop = levels[i] / STEP, part = levels[i] % STEP;
        for (int c = 0; c < 3; c++)
            *to++ = (uint8_t)((stops[stop][c] * (STEP - part) + stops[stop + 1][c] * part) / STEP);
    }
    return heat;
}
