/* Writes the hits of a grid's micropolygons into samples. Sharp and blurred sampling share it. */
#pragma once

#include "reyes/quads.h"
#include "reyes/samples.h"

/* Most grids take a path that is compiled for their case. */
typedef enum DepositPath {
    DEPOSIT_COLOR, /* opaque and whole, with three values */
    DEPOSIT_DEPTH, /* opaque and whole, with none */
    DEPOSIT_VEIL,  /* see-through and whole, with three */
    DEPOSIT_GENERAL,
} DepositPath;

typedef struct Deposit {
    Samples *samples;
    const Grid *grid;
    DepositPath path;
    int32_t rank;
    int value_count, channel_count;
    bool layered, dissolves;
    float near;
    float hem;

    /* For depth and each channel, and for a vector of micropolygons: the terms in 1, u, v and u * v. */
    vfloat (*terms)[4];
} Deposit;

/* Where samples hit one micropolygon. */
typedef struct Hits {
    vmask mask;
    vfloat u, v;
} Hits;

SIMD_INLINE Deposit deposit_begin(Samples *samples, const Grid *grid)
{
    const View *view = samples->view;
    const Attributes *attributes = grid->surface->primitive->attributes;
    Deposit deposit = {
        .samples = samples,
        .grid = grid,
        .path = DEPOSIT_GENERAL,
        .rank = hit_rank(grid->surface),
        .value_count = view->value_count,
        .channel_count = view->value_count + (grid->opaque ? 0 : 3) + grid->trimmed,
        .layered = !grid->opaque || needs_all_hits(view, grid->surface),
        .dissolves = attributes->presence_low > 0 || attributes->presence_high < 1,
        .near = view->camera->near,
        .terms = samples->terms,
    };
    deposit.hem = deposit.layered ? 0 : grid->surface->hem;
    if (grid->trimmed || deposit.dissolves || attributes->solid || grid->bound.z < deposit.near)
        return deposit;
    if (deposit.value_count == 3 && (!deposit.layered || !grid->opaque))
        deposit.path = deposit.layered ? DEPOSIT_VEIL : DEPOSIT_COLOR;
    else if (deposit.value_count == 0 && !deposit.layered)
        deposit.path = DEPOSIT_DEPTH;
    return deposit;
}

SIMD_INLINE void set_terms(vfloat terms[4], Corners c)
{
    terms[0] = c.at[0];
    terms[1] = c.at[1] - c.at[0];
    terms[2] = c.at[2] - c.at[0];
    terms[3] = (c.at[3] - c.at[2]) - terms[1];
}

/* Loads the channels of the micropolygons from `offset` on. */
SIMD_INLINE void deposit_load(const Deposit *deposit, const Lattice *lattice, int offset)
{
    const Grid *grid = deposit->grid;
    const Attributes *attributes = grid->surface->primitive->attributes;
    for (int i = 0; i < deposit->channel_count; i++) {
        Corners c = corners_load(const_plane_at(grid->channels, i, grid->stride), lattice, offset);
        bool is_trim = grid->trimmed && i == deposit->channel_count - 1;
        if (attributes->matte && i < deposit->value_count)
            c = (Corners){0};
        else if (!attributes->smooth_shading && !is_trim)
            c.at[0] = c.at[1] = c.at[2] = c.at[3] = 0.25f * (c.at[0] + c.at[1] + c.at[2] + c.at[3]);
        set_terms(deposit->terms[1 + i], c);
    }
}

SIMD_INLINE float lane_value(const vfloat *vector, int lane)
{
    return ((const float *)vector)[lane];
}

SIMD_INLINE vfloat interpolate(const vfloat terms[4], int lane, Hits hits)
{
    return (lane_value(&terms[0], lane) + hits.u * lane_value(&terms[1], lane)) +
           hits.v * (lane_value(&terms[2], lane) + hits.u * lane_value(&terms[3], lane));
}

/* A number in [0, 1) that depends on the sample alone. */
SIMD_INLINE vfloat sample_lot(const Block *block)
{
    vuint bits = (vuint)block->x * 0x9e3779b1U + (vuint)block->y;
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return v_to_float((vint)(bits >> 8)) * 0x1p-24f;
}

SIMD_INLINE vmask surviving_hits(const Deposit *deposit, const Block *block, int lane, Hits hits, vfloat z)
{
    hits.mask &= v_less_equal(v_splat(deposit->near), z);
    if (deposit->grid->trimmed)
        hits.mask &= v_less_equal(v_splat(0), interpolate(deposit->terms[deposit->channel_count], lane, hits));
    if (deposit->dissolves) {
        const Attributes *attributes = deposit->grid->surface->primitive->attributes;
        vfloat lot = sample_lot(block);
        hits.mask &=
            v_less_equal(v_splat(attributes->presence_low), lot) & v_less(lot, v_splat(attributes->presence_high));
    }
    return hits.mask;
}

SIMD_INLINE void store_channels(vfloat *to, const vfloat (*terms)[4], int count, int lane, Hits hits)
{
#pragma GCC unroll 3
    for (int i = 0; i < count; i++)
        to[i] = v_select(hits.mask, interpolate(terms[i], lane, hits), to[i]);
}

SIMD_INLINE void store_in_sheet(const Deposit *deposit, DepositPath path, Sheet *sheet, int lane, Hits hits, vfloat z)
{
    int value_count = path == DEPOSIT_VEIL ? 3 : deposit->value_count;
    sheet->z = v_select(hits.mask, z, sheet->z);
    sheet->rank = v_select_int(hits.mask, v_splat_int(deposit->rank), sheet->rank);
    store_channels(sheet->values, deposit->terms + 1, value_count, lane, hits);
    if (path == DEPOSIT_VEIL || !deposit->grid->opaque)
        store_channels(sheet->opacity, deposit->terms + 1 + value_count, 3, lane, hits);
    else
        for (int i = 0; i < 3; i++)
            sheet->opacity[i] = v_select(hits.mask, v_splat(1), sheet->opacity[i]);
}

SIMD_INLINE void deposit_in_layers(const Deposit *deposit, DepositPath path, int index, int lane, Hits hits, vfloat z)
{
    Layers *layers = &deposit->samples->layers[index];
    if (layers->count >= MAX(layers->next_packing, FIRST_PACKING))
        SIMD_NAME(samples_pack_sheets)(deposit->samples, index);
    vint heights = layers->heights;
    vmask left = hits.mask;
    do {
        int height = layers->heights[__builtin_ctz(v_bits(left))];
        if (height == layers->count)
            SIMD_NAME(samples_add_sheet)(deposit->samples, layers);
        vmask level = left & v_equal_int(heights, v_splat_int(height));
        store_in_sheet(deposit, path, layers->sheets[height], lane, (Hits){level, hits.u, hits.v}, z);
        left &= ~level;
    } while (v_any(left));
    layers->heights = v_select_int(hits.mask, heights + 1, heights);
}

SIMD_INLINE vmask is_in_front(vfloat z, vint rank, vfloat other_z, vint other_rank)
{
    return v_less(z, other_z) | (v_equal(z, other_z) & v_less_int(rank, other_rank));
}

/* `lane` picks the micropolygon, of those loaded. `path` is deposit->path, as a constant. */
SIMD_INLINE void deposit_hits(const Deposit *deposit, DepositPath path, Block *block, int index, int lane, Hits hits,
                              vfloat z)
{
    vint rank = v_splat_int(deposit->rank);
    /* Every hit of a solid counts, seen or not. */
    if (path != DEPOSIT_GENERAL || !deposit->grid->surface->primitive->attributes->solid)
        hits.mask &= is_in_front(z, rank, block->z, block->rank);
    if (path == DEPOSIT_GENERAL)
        hits.mask = surviving_hits(deposit, block, lane, hits, z);
    if (path >= DEPOSIT_VEIL && !v_any(hits.mask))
        return;
    if (path == DEPOSIT_VEIL || (path == DEPOSIT_GENERAL && deposit->layered)) {
        deposit_in_layers(deposit, path, index, lane, hits, z);
        return;
    }
    block->z = v_select(hits.mask, z, block->z);
    block->rank = v_select_int(hits.mask, rank, block->rank);
    int value_count = path == DEPOSIT_COLOR ? 3 : path == DEPOSIT_DEPTH ? 0 : deposit->value_count;
    store_channels(block->values, deposit->terms + 1, value_count, lane, hits);
}

/* The share by which a micropolygon of this width plus height is enlarged to make its hem. */
SIMD_INLINE vfloat hem_share(float hem, vfloat size)
{
    return v_min(hem / size, v_splat(float_min(3 * hem, 0.25f)));
}
