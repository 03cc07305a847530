#include "gl/team.h"

#include "base/isa.h"

#include <glib.h>
#include <stdatomic.h>

struct Team {
    GThreadPool *pool;
    GMutex lock;
    GCond finished;
    int helpers; /* that have yet to finish */

    atomic_int next, members;
    int count;
    TeamStep *step;
    void *data;
};

static void take_steps(Team *team)
{
    unsigned mode = cpu_flush_denormals();
    int member = team->members++;
    for (int index = team->next++; index < team->count; index = team->next++)
        team->step(index, member, team->data);
    cpu_restore_mode(mode);
}

static void help(void *data, G_GNUC_UNUSED void *unused)
{
    Team *team = data;
    take_steps(team);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&team->lock);
    if (--team->helpers == 0)
        g_cond_signal(&team->finished);
}

Team *team_new(void)
{
    Team *team = g_new0(Team, 1);
    team->pool = g_thread_pool_new(help, NULL, 0, true, NULL);
    g_mutex_init(&team->lock);
    g_cond_init(&team->finished);
    return team;
}

void team_free(Team *team)
{
    g_thread_pool_free(team->pool, false, true);
    g_mutex_clear(&team->lock);
    g_cond_clear(&team->finished);
    g_free(team);
}

void team_for(Team *team, int count, int threads, TeamStep *step, void *data)
{
    int helpers = MAX(MIN(count, threads) - 1, 0);
    if (helpers > g_thread_pool_get_max_threads(team->pool))
        g_thread_pool_set_max_threads(team->pool, helpers, NULL);
    helpers = MIN(helpers, (int)g_thread_pool_get_num_threads(team->pool));
    team->helpers = helpers;
    team->next = team->members = 0;
    team->count = count;
    team->step = step;
    team->data = data;
    for (int k = 0; k < helpers; k++)
        g_thread_pool_push(team->pool, team, NULL);
    take_steps(team);

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&team->lock);
    while (team->helpers)
        g_cond_wait(&team->finished, &team->lock);
}
