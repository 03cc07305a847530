#include "reyes/buckets.h"

#include <stdatomic.h>

/* About this many strata a side keep a bucket's samples in a core's own cache. */
enum { IDEAL_STRATA = 160, IDEAL_LAYERED_STRATA = 84, SMALLEST_BUCKET = 8, LARGEST_BUCKET = 64 };

/* Along a side, whatever the scene asks for. */
enum { MOST_STRATA = 768, MOST_MICROPOLYGONS = 256 };

/* Neighbours share grids, so a thread takes a few in a row while there are plenty. */
enum { LONGEST_RUN = 4 };

typedef struct Retired {
    struct Retired *next;
    Arena *arena;
} Retired;

typedef struct Row {
    atomic_int unfinished;
    _Atomic(Retired *) retired;
} Row;

struct Buckets {
    const View *view;
    PixelRect crop;
    int size, columns, row_count, threads;
    atomic_int next;

    Row *rows;
    GMutex lock;
    int finished_rows;
};

static bool is_mostly_clear(const Frame *frame)
{
    int clear = 0;
    for (int i = 0; i < frame->primitive_count; i++) {
        const Primitive *primitive = &frame->primitives[i];
        clear += primitive->attributes->opacity[0] < 1 || !material_traits(primitive->poses->material)->opaque_if_os_is;
    }
    return 2 * clear > frame->primitive_count;
}

/* A thread holds a bucket's samples, and all threads hold a row's grids. */
static int largest_size(const View *view)
{
    float finest = INFINITY;
    for (int i = 0; i < view->frame->primitive_count; i++)
        finest = float_min(view->frame->primitives[i].attributes->shading_rate, finest);
    int strata = MOST_STRATA / MAX(view->samples[0], view->samples[1]);
    return MAX((int)float_min(MOST_MICROPOLYGONS * sqrtf(finest), (float)strata) & ~3, SMALLEST_BUCKET);
}

static int choose_size(const View *view)
{
    int largest = largest_size(view);
    if (view->frame->sampling.bucket_size > 0)
        return MIN(view->frame->sampling.bucket_size, largest);
    int samples = MAX(view->samples[0], view->samples[1]), reach = MAX(view->filter_reach[0], view->filter_reach[1]);
    /* A bucket samples its own margin, so a wide filter wants a large one. */
    int size = MAX(is_mostly_clear(view->frame) ? IDEAL_LAYERED_STRATA : IDEAL_STRATA, 12 * reach) / samples;
    return CLAMP(size & ~3, SMALLEST_BUCKET, MIN(largest, LARGEST_BUCKET));
}

Buckets *buckets_new(const View *view, int threads)
{
    Buckets *buckets = g_new0(Buckets, 1);
    buckets->view = view;
    buckets->crop = view->frame->crop;
    buckets->threads = threads;
    buckets->size = choose_size(view);
    buckets->columns = (buckets->crop.x_end - buckets->crop.x_min + buckets->size - 1) / buckets->size;
    buckets->row_count = (buckets->crop.y_end - buckets->crop.y_min + buckets->size - 1) / buckets->size;
    buckets->rows = g_new0(Row, buckets->row_count + 1);
    for (int i = 0; i < buckets->row_count; i++)
        buckets->rows[i].unfinished = buckets->columns;
    g_mutex_init(&buckets->lock);
    return buckets;
}

static void release_row(Row *row)
{
    for (Retired *retired = atomic_exchange(&row->retired, NULL), *next; retired; retired = next) {
        next = retired->next;
        arena_free(retired->arena);
        g_free(retired);
    }
}

void buckets_free(Buckets *buckets)
{
    for (int i = 0; i <= buckets->row_count; i++)
        release_row(&buckets->rows[i]);
    g_mutex_clear(&buckets->lock);
    g_free(buckets->rows);
    g_free(buckets);
}

int buckets_count(const Buckets *buckets)
{
    return buckets->columns * buckets->row_count;
}

int buckets_size(const Buckets *buckets)
{
    return buckets->size;
}

static ScreenBound strata_of(const View *view, PixelRect pixels)
{
    const int *samples = view->samples, *reach = view->filter_reach;
    return (ScreenBound){
        {(pixels.x_min * samples[0]) & ~3, (pixels.y_min * samples[1]) & ~3},
        {(pixels.x_end * samples[0] + 2 * reach[0] - 1) | 3, (pixels.y_end * samples[1] + 2 * reach[1] - 1) | 3},
        -INFINITY,
    };
}

ScreenBound buckets_extent(const Buckets *buckets)
{
    return strata_of(buckets->view, buckets->crop);
}

bool buckets_take(Buckets *buckets, int *first, int *end)
{
    int count = buckets_count(buckets);
    int run = CLAMP((count - buckets->next) / (8 * buckets->threads), 1, LONGEST_RUN);
    *first = atomic_fetch_add(&buckets->next, run);
    *end = MIN(*first + run, count);
    return *first < count;
}

Bucket buckets_get(const Buckets *buckets, int number)
{
    Bucket bucket = {.row = number / buckets->columns};
    int x = buckets->crop.x_min + number % buckets->columns * buckets->size;
    int y = buckets->crop.y_min + bucket.row * buckets->size;
    bucket.pixels =
        (PixelRect){x, y, MIN(x + buckets->size, buckets->crop.x_end), MIN(y + buckets->size, buckets->crop.y_end)};
    bucket.strata = strata_of(buckets->view, bucket.pixels);
    return bucket;
}

void buckets_finish(Buckets *buckets, const Bucket *bucket)
{
    if (--buckets->rows[bucket->row].unfinished)
        return;
    g_mutex_lock(&buckets->lock);
    int first = buckets->finished_rows;
    while (buckets->finished_rows < buckets->row_count && !buckets->rows[buckets->finished_rows].unfinished)
        buckets->finished_rows++;
    int end = buckets->finished_rows;
    g_mutex_unlock(&buckets->lock);
    for (int i = first; i < end; i++)
        release_row(&buckets->rows[i]);
}

static Arena *arena_until(Row *row)
{
    Arena *arena = arena_new();
    Retired *retired = g_new(Retired, 1);
    *retired = (Retired){row->retired, arena};
    while (!atomic_compare_exchange_weak(&row->retired, &retired->next, retired))
        ;
    return arena;
}

/* Buckets overlap by the filter's reach, so this leaves out the strata that the neighbours sample too. */
static bool is_seen_alone(const View *view, const Bucket *bucket, const ScreenBound *bound)
{
    const PixelRect *own = &bucket->pixels;
    ScreenBound neighbours = strata_of(view, (PixelRect){own->x_end, own->y_end, own->x_min, own->y_min});
    return neighbours.max[0] < bound->min[0] && neighbours.max[1] < bound->min[1] &&
           bound->max[0] < neighbours.min[0] && bound->max[1] < neighbours.min[1];
}

static Arena *passing_memory(Buckets *buckets, Worker *worker, const Bucket *current)
{
    __auto_type passing = &worker->passing;
    if (!passing->arena)
        passing->arena = arena_until(&buckets->rows[buckets->row_count]);
    else if (passing->x != current->pixels.x_min || passing->y != current->pixels.y_min)
        arena_reset(passing->arena);
    passing->x = current->pixels.x_min;
    passing->y = current->pixels.y_min;
    return passing->arena;
}

Arena *buckets_memory(Buckets *buckets, Worker *worker, const Bucket *current, ScreenBound bound)
{
    if (current && is_seen_alone(buckets->view, current, &bound))
        return passing_memory(buckets, worker, current);
    int last_row = ((bound.max[1] | 3) / buckets->view->samples[1] - buckets->crop.y_min) / buckets->size;
    int row = current ? CLAMP(last_row, current->row, buckets->row_count - 1) : buckets->row_count;
    __auto_type remembered = &worker->lasting[row % REMEMBERED_ROWS];
    if (!remembered->arena || remembered->row != row)
        remembered->arena = arena_until(&buckets->rows[row]);
    remembered->row = row;
    return remembered->arena;
}
