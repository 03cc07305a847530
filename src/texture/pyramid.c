#include "texture/pyramid.h"

#include "base/error.h"
#include "base/parallel.h"

#include <string.h>

enum { BAND_ROWS = 32, WIDEST_SHRINKING_FILTER = 16 };

/* For each texel along one axis of the smaller level, the texels of the larger that make it. */
typedef struct Taps {
    int count; /* for each texel */
    int *sources;
    float *weights;
} Taps;

typedef struct Shrink {
    const Image *from;
    Image *to;
    Taps taps[2];
} Shrink;

int pyramid_height(const ImageSpec *spec)
{
    if (spec->map.has_camera)
        return 1;
    return (int)g_bit_storage((gulong)MAX(face_size(spec, 0, 0), face_size(spec, 1, 0)));
}

static float filter_width(const MakeOptions *options, int axis)
{
    return options->filter ? float_clamp(options->filter_width[axis], 1, WIDEST_SHRINKING_FILTER) : 1;
}

/* The filter's integral over the part of [low, high] that it covers. Both are in texels of the smaller level. */
static float weight_between(const MakeOptions *options, int axis, double low, double high)
{
    float width = filter_width(options, axis);
    low = MAX(low, -width / 2);
    high = MIN(high, width / 2);
    if (high <= low)
        return 0;
    float middle = (float)(low + high) / 2;
    return (float)(high - low) * (options->filter ? options->filter(middle, 0, width, width) : 1);
}

/* A filter wraps round a periodic map, and otherwise stops at the edge of its face. */
static int source_texel(int texel, int face, int size, WrapMode wrap)
{
    if (wrap == WRAP_PERIODIC)
        return (texel % size + size) % size;
    return CLAMP(texel, face * size, (face + 1) * size - 1);
}

static Taps taps_new(const ImageSpec *from, const MakeOptions *options, int axis)
{
    int from_size = face_size(from, axis, 0), to_size = face_size(from, axis, 1), total = level_size(from, axis, 1);
    double scale = (double)from_size / to_size, reach = filter_width(options, axis) * scale / 2;
    WrapMode wrap = from->map.kind == MAP_CUBE ? WRAP_CLAMP : from->map.wrap[axis];
    Taps taps = {.count = (int)ceil(2 * reach) + 1};
    taps.sources = g_new(int, (size_t)total *taps.count);
    taps.weights = g_new(float, (size_t)total *taps.count);
    for (int texel = 0; texel < total; texel++) {
        int *sources = taps.sources + (size_t)texel * taps.count;
        float *weights = taps.weights + (size_t)texel * taps.count, sum = 0;
        double centre = (texel + 0.5) * scale;
        for (int i = 0, source = (int)floor(centre - reach); i < taps.count; i++, source++) {
            sources[i] = source_texel(source, texel / to_size, from_size, wrap);
            weights[i] = weight_between(options, axis, (source - centre) / scale, (source + 1 - centre) / scale);
            sum += weights[i];
        }
        for (int i = 0; i < taps.count; i++)
            weights[i] /= sum;
    }
    return taps;
}

static void filter_row(const Taps *taps, const ImageSpec *to, const float *row, float *result)
{
    const int *sources = taps->sources;
    const float *weights = taps->weights;
    for (int x = 0; x < to->width; x++, sources += taps->count, weights += taps->count) {
        for (int c = 0; c < to->channels; c++) {
            float sum = 0;
            for (int i = 0; i < taps->count; i++)
                sum += weights[i] * row[sources[i] * to->channels + c];
            *result++ = sum;
        }
    }
}

static void filter_band(int band, void *data)
{
    const Shrink *shrink = data;
    const Taps *down = &shrink->taps[1];
    size_t count = (size_t)shrink->from->spec.width * shrink->from->spec.channels;
    g_autofree float *row = g_new(float, count);
    g_autofree float *sums = g_new(float, count);
    for (int y = band * BAND_ROWS; y < MIN((band + 1) * BAND_ROWS, shrink->to->spec.height); y++) {
        memset(sums, 0, count * sizeof *sums);
        for (int tap = y * down->count; tap < (y + 1) * down->count; tap++) {
            float weight = down->weights[tap];
            if (weight == 0)
                continue;
            image_get_row(shrink->from, down->sources[tap], row);
            for (size_t i = 0; i < count; i++)
                sums[i] += weight * row[i];
        }
        filter_row(&shrink->taps[0], &shrink->to->spec, sums, row);
        image_set_row(shrink->to, y, row);
    }
}

/* The commonest case, a box on bytes of even size, is several times as fast in integers. */
static void halve_band(int band, void *data)
{
    const Shrink *shrink = data;
    const ImageSpec *spec = &shrink->to->spec;
    int channels = spec->channels, width = spec->width;
    for (int y = band * BAND_ROWS; y < MIN((band + 1) * BAND_ROWS, spec->height); y++) {
        const uint8_t *upper = image_row(shrink->from, 2 * y), *lower = image_row(shrink->from, 2 * y + 1);
        uint8_t *to = image_row(shrink->to, y);
        for (int x = 0; x < width; x++, upper += channels, lower += channels) {
            for (int c = 0; c < channels; c++, upper++, lower++) {
                unsigned sum = upper[0] + upper[channels] + lower[0] + lower[channels];
                *to++ = (uint8_t)((sum + 1 + (sum >> 2 & 1)) >> 2); /* ties go to even */
            }
        }
    }
}

static Image *shrink_level(const Image *from, const MakeOptions *options, GError **error)
{
    ImageSpec spec = from->spec;
    spec.width = level_size(&from->spec, 0, 1);
    spec.height = level_size(&from->spec, 1, 1);
    Shrink shrink = {from, .to = image_new(&spec, error)};
    if (!shrink.to)
        return NULL;
    int bands = (spec.height + BAND_ROWS - 1) / BAND_ROWS;
    if (spec.type == SAMPLE_UINT8 && from->spec.width == 2 * spec.width && from->spec.height == 2 * spec.height &&
        filter_width(options, 0) == 1 && filter_width(options, 1) == 1) {
        parallel_for(bands, options->threads, halve_band, &shrink);
        return shrink.to;
    }
    for (int axis = 0; axis < 2; axis++)
        shrink.taps[axis] = taps_new(&from->spec, options, axis);
    parallel_for(bands, options->threads, filter_band, &shrink);
    for (int axis = 0; axis < 2; axis++) {
        g_free(shrink.taps[axis].sources);
        g_free(shrink.taps[axis].weights);
    }
    return shrink.to;
}

bool pyramid_build(Pyramid *pyramid, Image *image, const MakeOptions *options, GError **error)
{
    const ImageSpec *spec = &image->spec;
    *pyramid = (Pyramid){1, {image}};
    if (level_size(spec, 0, 0) != spec->width || level_size(spec, 1, 0) != spec->height)
        return fail_because(error, "a cube map of %dx%d texels does not divide into six faces", spec->width,
                            spec->height);
    if (spec->type == SAMPLE_FLOAT)
        for (float *value = image->samples, *end = (float *)image_row(image, spec->height); value < end; value++)
            *value = finite_texel(*value);
    for (; pyramid->count < pyramid_height(spec); pyramid->count++) {
        pyramid->levels[pyramid->count] = shrink_level(pyramid->levels[pyramid->count - 1], options, error);
        if (!pyramid->levels[pyramid->count])
            return false;
    }
    return true;
}

void pyramid_clear(Pyramid *pyramid)
{
    while (pyramid->count > 0)
        image_free(pyramid->levels[--pyramid->count]);
}
