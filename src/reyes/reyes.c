#include "reyes/hider.h"

typedef struct Thread {
    Render *render;
    Worker worker;
    unsigned number;
    GThread *handle;
} __attribute__((aligned(VECTOR_ALIGNMENT))) Thread;

static void worker_begin(Worker *worker, const Render *render)
{
    *worker = (Worker){
        .view = &render->view,
        .diagnostics = render->diagnostics,
        .shading = shading_new(render->view.frame->world, render->diagnostics),
        .scratch = arena_new(),
        .counting = render->options->stats != NULL,
        .stage = STAGE_SPLIT,
    };
    clock_gettime(CLOCK_MONOTONIC, &worker->stage_began);
}

static void *run_thread(void *data)
{
    Thread *thread = data;
    Worker *worker = &thread->worker;
    if (!worker->view)
        worker_begin(worker, thread->render);
    unsigned mode = cpu_flush_denormals();
    TreeNode *root = tree_survey(thread->render->tree, worker, thread->number);
    SIMD_PICK(render_buckets)(thread->render, worker, root);
    cpu_restore_mode(mode);
    worker_enter(worker, STAGE_WAIT);
    arena_free(worker->scratch);
    shading_free(worker->shading);
    return NULL;
}

static ReyesStats sum_stats(const Thread *threads, int count)
{
    ReyesStats sum = {0};
    int64_t measured = 0;
    for (const Thread *thread = threads; thread < threads + count; thread++) {
        const ReyesStats *stats = &thread->worker.stats;
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            sum.seconds[stage] += stats->seconds[stage];
        sum.grids += stats->grids;
        sum.micropolygons_diced += stats->micropolygons_diced;
        sum.micropolygons_shaded += stats->micropolygons_shaded;
        sum.sample_tests += stats->sample_tests;
        sum.sample_hits += stats->sample_hits;
        sum.mean_micropolygon_area += stats->mean_micropolygon_area;
        measured += thread->worker.micropolygons_measured;
    }
    sum.mean_micropolygon_area /= (double)MAX(measured, 1);
    return sum;
}

bool reyes_render(const Frame *frame, const ReyesOptions *options, Diagnostics *diagnostics)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Diagnostics) own_diagnostics = diagnostics_new_child(diagnostics);
    Render render = {.options = options, .diagnostics = own_diagnostics};
    view_init(&render.view, frame);
    render.has_solids = frame_has_solids(frame);
    render.pattern = pattern_make(arena, &render.view, view_is_blurred(&render.view));
    render.buckets = buckets_new(&render.view, MAX(options->threads, 1));

    int count = CLAMP(options->threads, 1, MAX(buckets_count(render.buckets), 1));
    Thread *threads = arena_alloc_vectors(arena, sizeof(Thread) * (size_t)count);
    for (int i = 0; i < count; i++)
        threads[i] = (Thread){.render = &render, .number = (unsigned)i};
    worker_begin(&threads[0].worker, &render);
    render.tree = tree_new(&threads[0].worker, render.buckets);

    for (int i = 1; i < count; i++)
        threads[i].handle = g_thread_new("bucket", run_thread, &threads[i]);
    run_thread(&threads[0]);
    for (int i = 1; i < count; i++)
        g_thread_join(threads[i].handle);

    if (options->stats)
        *options->stats = sum_stats(threads, count);
    bool whole = render.delivered == buckets_count(render.buckets);
    buckets_free(render.buckets);
    tree_free(render.tree);
    return whole;
}
