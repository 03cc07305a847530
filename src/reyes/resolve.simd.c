/* From each sample's hits to its one colour, alpha and depth. */
#include "reyes/deposit.h"

/* Less light than this, a tenth of a step at 16 bits, counts as none. */
#define NO_LIGHT 1.5e-6f

/* Returns false if the two were in order in every lane. */
SIMD_INLINE bool order_sheets(Sheet *front, Sheet *back, size_t vectors)
{
    vmask swapped = is_in_front(back->z, back->rank, front->z, front->rank) & v_less(back->z, v_splat(INFINITY));
    if (!v_any(swapped))
        return false;
    vfloat *a = (vfloat *)front, *b = (vfloat *)back;
    for (size_t i = 0; i < vectors; i++) {
        vfloat kept = a[i];
        a[i] = v_select(swapped, b[i], kept);
        b[i] = v_select(swapped, kept, b[i]);
    }
    return true;
}

/* Shell's sort, on all lanes at once. Grids come roughly front to back, so short stacks need only its last pass. */
static void sort_sheets(const Layers *layers, size_t vectors)
{
    int gap = 1;
    while (gap < layers->count / 12)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (int i = gap; i < layers->count; i++)
            for (int j = i; j >= gap && order_sheets(layers->sheets[j - gap], layers->sheets[j], vectors); j -= gap)
                ;
}

void SIMD_NAME(samples_pack_sheets)(Samples *samples, int index)
{
    Layers *layers = &samples->layers[index];
    Block *block = block_at(samples, index);
    sort_sheets(layers, samples->sheet_size / sizeof(vfloat));
    /* Solids and depth files need hits that do not show. */
    bool may_drop = !samples->has_solids && !samples->view->frame->wants_depth;
    vvec3 light = {v_splat(1), v_splat(1), v_splat(1)};
    layers->heights = (vint){0};
    int count = 0;
    for (; count < layers->count; count++) {
        Sheet *sheet = layers->sheets[count];
        if (may_drop) {
            vmask dark = v_less(v_max(light.x, v_max(light.y, light.z)), v_splat(NO_LIGHT));
            block->z = v_select(dark, v_min(block->z, sheet->z), block->z);
            sheet->z = v_select(v_less_equal(sheet->z, block->z) & ~dark, sheet->z, v_splat(INFINITY));
        }
        vmask filled = v_less(sheet->z, v_splat(INFINITY));
        if (!v_any(filled))
            break;
        layers->heights = v_select_int(filled, layers->heights + 1, layers->heights);
        light.x = v_select(filled, light.x * (1 - v_clamp(sheet->opacity[0], 0, 1)), light.x);
        light.y = v_select(filled, light.y * (1 - v_clamp(sheet->opacity[1], 0, 1)), light.y);
        light.z = v_select(filled, light.z * (1 - v_clamp(sheet->opacity[2], 0, 1)), light.z);
    }
    layers->count = count;
    layers->next_packing = count + count / 2;
}

SIMD_INLINE vmask is_matte(vint rank)
{
    return v_equal_int(rank & 1, v_splat_int(1));
}

SIMD_INLINE vfloat opaque_alpha(vint rank)
{
    return v_select(v_less_int(v_splat_int(0), rank) & ~is_matte(rank), v_splat(1), v_splat(0));
}

/* The nearest opaque depth, or for a midpoint map the middle of the nearest two. */
static vfloat layered_depth(const Frame *frame, const Block *block, const Layers *layers)
{
    vfloat nearest = block->z, second = v_splat(INFINITY);
    for (int i = layers->count - 1; i >= 0; i--) {
        const Sheet *sheet = layers->sheets[i];
        vfloat least = v_min(sheet->opacity[0], v_min(sheet->opacity[1], sheet->opacity[2]));
        vmask counts = v_less(sheet->z, block->z) & v_less_equal(v_splat(DEPTH_OPACITY), least);
        second = v_select(counts & v_less(nearest, block->z), nearest, second);
        nearest = v_select(counts, sheet->z, nearest);
    }
    if (frame->sampling.depth_filter != DEPTH_MIDPOINT)
        return nearest;
    return v_select(v_less(second, v_splat(INFINITY)), 0.5f * (nearest + second), nearest);
}

/* Back to front. Colours are composited; an extra channel takes the nearest hit's value. */
static void composite(const View *view, Block *block, const Layers *layers)
{
    int colors = view->frame->wants_color ? 3 : 0;
    vfloat alpha[3];
    alpha[0] = alpha[1] = alpha[2] = opaque_alpha(block->rank);
    for (int i = layers->count - 1; i >= 0; i--) {
        const Sheet *sheet = layers->sheets[i];
        vmask shows = is_in_front(sheet->z, sheet->rank, block->z, block->rank);
        vfloat presence = opaque_alpha(sheet->rank);
        for (int c = 0; c < colors; c++) {
            vfloat opacity = v_clamp(sheet->opacity[c], 0, 1);
            block->values[c] = v_select(shows, sheet->values[c] + (1 - opacity) * block->values[c], block->values[c]);
            alpha[c] = v_select(shows, alpha[c] + opacity * (presence - alpha[c]), alpha[c]);
        }
        for (int c = colors; c < view->value_count; c++)
            block->values[c] = v_select(shows, sheet->values[c], block->values[c]);
    }
    if (view->frame->wants_depth)
        block->z = layered_depth(view->frame, block, layers);
    block->alpha = (alpha[0] + alpha[1] + alpha[2]) / 3;
}

void SIMD_NAME(samples_resolve)(Samples *samples)
{
    const View *view = samples->view;
    for (int i = 0; i < samples->columns * samples->rows; i++) {
        Block *block = block_at(samples, i);
        const Layers *layers = &samples->layers[i];
        if (!samples->layered || !layers->count) {
            block->alpha = opaque_alpha(block->rank);
            continue;
        }
        sort_sheets(layers, samples->sheet_size / sizeof(vfloat));
        for (int lane = 0; lane < LANES && samples->has_solids; lane++)
            SIMD_NAME(carve_solids)(view->frame, layers, lane);
        composite(view, block, layers);
    }
}
