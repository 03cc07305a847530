#include "geometry/grouping.h"

#include <glib.h>

/*
 * Places are integers, so that each lies in exactly one patch. They are kept off the far edges, and a triangle's
 * are odd in s and even in t, which keeps them off every diagonal.
 */
enum { PLACE_BITS = 24, PLACES = 1 << PLACE_BITS };

SIMD_INLINE vint smaller_int(vint a, vint b)
{
    return v_select_int(v_less_int(a, b), a, b);
}

/* Whatever the parameter, NaN included, the place is in range. */
SIMD_INLINE vint place_of(vfloat parameter, float low, float high)
{
    return v_truncate(v_clamp(parameter * (float)PLACES, low * PLACES, high * PLACES - 1));
}

void batch_start(PointBatch *batch, const Face *face, const FacePoints *points, int first)
{
    int count = MIN(BATCH, points->count - first);
    UvRect range = face->range;
    float size = range.u_max - range.u_min;
    batch->vector_count = batch->first_pending = 0;
    batch->sorted_end = LANES;
    for (int done = 0; done < count; done += LANES) {
        vfloat u = v_load(points->u + first + done), v = v_load(points->v + first + done);
        vfloat s = face->loop ? u * (1 - v) : range.u_min + size * u, t = range.v_min + size * v;
        vint column = place_of(s, range.u_min, range.u_max), row = place_of(t, range.v_min, range.v_max);
        v_store(batch->s + done, s);
        v_store(batch->t + done, t);
        BatchVector *vector = &batch->vectors[batch->vector_count++];
        vector->row = face->loop ? row & ~1 : row;
        vector->column = face->loop ? smaller_int(column | 1, PLACES - 1 - vector->row) : column;
        vector->pending = v_bits(v_first(count - done));
        vector->run_count = 0;
    }
}

static const LimitPatch *find_patch(const Face *face, int column, int row)
{
    const LimitNode *node = face->surface->nodes;
    for (int bit = PLACE_BITS;; bit--) {
        int size = 1 << bit, half = face->loop && (column & (size - 1)) + (row & (size - 1)) > size;
        if (node->patches[half] >= 0)
            return &face->surface->patches[node->patches[half]];
        node = &face->surface->nodes[node->children[(column >> (bit - 1) & 1) + 2 * (row >> (bit - 1) & 1)]];
    }
}

SIMD_INLINE unsigned lanes_in_patch(const Face *face, const LimitPatch *patch, vint column, vint row)
{
    int size = (int)(PLACES / patch->cells);
    vint across = column - (int)patch->column * size, up = row - (int)patch->row * size;
    unsigned in_cell = v_bits(v_equal_int((across | up) & -size, v_splat_int(0)));
    if (!face->loop)
        return in_cell;
    unsigned in_far_half = v_bits(v_less_int(v_splat_int(size), across + up));
    return in_cell & (patch->turned ? in_far_half : ~in_far_half);
}

/* Points mostly come in rows, so they move a run at a time. Returns the group's new count. */
SIMD_INLINE int add_runs(PointBatch *batch, int index, unsigned lanes, float speed, PatchGroup *group, int count)
{
    BatchVector *vector = &batch->vectors[index];
    vector->pending &= ~lanes;
    while (lanes) {
        int first = __builtin_ctz(lanes), end = __builtin_ctz(lanes + (1U << first)), from = index * LANES + first;
        lanes &= ~0U << end;
        v_store(group->u + count, v_load(batch->s + from));
        v_store(group->v + count, v_load(batch->t + from));
        vector->runs[vector->run_count++] = (LaneRun){first, end, group->start + count - first, speed};
        count += end - first;
    }
    return count;
}

bool batch_take_group(PointBatch *batch, const Face *face, PatchGroup *group)
{
    while (batch->first_pending < batch->vector_count && !batch->vectors[batch->first_pending].pending)
        batch->first_pending++;
    if (batch->first_pending >= batch->vector_count)
        return false;
    const BatchVector *vector = &batch->vectors[batch->first_pending];
    int lane = __builtin_ctz(vector->pending), count = 0;
    group->patch = find_patch(face, vector->column[lane], vector->row[lane]);
    group->start = batch->sorted_end;

    const LimitPatch patch = *group->patch;
    float speed = (patch.turned ? -patch.cells : patch.cells) * (face->range.u_max - face->range.u_min);
    for (int i = batch->first_pending; i < batch->vector_count; i++, vector++)
        count = add_runs(batch, i, vector->pending & lanes_in_patch(face, &patch, vector->column, vector->row), speed,
                         group, count);
    for (int i = 0; i < count; i += LANES) {
        vmask used = v_first(count - i);
        vfloat u = v_load(group->u + i) * patch.cells - patch.column,
               v = v_load(group->v + i) * patch.cells - patch.row;
        v_store(group->u + i, v_select(used, patch.turned ? 1 - u : u, v_splat(0.25f)));
        v_store(group->v + i, v_select(used, patch.turned ? 1 - v : v, v_splat(0.25f)));
    }
    group->points = (FacePoints){.count = count, .u = group->u, .v = group->v, .stride = SORTED_STRIDE};
    batch->sorted_end += count;
    return true;
}

SIMD_INLINE void unsort_planes(const PointBatch *batch, const float *sorted, int width, bool are_slopes, float *planes,
                               ptrdiff_t stride)
{
    for (const BatchVector *vector = batch->vectors; vector < batch->vectors + batch->vector_count;
         vector++, planes += LANES) {
        vfloat values[3] = {0}, speed = v_splat(1);
        for (const LaneRun *run = vector->runs; run < vector->runs + vector->run_count; run++) {
            vmask in_run = v_first(run->end_lane) & ~v_first(run->first_lane);
            speed = v_select(in_run, v_splat(run->speed), speed);
            UNROLLED
            for (ptrdiff_t i = 0; i < width; i++)
                values[i] = v_select(in_run, v_load(sorted + i * SORTED_STRIDE + run->source), values[i]);
        }
        UNROLLED
        for (int i = 0; i < width; i++)
            v_store(planes + i * stride, are_slopes ? values[i] * speed : values[i]);
    }
}

void batch_unsort(const PointBatch *batch, const float *sorted, int width, bool are_slopes, float *planes,
                  ptrdiff_t stride)
{
    if (width == 3)
        unsort_planes(batch, sorted, 3, are_slopes, planes, stride);
    else
        for (ptrdiff_t i = 0; i < width; i++)
            unsort_planes(batch, sorted + i * SORTED_STRIDE, 1, are_slopes, planes + i * stride, stride);
}
