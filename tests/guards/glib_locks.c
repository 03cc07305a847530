/*
 * GLib builds its locks on futexes, which ThreadSanitizer cannot see. `make check-tsan` has the linker send each call
 * through here (--wrap), to state the order that the call guarantees.
 */
#include <glib.h>

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,*-identifier-naming,*-macro-parentheses): the linker and the sanitizer
 * name these.
 */
void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define WRAP(result, name, ...)        \
    result __real_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__)

#define WRAP_LOCK(name, Lock)    \
    WRAP(void, name, Lock *lock) \
    {                            \
        __real_##name(lock);     \
        __tsan_acquire(lock);    \
    }

#define WRAP_UNLOCK(name, Lock)  \
    WRAP(void, name, Lock *lock) \
    {                            \
        __tsan_release(lock);    \
        __real_##name(lock);     \
    }

WRAP_LOCK(g_mutex_lock, GMutex)
WRAP_UNLOCK(g_mutex_unlock, GMutex)
WRAP_LOCK(g_rw_lock_reader_lock, GRWLock)
WRAP_UNLOCK(g_rw_lock_reader_unlock, GRWLock)
WRAP_LOCK(g_rw_lock_writer_lock, GRWLock)
WRAP_UNLOCK(g_rw_lock_writer_unlock, GRWLock)

WRAP(void, g_cond_wait, GCond *condition, GMutex *lock)
{
    __tsan_release(lock);
    __real_g_cond_wait(condition, lock);
    __tsan_acquire(lock);
}

WRAP(void, g_bit_lock, int *word, int bit)
{
    __real_g_bit_lock(word, bit);
    __tsan_acquire(word);
}

WRAP(gboolean, g_bit_trylock, int *word, int bit)
{
    gboolean taken = __real_g_bit_trylock(word, bit);
    if (taken)
        __tsan_acquire(word);
    return taken;
}

WRAP(void, g_bit_unlock, int *word, int bit)
{
    __tsan_release(word);
    __real_g_bit_unlock(word, bit);
}

WRAP(gboolean, g_once_init_enter, void *once)
{
    gboolean first = __real_g_once_init_enter(once);
    __tsan_acquire(once);
    return first;
}

WRAP(void, g_once_init_leave, void *once, gsize result)
{
    __tsan_release(once);
    __real_g_once_init_leave(once, result);
}

typedef struct OnceCall {
    GOnce *once;
    GThreadFunc function;
    void *argument;
} OnceCall;

static void *call_once(void *data)
{
    const OnceCall *call = data;
    void *result = call->function(call->argument);
    __tsan_release((void *)&call->once->status);
    return result;
}

WRAP(void *, g_once_impl, GOnce *once, GThreadFunc function, void *argument)
{
    void *result = __real_g_once_impl(once, call_once, &(OnceCall){once, function, argument});
    __tsan_acquire((void *)&once->status);
    return result;
}

/* A task starts after its push, and ends before its pool is freed. Two tasks are in no order. */
static char tasks_ended; /* the pool's own address would be forgotten when it is freed */

typedef struct PoolWork {
    GFunc function;
    void *data;
} PoolWork;

static void run_task(void *pushed, void *pool_work)
{
    __tsan_acquire(pushed);
    g_autofree void **task = pushed;
    const PoolWork *work = pool_work;
    work->function(*task, work->data);
    __tsan_release(&tasks_ended);
}

WRAP(GThreadPool *, g_thread_pool_new, GFunc function, void *data, int threads, gboolean exclusive, GError **error)
{
    /* Never freed, which this sanitizer does not mind. */
    PoolWork *work = g_memdup2(&(PoolWork){function, data}, sizeof(PoolWork));
    return __real_g_thread_pool_new(run_task, work, threads, exclusive, error);
}

WRAP(gboolean, g_thread_pool_push, GThreadPool *pool, void *task, GError **error)
{
    void **pushed = g_memdup2(&task, sizeof task);
    __tsan_release(pushed);
    return __real_g_thread_pool_push(pool, pushed, error);
}

WRAP(void, g_thread_pool_free, GThreadPool *pool, gboolean at_once, gboolean wait)
{
    __real_g_thread_pool_free(pool, at_once, wait);
    __tsan_acquire(&tasks_ended);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*,*-identifier-naming,*-macro-parentheses) */
