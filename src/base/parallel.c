#include "base/parallel.h"

#include <glib.h>
#include <stdatomic.h>

typedef struct Loop {
    atomic_int next;
    int count;
    ParallelStep *step;
    void *data;
} Loop;

static void *take_steps(void *data)
{
    Loop *loop = data;
    for (int index = loop->next++; index < loop->count; index = loop->next++)
        loop->step(index, loop->data);
    return NULL;
}

int parallel_thread_count(int asked)
{
    return asked > 0 ? asked : (int)g_get_num_processors();
}

void parallel_for(int count, int threads, ParallelStep *step, void *data)
{
    Loop loop = {.count = count, .step = step, .data = data};
    int wanted = MIN(count, parallel_thread_count(threads));
    GSList *started = NULL;
    for (int i = 1; i < wanted; i++) {
        GThread *thread = g_thread_try_new("parallel", take_steps, &loop, NULL);
        if (thread)
            started = g_slist_prepend(started, thread);
    }
    take_steps(&loop);
    for (GSList *each = started; each; each = each->next)
        g_thread_join(each->data);
    g_slist_free(started);
}
