/* The programs that a batch goes through, in order. */
#include "gl/drawing.h"

#include <string.h>

/* All that OpenGL promises. */
enum { MOST_GROUPS = 65535 };

/* About the most samples that a thread should test. A GPU has threads to spare, and waits for the slowest. */
enum { GPU_TESTS = 32, SOFTWARE_TESTS = 256, MOST_SHARES = 64 };

typedef struct GroupJob {
    int grid, first, shares, unused;
} GroupJob;

/* A run of jobs for one program. */
typedef struct Launch {
    Program *program;
    int first, count;
    ReyesStage stage;
    int shares; /* the most that a job has */
} Launch;

bool dispatch_use(Drawing *drawing, Program *program)
{
    const char *complaint = drawing->refusal ? NULL : program_use(drawing->renderer->programs, program);
    if (complaint)
        drawing->refusal = complaint;
    return !drawing->refusal;
}

static void launch(Drawing *drawing, const Launch *launch, int argument)
{
    const Gl *gl = &drawing->device->gl;
    if (!launch->count || !dispatch_use(drawing, launch->program))
        return;
    device_mark(drawing->device, launch->stage);
    for (int done = 0; done < launch->count; done += MOST_GROUPS) {
        gl->Uniform4i(0, launch->first + done, argument, 0, 0);
        gl->DispatchCompute((GLuint)MIN(launch->count - done, MOST_GROUPS), (GLuint)launch->shares, 1);
    }
    device_order(drawing->device);
}

static Program *program_for(const Drawing *drawing, Pass pass, PassVariant variant)
{
    variant.extra_vectors = pass == PASS_DICE ? 0 : extra_vectors(&drawing->view);
    return programs_pass(drawing->renderer->programs, pass, variant);
}

void dispatch_over(Drawing *drawing, Pass pass, const int first[2], const int size[2])
{
    Program *program = program_for(drawing, pass, (PassVariant){.blurred = pass == PASS_GATHER && drawing->blurred});
    if (size[0] <= 0 || size[1] <= 0 || !dispatch_use(drawing, program))
        return;
    if (pass == PASS_GATHER)
        drawing->device->gl.Uniform4i(0, 0, first[0], first[1], size[0]);
    drawing->device->gl.DispatchCompute((GLuint)(1 + (size[0] - 1) / program_group_size(program)), (GLuint)size[1], 1);
    device_order(drawing->device);
}

static int compare(int a, int b)
{
    return (a > b) - (a < b);
}

/* A key's name breaks ties in depth, so grids are numbered in an order that depends on the scene alone. */
static int in_scene_order(const void *first, const void *second)
{
    const BatchEntry *a = first, *b = second;
    return a->head.rank != b->head.rank ? compare(a->head.rank, b->head.rank)
                                        : compare(a->head.tie_break, b->head.tie_break);
}

/* Through memory that the device reads in its own time, since glBufferSubData may wait for it. */
static void send(Drawing *drawing, int binding, Buffer *through, const GArray *list, size_t element_size)
{
    size_t size = element_size * list->len, step = g_array_get_element_size((GArray *)list);
    if (!drawing_reserve_mapped(drawing, through, size))
        return;
    for (guint k = 0; k < list->len; k++)
        memcpy((char *)through->mapped + k * element_size, list->data + k * step, element_size);
    device_reserve(drawing->device, binding, size, 0);
    device_copy(drawing->device, &drawing->device->buffers[binding], through, 0, size);
}

/* One launch for each program that the phase has. */
static void plan_phase(const GridBatch *batch, Phase phase, GArray *jobs, GArray *launches)
{
    g_autoptr(GHashTable) by_program = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (guint k = 0; k < batch->entries->len; k++) {
        const BatchEntry *entry = &g_array_index(batch->entries, BatchEntry, k);
        for (int number = 0; number < entry->stage_count; number++) {
            const PacketStage *stage = &g_array_index(batch->stages, PacketStage, entry->first_stage + number);
            if (stage->phase != phase)
                continue;
            GArray *alike = g_hash_table_lookup(by_program, stage->program);
            if (!alike)
                g_hash_table_insert(by_program, stage->program, alike = g_array_new(false, false, sizeof(GroupJob)));
            g_array_append_val(alike, ((GroupJob){.grid = (int)k, .first = stage->address}));
        }
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, by_program);
    for (void *program = NULL, *found = NULL; g_hash_table_iter_next(&each, &program, &found);) {
        const GArray *alike = found;
        ReyesStage stage = phase <= PHASE_NORMALS ? STAGE_DISPLACE : STAGE_SHADE;
        g_array_append_val(launches, ((Launch){program, (int)jobs->len, (int)alike->len, stage, 1}));
        g_array_append_vals(jobs, alike->data, alike->len);
    }
}

static bool is_general(const Head *head)
{
    return head->flags & (IS_TRIMMED | MAY_BE_CLEAR | IS_LAYERED) || head->presence_low > 0 || head->presence_high < 1;
}

static int shares_for(const Drawing *drawing, const Surface *surface)
{
    int samples = drawing->view.samples[0] * drawing->view.samples[1];
    float side = surface->side + (surface->blurred ? 3.f : 0.5f);
    float tests = drawing->device->is_software ? SOFTWARE_TESTS : GPU_TESTS;
    int shares = (int)float_clamp(side * side * (float)samples / tests, 1, MOST_SHARES);
    return surface->blurred ? MIN(shares, samples) : shares;
}

static Launch plan_sampling(const Drawing *drawing, const GridBatch *batch, PassVariant variant, GArray *jobs)
{
    Launch planned = {.first = (int)jobs->len, .stage = STAGE_SAMPLE};
    for (guint k = 0; k < batch->entries->len; k++) {
        const BatchEntry *entry = &g_array_index(batch->entries, BatchEntry, k);
        const Surface *surface = entry->node->surface;
        if (surface->blurred != variant.blurred || is_general(&entry->head) != variant.general)
            continue;
        planned.program = planned.program ? planned.program : program_for(drawing, PASS_SAMPLE, variant);
        int shares = shares_for(drawing, surface), step = program_group_size(planned.program);
        planned.shares = MAX(planned.shares, shares);
        for (int first = 0; first < entry->head.count; first += step)
            g_array_append_val(jobs, ((GroupJob){.grid = (int)k, .first = first, .shares = shares}));
    }
    planned.count = (int)jobs->len - planned.first;
    return planned;
}

static void gather(Drawing *drawing, const GridBatch *batch)
{
    device_mark(drawing->device, STAGE_SAMPLE);
    ScreenBound bound = bound_empty();
    for (guint k = 0; k < batch->entries->len; k++)
        bound = bound_union(bound, g_array_index(batch->entries, BatchEntry, k).node->bound);
    bound = bound_intersection(bound, drawing->strata);
    dispatch_over(drawing, PASS_GATHER, bound.min,
                  (int[]){bound.max[0] + 1 - bound.min[0], bound.max[1] + 1 - bound.min[1]});
}

void dispatch_batch(Drawing *drawing, GridBatch *batch)
{
    g_array_sort(batch->entries, in_scene_order);
    int grids = (int)batch->entries->len;
    g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(GroupJob));
    g_autoptr(GArray) launches = g_array_new(false, false, sizeof(Launch));
    g_array_append_val(launches,
                       ((Launch){program_for(drawing, PASS_DICE, (PassVariant){0}), 0, grids, STAGE_DICE, 1}));
    for (Phase phase = PHASE_DISPLACEMENT; phase <= PHASE_ATMOSPHERE; phase++)
        plan_phase(batch, phase, jobs, launches);
    g_array_append_val(launches,
                       ((Launch){program_for(drawing, PASS_PLACE, (PassVariant){0}), 0, grids, STAGE_DICE, 1}));
    Launch samplings[4] = {0};
    for (int k = 0; k < 4 && !drawing->rasterised; k++)
        samplings[k] = plan_sampling(drawing, batch, (PassVariant){.blurred = k & 1, .general = k >> 1}, jobs);
    send(drawing, HEADS, &batch->heads, batch->entries, sizeof(Head));
    send(drawing, JOBS, &batch->jobs, jobs, sizeof(GroupJob));

    for (guint k = 0; k < launches->len; k++)
        launch(drawing, &g_array_index(launches, Launch, k), 0);
    if (drawing->rasterised) {
        raster_draw(drawing, batch);
        return;
    }
    for (int pass = 0; pass < (drawing->device->has_wide_atomics ? 1 : 2); pass++)
        for (int k = 0; k < 4; k++)
            launch(drawing, &samplings[k], pass);
    gather(drawing, batch);
    const Picture *picture = &drawing->picture;
    if (batch->finds_cover)
        dispatch_over(drawing, PASS_COVER, picture->first_stratum, (int[]){picture->strata[0], picture->cells[1]});
}
