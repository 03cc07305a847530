#include "batch/queue.h"

#include "base/path.h"

enum {
    PIXELS_FOR_A_THREAD = 256 * 256, /* A frame with fewer for each core is faster beside others than shared out. */
    MOST_FACES_QUEUED = 250000,
};

struct Task {
    TaskQueue *queue;
    TaskOptions options;
    GHashTable *read_names; /* without their folders, which a search path leaves uncertain */
    GHashTable *writes;     /* from each path to its name */
    bool replaces;          /* a pass that writes over the files of an earlier one */
    bool started;
    int threads;
};

struct TaskQueue {
    GMutex lock;
    GCond changed;
    GThreadPool *pool;
    int threads, idle_threads;
    GQueue tasks; /* waiting or running, the oldest first */
    int64_t faces;
    GHashTable *written;
    GHashTable *spoiled; /* from each path to its name */
};

static bool is_large(const Task *task)
{
    return task->options.pixels >= (int64_t)PIXELS_FOR_A_THREAD * task->queue->threads;
}

/* The first of the files that the task may read. */
static const char *find_read(const Task *task, GHashTable *files)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, files);
    for (void *path = NULL, *name = NULL; g_hash_table_iter_next(&iterator, &path, &name);)
        if (g_hash_table_contains(task->read_names, name))
            return path;
    return NULL;
}

static gboolean is_in_table(void *key, void *value G_GNUC_UNUSED, void *table)
{
    return g_hash_table_contains(table, key);
}

static bool must_follow(const Task *task, const Task *earlier)
{
    return task->replaces || (earlier->options.is_pass && !task->options.is_pass) || find_read(task, earlier->writes) ||
           find_read(earlier, task->writes) || g_hash_table_find(task->writes, is_in_table, earlier->writes);
}

/* Returns the threads that the task may take now, or 0. */
static int threads_to_start(const TaskQueue *queue, const Task *task)
{
    for (const GList *link = queue->tasks.head; link->data != task; link = link->next)
        if (!((const Task *)link->data)->started || must_follow(task, link->data))
            return 0;
    int side_by_side = 1;
    for (const GList *link = queue->tasks.head; link; link = link->next) {
        const Task *other = link->data;
        side_by_side += other->started ? other->threads > 0 : other != task && !must_follow(other, task);
    }
    int share = is_large(task) ? queue->threads : MAX(1, queue->threads / side_by_side);
    return share <= queue->idle_threads ? share : 0;
}

static TaskStart wait_to_start(TaskQueue *queue, Task *task)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&queue->lock);
    while ((task->threads = threads_to_start(queue, task)) == 0)
        g_cond_wait(&queue->changed, &queue->lock);
    task->started = true;
    queue->idle_threads -= task->threads;
    g_cond_broadcast(&queue->changed);
    return (TaskStart){task, task->threads, find_read(task, queue->spoiled)};
}

static void release_threads(TaskQueue *queue, Task *task)
{
    queue->idle_threads += task->threads;
    task->threads = 0;
    g_cond_broadcast(&queue->changed);
}

void queue_release_threads(Task *task)
{
    g_mutex_lock(&task->queue->lock);
    release_threads(task->queue, task);
    g_mutex_unlock(&task->queue->lock);
}

static void retire(TaskQueue *queue, Task *task, bool written)
{
    g_mutex_lock(&queue->lock);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, task->writes);
    for (void *path = NULL, *name = NULL; g_hash_table_iter_next(&iterator, &path, &name);)
        if (written)
            g_hash_table_remove(queue->spoiled, path);
        else
            g_hash_table_insert(queue->spoiled, path, name);
    g_queue_remove(&queue->tasks, task);
    queue->faces -= task->options.faces;
    release_threads(queue, task);
    g_mutex_unlock(&queue->lock);

    g_hash_table_unref(task->read_names);
    g_hash_table_unref(task->writes);
    g_free(task);
}

static void run_task(void *data, void *queue)
{
    Task *task = data;
    TaskStart start = wait_to_start(queue, task);
    retire(queue, task, task->options.run(&start, task->options.data));
}

TaskQueue *queue_new(int threads)
{
    TaskQueue *queue = g_new0(TaskQueue, 1);
    g_mutex_init(&queue->lock);
    g_cond_init(&queue->changed);
    queue->pool = g_thread_pool_new(run_task, queue, -1, FALSE, NULL);
    queue->threads = queue->idle_threads = threads;
    queue->written = g_hash_table_new(NULL, NULL);
    queue->spoiled = g_hash_table_new(NULL, NULL);
    return queue;
}

static bool has_room_for(const TaskQueue *queue, const Task *task)
{
    int queued = (int)queue->tasks.length;
    return queued == 0 || (queued < (is_large(task) ? 3 : 2 * queue->threads + 1) &&
                           (!task->options.faces || queue->faces + task->options.faces <= MOST_FACES_QUEUED));
}

void queue_add(TaskQueue *queue, const TaskOptions *options)
{
    Task *task = g_new0(Task, 1);
    *task = (Task){.queue = queue,
                   .options = *options,
                   .read_names = g_hash_table_new(NULL, NULL),
                   .writes = g_hash_table_new(NULL, NULL)};
    for (const char *const *name = options->reads; *name; name++)
        g_hash_table_add(task->read_names, (char *)path_file_name(*name));
    for (const char *const *path = options->writes; *path; path++) {
        g_hash_table_insert(task->writes, (char *)*path, (char *)path_file_name(*path));
        task->replaces |= options->is_pass && !g_hash_table_add(queue->written, (char *)*path);
    }

    g_mutex_lock(&queue->lock);
    while (!has_room_for(queue, task))
        g_cond_wait(&queue->changed, &queue->lock);
    g_queue_push_tail(&queue->tasks, task);
    queue->faces += options->faces;
    g_cond_broadcast(&queue->changed);
    g_mutex_unlock(&queue->lock);
    g_thread_pool_push(queue->pool, task, NULL);
}

void queue_free(TaskQueue *queue)
{
    g_thread_pool_free(queue->pool, FALSE, TRUE);
    g_hash_table_unref(queue->spoiled);
    g_hash_table_unref(queue->written);
    g_cond_clear(&queue->changed);
    g_mutex_clear(&queue->lock);
    g_free(queue);
}
