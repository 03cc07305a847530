/* Fills batches with packets, hands them to the device, and reads what it has to say of them. */
#include "gl/drawing.h"

#include <stdalign.h>
#include <string.h>

/* Batches start small and grow, so that the device soon has work, and its cover soon hides some. */
enum { FIRST_GRIDS = 1 << 9, MOST_GRIDS = 1 << 13 };

/* Threads take grids and room without a lock. Room that is asked for in vain stays taken. */
typedef struct Loading {
    Drawing *drawing;
    GridBatch *batch;
    FoundGrid *grids; /* those from `next` on are still to go */
    int count, most_grids;
    atomic_bool is_full;

    alignas(VECTOR_ALIGNMENT) atomic_int next;
    alignas(VECTOR_ALIGNMENT) atomic_size_t words, plane_words, vertices, entries;
} Loading;

/* Returns where the room starts, or -1. */
static int take_room(Drawing *drawing, atomic_size_t *taken, size_t wanted, size_t most)
{
    if (wanted > most)
        drawing->refusal = "one of its grids does not fit in the GPU's share of memory";
    size_t start = atomic_fetch_add(taken, wanted);
    return start + wanted <= most ? (int)start : -1;
}

static bool find_room(Loading *loading, Packet *packet)
{
    Drawing *drawing = loading->drawing;
    const Budget *budget = &drawing->device->budget;
    Head *head = &packet->head;
    int vectors = 1 + extra_vectors(&drawing->view) + (head->flags & MAY_BE_CLEAR ? 1 : 0) + head->pose_count;
    size_t plane_words = (size_t)packet->plane_count * (size_t)head->stride,
           vertices = (size_t)vectors * (size_t)head->count;
    head->packet = take_room(drawing, &loading->words, (size_t)packet->size, budget->packets / sizeof(Word));
    head->planes = take_room(drawing, &loading->plane_words, plane_words, budget->planes / sizeof(Word));
    head->vertices = take_room(drawing, &loading->vertices, vertices, budget->vertices / sizeof(float[4]));
    int entry = take_room(drawing, &loading->entries, 1, (size_t)loading->most_grids);
    return head->packet >= 0 && head->planes >= 0 && head->vertices >= 0 && entry >= 0;
}

static void load_grid(Loading *loading, Packer *packer, FoundGrid grid)
{
    Drawing *drawing = loading->drawing;
    Packet *packet = &packer->packet;
    packer_pack(packer, grid.node);
    if (packet->refusal) {
        drawing->refusal = packet->refusal;
        return;
    }
    if (drawing->quality.draft)
        packet->head.coarsest = INFINITY;
    if (packet->head.coarsest < INFINITY || drawing->options->stats)
        packet->head.flags |= IS_MEASURED;
    if (!find_room(loading, packet)) {
        loading->is_full = true;
        g_array_append_val(packer->grids, grid);
        return;
    }
    memcpy((Word *)loading->batch->packets.mapped + packet->head.packet, packet->words,
           sizeof(Word) * (size_t)packet->size);
    g_array_append_val(packer->entries,
                       ((BatchEntry){packet->head, grid.node, (int)packer->stages->len, (int)packet->stages->len}));
    g_array_append_vals(packer->stages, packet->stages->data, packet->stages->len);
}

static bool is_hidden(const Drawing *drawing, const TreeNode *node)
{
    if (drawing->cover->len == 0)
        return false;
    const int *corner = drawing->strata.min;
    ScreenBound part = bound_intersection(node->bound, drawing->strata);
    for (int y = (part.min[1] - corner[1]) / CELL_STRATA; y <= (part.max[1] - corner[1]) / CELL_STRATA; y++)
        for (int x = (part.min[0] - corner[0]) / CELL_STRATA; x <= (part.max[0] - corner[0]) / CELL_STRATA; x++)
            if (node->bound.z <= g_array_index(drawing->cover, float, y * drawing->picture.cells[0] + x))
                return false;
    return true;
}

static void load_grids(G_GNUC_UNUSED int index, int member, void *data)
{
    Loading *loading = data;
    while (!loading->is_full && !drawing_should_stop(loading->drawing)) {
        int next = loading->next++;
        if (next >= loading->count)
            return;
        if (!is_hidden(loading->drawing, loading->grids[next].node))
            load_grid(loading, &loading->drawing->packers[member], loading->grids[next]);
    }
}

/* Takes over what a thread has loaded, and puts back the grid that it had no room for. */
static void merge(Loading *loading, Packer *packer)
{
    GridBatch *batch = loading->batch;
    for (guint k = 0; k < packer->entries->len; k++)
        g_array_index(packer->entries, BatchEntry, k).first_stage += (int)batch->stages->len;
    g_array_append_vals(batch->entries, packer->entries->data, packer->entries->len);
    g_array_append_vals(batch->stages, packer->stages->data, packer->stages->len);
    if (packer->grids->len)
        loading->grids[--loading->next] = g_array_index(packer->grids, FoundGrid, 0);
    g_array_set_size(packer->entries, 0);
    g_array_set_size(packer->stages, 0);
    g_array_set_size(packer->grids, 0);
}

/* Takes as many of the grids as fit. */
static void load_batch(Loading *loading, GridBatch *batch)
{
    Drawing *drawing = loading->drawing;
    const Budget *budget = &drawing->device->budget;
    gint64 began = g_get_monotonic_time();
    /* Threads can crowd each other out of a batch altogether. One alone cannot. */
    int threads = loading->batch && loading->batch->entries->len == 0 ? 1 : drawing->threads;
    g_array_set_size(batch->entries, 0);
    g_array_set_size(batch->stages, 0);
    loading->batch = batch;
    loading->most_grids = CLAMP(2 * loading->most_grids, FIRST_GRIDS, MOST_GRIDS);
    loading->is_full = false;
    loading->words = loading->plane_words = loading->vertices = loading->entries = 0;
    if (loading->count - loading->next < loading->most_grids * 3 / 2)
        loading->most_grids *= 2;
    drawing_reserve_mapped(drawing, &batch->packets, budget->packets);
    team_for(drawing->renderer->team, MIN(threads, loading->count - loading->next), threads, load_grids, loading);

    loading->next = MIN(loading->next, loading->count);
    for (int k = 0; k < drawing->threads; k++)
        merge(loading, &drawing->packers[k]);
    batch->packets_size = MIN(loading->words * sizeof(Word), budget->packets);
    batch->planes_size = MIN(loading->plane_words * sizeof(Word), budget->planes);
    batch->vertices_size = MIN(loading->vertices * sizeof(float[4]), budget->vertices);
    /* The next batch is packed before this one is drawn, so only a later one can gain. */
    batch->finds_cover = !drawing->rasterised && loading->count - loading->next > (int)batch->entries->len;
    drawing_charge(drawing, STAGE_SPLIT, began);
}

static const char *explain(int trouble)
{
    if (trouble & TROUBLE_INDEX)
        return "a shader reaches outside an array";
    if (trouble & TROUBLE_TURNS)
        return "a loop is too long for the GPU";
    if (trouble & TROUBLE_MAP)
        return "a shader uses a map that cannot be opened beforehand";
    return "a shader prints, or uses a name that cannot be looked up beforehand";
}

void drawing_wait(Drawing *drawing, GLsync fence, const int *feedback)
{
    gint64 began = g_get_monotonic_time();
    bool is_sound = device_wait(drawing->device, fence);
    drawing_charge(drawing, STAGE_WAIT, began);
    if (!is_sound)
        drawing->refusal = "the driver has failed, or is out of memory";
    else if (feedback[FEEDBACK_TROUBLE])
        drawing->refusal = explain(feedback[FEEDBACK_TROUBLE]);
    else
        drawing->fragments_asked = (uint32_t)feedback[FEEDBACK_FRAGMENTS];
}

static void read_shape(Drawing *drawing, TreeNode *node, const float found[4])
{
    GridShape shape = {(int)fabsf(found[0]), found[1], {found[2], found[3]}, true};
    int64_t micropolygons = 0;
    for (const DicePlan *plan = node->plans; plan < node->plans + node->plan_count; plan++)
        micropolygons += (int64_t)plan->rates[0] * plan->rates[1];
    drawing->stats.grids++;
    drawing->stats.micropolygons_diced += micropolygons;
    drawing->stats.micropolygons_shaded += micropolygons;
    if (found[0] < 0) {
        g_array_append_val(drawing->held, ((Held){node, shape}));
    } else {
        drawing->stats.mean_micropolygon_area += shape.area;
        drawing->micropolygons_measured += shape.count;
    }
}

static void finish_batch(Drawing *drawing, GridBatch *batch)
{
    if (!batch->fence)
        return;
    drawing_wait(drawing, g_steal_pointer(&batch->fence), batch->feedback.mapped);
    const float *shapes = (const float *)batch->feedback.mapped + drawing->picture.shapes;
    if (batch->finds_cover)
        g_array_append_vals(g_array_set_size(drawing->cover, 0), (const float *)batch->feedback.mapped + FEEDBACK_CELLS,
                            (guint)(drawing->picture.shapes - FEEDBACK_CELLS));
    for (guint k = 0; k < batch->entries->len && !drawing->refusal; k++)
        read_shape(drawing, g_array_index(batch->entries, BatchEntry, k).node, shapes + 4 * (size_t)k);
}

static void send_batch(Drawing *drawing, GridBatch *batch)
{
    Device *device = drawing->device;
    size_t feedback = sizeof(Word) * ((size_t)drawing->picture.shapes + 4 * (size_t)batch->entries->len);
    if (!maps_upload(drawing->renderer->maps))
        drawing->refusal = "a texture cannot be read whole";
    drawing_reserve_mapped(drawing, &batch->feedback, feedback);
    if (drawing_should_stop(drawing) || batch->entries->len == 0)
        return;
    device_reserve(device, FEEDBACK, feedback, sizeof(Word) * FEEDBACK_CELLS);
    device_reserve(device, PLANES, batch->planes_size, 0);
    device_reserve(device, VERTICES, batch->vertices_size, 0);
    device_reserve(device, PACKETS, batch->packets_size, 0);
    device_mark(device, STAGE_DICE);
    device_copy(device, &device->buffers[PACKETS], &batch->packets, 0, batch->packets_size);
    dispatch_batch(drawing, batch);
    device_copy(device, &batch->feedback, &device->buffers[FEEDBACK], 0, feedback);
    device_mark(device, STAGE_COUNT);
    batch->fence = device_fence(device);
}

void draw_grids(Drawing *drawing, GArray *grids)
{
    Loading loading = {.drawing = drawing, .grids = (FoundGrid *)grids->data, .count = (int)grids->len};
    GridBatch *batches = drawing->renderer->batches;
    int turn = 0;
    for (; loading.next < loading.count && !drawing_should_stop(drawing) && !tile_has_overflowed(drawing); turn ^= 1) {
        finish_batch(drawing, &batches[turn]);
        load_batch(&loading, &batches[turn]);
        send_batch(drawing, &batches[turn]);
    }
    finish_batch(drawing, &batches[turn]);
    finish_batch(drawing, &batches[!turn]);
}
