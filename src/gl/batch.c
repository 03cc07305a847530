/* Fills batches with packets, hands them to the device, and reads what it has to say of them. */
#include "gl/drawing.h"

#include <string.h>

enum { MOST_GRIDS = 1 << 16 };

typedef struct Loading {
    Drawing *drawing;
    Batch *batch;
    GMutex lock;
    Node **nodes; /* those that are still to go; threads take them from `next` on */
    int count;
    atomic_int next;
    atomic_bool is_full;
    GPtrArray *left_over; /* taken, but too late */
} Loading;

static size_t vertex_count(const Drawing *drawing, const Head *head)
{
    int vectors = 1 + extra_vectors(&drawing->view) + (head->flags & MAY_BE_CLEAR ? 1 : 0) + head->pose_count;
    return (size_t)vectors * (size_t)head->count;
}

/* The caller holds the lock. */
static bool find_room(Loading *loading, Node *node, Packet *packet)
{
    Batch *batch = loading->batch;
    const Budget *budget = &loading->drawing->device->budget;
    Head *head = &packet->head;
    size_t words = batch->words + (size_t)packet->size;
    size_t plane_words = batch->plane_words + (size_t)packet->plane_count * (size_t)head->stride;
    size_t vertices = batch->vertex_count + vertex_count(loading->drawing, head);
    if (words * sizeof(Word) > budget->packets || plane_words * sizeof(Word) > budget->planes ||
        vertices * sizeof(float[4]) > budget->vertices || batch->entries->len == MOST_GRIDS)
        return false;

    head->packet = (int)batch->words;
    head->planes = (int)batch->plane_words;
    head->vertices = (int)batch->vertex_count;
    batch->words = words;
    batch->plane_words = plane_words;
    batch->vertex_count = vertices;
    Entry entry = {*head, node, (int)batch->entries->len};
    g_array_append_val(batch->entries, entry);
    for (guint k = 0; k < packet->stages->len; k++)
        g_array_index(packet->stages, Stage, k).grid = entry.number;
    g_array_append_vals(batch->stages, packet->stages->data, packet->stages->len);
    return true;
}

static void load_grid(Loading *loading, Packer *packer, Node *node)
{
    Drawing *drawing = loading->drawing;
    Packet *packet = &packer->packet;
    packer_pack(packer, node);
    if (packet->refusal) {
        drawing->refusal = packet->refusal;
        return;
    }
    if (drawing->quality.draft)
        packet->head.coarsest = INFINITY;
    if (packet->head.coarsest < INFINITY || drawing->options->stats)
        packet->head.flags |= IS_MEASURED;

    g_mutex_lock(&loading->lock);
    bool fits = find_room(loading, node, packet);
    if (!fits) {
        loading->is_full = true;
        g_ptr_array_add(loading->left_over, node);
        if (loading->batch->entries->len == 0)
            drawing->refusal = "one of its grids does not fit in the GPU's share of memory";
    }
    g_mutex_unlock(&loading->lock);
    if (fits)
        memcpy((Word *)loading->batch->packets.mapped + packet->head.packet, packet->words,
               sizeof(Word) * (size_t)packet->size);
}

static void load_grids(G_GNUC_UNUSED int index, int member, void *data)
{
    Loading *loading = data;
    while (!loading->is_full && !drawing_should_stop(loading->drawing)) {
        int next = loading->next++;
        if (next >= loading->count)
            return;
        load_grid(loading, &loading->drawing->packers[member], loading->nodes[next]);
    }
}

/* Takes as many of the nodes as fit. */
static void load_batch(Loading *loading, Batch *batch)
{
    Drawing *drawing = loading->drawing;
    batch->words = batch->plane_words = batch->vertex_count = 0;
    g_array_set_size(batch->entries, 0);
    g_array_set_size(batch->stages, 0);
    loading->batch = batch;
    loading->is_full = false;
    if (!device_reserve_mapped(drawing->device, &batch->packets, drawing->device->budget.packets))
        drawing->refusal = "the driver is out of memory";
    team_for(drawing->renderer->team, MIN(drawing->threads, loading->count - loading->next), drawing->threads,
             load_grids, loading);

    loading->next = MIN(loading->next, loading->count);
    while (loading->left_over->len)
        loading->nodes[--loading->next] = g_ptr_array_steal_index_fast(loading->left_over, 0);
}

static const char *explain(int trouble)
{
    if (trouble & TROUBLE_INDEX)
        return "a shader reaches outside an array";
    if (trouble & TROUBLE_TURNS)
        return "a loop is too long for the GPU";
    if (trouble & TROUBLE_MAP)
        return "a shader uses a map that cannot be opened beforehand";
    return "a shader prints, or works on strings that are known only while shading";
}

void drawing_wait(Drawing *drawing, GLsync fence, const int *feedback)
{
    if (!device_wait(drawing->device, fence))
        drawing->refusal = "the driver has failed, or is out of memory";
    else if (feedback[FEEDBACK_TROUBLE])
        drawing->refusal = explain(feedback[FEEDBACK_TROUBLE]);
    else
        drawing->fragments_asked = (uint32_t)feedback[FEEDBACK_FRAGMENTS];
}

static void read_shape(Drawing *drawing, Node *node, const float found[4])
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

static void finish_batch(Drawing *drawing, Batch *batch)
{
    if (!batch->fence)
        return;
    drawing_wait(drawing, g_steal_pointer(&batch->fence), batch->feedback.mapped);
    const float *shapes = (const float *)batch->feedback.mapped + FEEDBACK_SHAPES;
    for (guint k = 0; k < batch->entries->len && !drawing->refusal; k++)
        read_shape(drawing, g_array_index(batch->entries, Entry, k).node, shapes + 4 * (size_t)k);
}

static void send_batch(Drawing *drawing, Batch *batch)
{
    Device *device = drawing->device;
    size_t feedback = sizeof(Word) * (FEEDBACK_SHAPES + 4 * (size_t)batch->entries->len);
    if (!maps_upload(drawing->renderer->maps))
        drawing->refusal = "a texture cannot be read whole";
    if (!device_reserve_mapped(device, &batch->feedback, feedback))
        drawing->refusal = "the driver is out of memory";
    if (drawing_should_stop(drawing) || batch->entries->len == 0)
        return;
    device_reserve(device, FEEDBACK, feedback, sizeof(Word) * FEEDBACK_SHAPES);
    device_reserve(device, PLANES, sizeof(Word) * batch->plane_words, 0);
    device_reserve(device, VERTICES, sizeof(float[4]) * batch->vertex_count, 0);
    device_reserve(device, PACKETS, sizeof(Word) * batch->words, 0);
    device_mark(device, STAGE_DICE);
    device_copy(device, &device->buffers[PACKETS], &batch->packets, sizeof(Word) * batch->words);
    dispatch_batch(drawing, batch);
    device_copy(device, &batch->feedback, &device->buffers[FEEDBACK], feedback);
    device_mark(device, STAGE_COUNT);
    batch->fence = device_fence(device);
}

void draw_grids(Drawing *drawing, const GPtrArray *grids)
{
    g_autoptr(GPtrArray) left_over = g_ptr_array_new();
    Loading loading = {
        .drawing = drawing, .nodes = (Node **)grids->pdata, .count = (int)grids->len, .left_over = left_over};
    g_mutex_init(&loading.lock);
    Batch *batches = drawing->renderer->batches;
    int turn = 0;
    for (; loading.next < loading.count && !drawing_should_stop(drawing) && !tile_has_overflowed(drawing); turn ^= 1) {
        finish_batch(drawing, &batches[turn]);
        load_batch(&loading, &batches[turn]);
        send_batch(drawing, &batches[turn]);
    }
    finish_batch(drawing, &batches[turn]);
    finish_batch(drawing, &batches[!turn]);
    g_mutex_clear(&loading.lock);
}
