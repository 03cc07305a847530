#include "base/team.h"

#include "base/isa.h"

#include <glib.h>
#include <stdatomic.h>

/* In microseconds. */
enum { EAGER_WAIT = 500, CALLER_WAIT = 100, NAP = 50 };

struct Team {
    bool is_eager;
    GPtrArray *helpers;
    GMutex lock;
    GCond started;
    atomic_int loop; /* counts up, and is odd while one is open */
    atomic_int members, inside, sleepers;
    atomic_bool is_ending;

    atomic_int next;
    int count, threads;
    TeamStep *step;
    void *data;
};

static void take_steps(Team *team, int member)
{
    unsigned mode = cpu_flush_denormals();
    for (int index = team->next++; index < team->count; index = team->next++)
        team->step(index, member, team->data);
    cpu_restore_mode(mode);
}

static bool has_news(const Team *team, int seen)
{
    return team->loop > seen + 1 || team->is_ending;
}

static void wait_for_news(Team *team, int seen)
{
    for (gint64 end = g_get_monotonic_time() + EAGER_WAIT; team->is_eager && g_get_monotonic_time() < end; cpu_relax())
        if (has_news(team, seen))
            return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&team->lock);
    team->sleepers++;
    while (!has_news(team, seen))
        g_cond_wait(&team->started, &team->lock);
    team->sleepers--;
}

static void *help(void *data)
{
    Team *team = data;
    int member = ++team->members;
    for (int seen = -1; !team->is_ending; wait_for_news(team, seen)) {
        team->inside++;
        int loop = team->loop;
        if (loop & 1 && member < team->threads)
            take_steps(team, member);
        team->inside--;
        seen = (loop - 1) | 1;
    }
    return NULL;
}

static void wake(Team *team)
{
    if (!team->sleepers)
        return;
    g_mutex_lock(&team->lock);
    g_mutex_unlock(&team->lock);
    g_cond_broadcast(&team->started);
}

Team *team_new(bool is_eager)
{
    Team *team = g_new0(Team, 1);
    team->is_eager = is_eager;
    team->helpers = g_ptr_array_new();
    g_mutex_init(&team->lock);
    g_cond_init(&team->started);
    return team;
}

void team_free(Team *team)
{
    team->is_ending = true;
    wake(team);
    while (team->helpers->len)
        g_thread_join(g_ptr_array_steal_index_fast(team->helpers, 0));
    g_ptr_array_unref(team->helpers);
    g_mutex_clear(&team->lock);
    g_cond_clear(&team->started);
    g_free(team);
}

void team_for(Team *team, int count, int threads, TeamStep *step, void *data)
{
    team->next = 0;
    team->count = count;
    team->threads = threads;
    team->step = step;
    team->data = data;
    if (MIN(count, threads) <= 1) {
        take_steps(team, 0);
        return;
    }
    team->loop++;
    wake(team);
    while ((int)team->helpers->len < threads - 1)
        g_ptr_array_add(team->helpers, g_thread_new("team", help, team));
    take_steps(team, 0);

    /* A helper that has not woken by now is not waited for. */
    team->loop++;
    for (gint64 end = g_get_monotonic_time() + (team->is_eager ? EAGER_WAIT : CALLER_WAIT); team->inside; cpu_relax())
        if (g_get_monotonic_time() > end)
            g_usleep(NAP);
}
