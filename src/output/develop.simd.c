#include "output/develop.h"

#include "base/simd_math.h"

#include <float.h>
#include <string.h>

/* A sharp filter's negative lobes have no power, and stay as they are. */
SIMD_INLINE vfloat expose(const Display *display, vfloat value)
{
    value *= display->gain;
    return display->gamma == 1 ? value : v_pow(value, v_splat(1 / display->gamma));
}

/*
 * Depends on the pixel alone, and is the same for every channel, so that greys stay grey. It stops short of -1 and 1,
 * so that the usual amplitude of a half never moves a value that lies on a level.
 */
SIMD_INLINE vfloat dither_at(int x, int y)
{
    vuint hash = (vuint)(v_lane_index() + x) * 0x9e3779b1U + (uint32_t)y * 0x7feb352dU;
    hash = (hash ^ hash >> 15) * 0x85ebca6bU;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
    return (v_to_float((vint)(hash >> 26)) - 31.5f) * (1.f / 32);
}

SIMD_INLINE vfloat quantize(const Quantization *rule, vfloat value, vfloat dither)
{
    return v_clamp(v_floor(value * (rule->one - rule->zero) + (dither * rule->dither + (rule->zero + 0.5f))), rule->min,
                   rule->max);
}

/* The usual case, which needs no scattering. */
SIMD_INLINE void store_four_bytes(const vfloat values[4], int count, uint8_t *to)
{
    vuint pixels = {0};
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++)
        pixels |= (vuint)v_truncate(values[c]) << 8 * (G_BYTE_ORDER == G_LITTLE_ENDIAN ? c : 3 - c);
    if (count == LANES)
        memcpy(to, &pixels, sizeof pixels);
    else
        memcpy(to, &pixels, count * sizeof(uint32_t));
}

SIMD_INLINE void store_channel(vfloat values, SampleType type, int count, size_t stride, void *to)
{
    vint levels = v_truncate(values);
    if (type == SAMPLE_FLOAT)
        for (int lane = 0; lane < count; lane++)
            ((float *)to)[lane * stride] = values[lane];
    else if (type == SAMPLE_UINT16)
        for (int lane = 0; lane < count; lane++)
            ((uint16_t *)to)[lane * stride] = (uint16_t)levels[lane];
    else
        for (int lane = 0; lane < count; lane++)
            ((uint8_t *)to)[lane * stride] = (uint8_t)levels[lane];
}

SIMD_INLINE vfloat develop(const Development *development, const PixelTile *tile, int c, size_t offset, vfloat dither)
{
    const DisplayChannel *channel = &development->display->channels[c];
    vfloat value = v_load(tile->planes[channel->source] + offset);
    if (channel->source == CHANNEL_DEPTH)
        value = v_min(value, v_splat(FLT_MAX)); /* as other renderers mark empty pixels */
    if (channel->exposed)
        value = expose(development->display, value);
    if (development->divides_by_alpha && channel->source <= CHANNEL_BLUE) {
        vfloat alpha = v_load(tile->planes[CHANNEL_ALPHA] + offset);
        value = v_select(v_less(v_splat(0), alpha), value / v_min(alpha, v_splat(1)), value);
    }
    return development->quantization.one == 0 ? value : quantize(&development->quantization, value, dither);
}

void SIMD_NAME(develop_row)(const Development *development, const PixelTile *tile, int y, void *samples)
{
    int channels = development->display->channel_count;
    size_t size = sample_size(development->type);
    size_t offset = (size_t)(y - tile->rect.y_min) * tile->row_stride;
    uint8_t *to = samples;
    for (int x = tile->rect.x_min; x < tile->rect.x_end; x += LANES, offset += LANES, to += size * channels * LANES) {
        int count = MIN(LANES, tile->rect.x_end - x);
        vfloat dither = dither_at(x, y), values[IMAGE_MOST_CHANNELS];
        for (int c = 0; c < channels; c++)
            values[c] = develop(development, tile, c, offset, dither);
        if (channels == 4 && development->type == SAMPLE_UINT8)
            store_four_bytes(values, count, to);
        else
            for (int c = 0; c < channels; c++)
                store_channel(values[c], development->type, count, channels, to + c * size);
    }
}
