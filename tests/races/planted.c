/* usage: planted [race]. Two jobs of a pool add to one number: under a lock, or else in a race. */
#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    JOBS = 2
};

static GMutex lock;
static bool is_locking;
static int sum;

/* Relaxed, it keeps the jobs side by side and orders nothing. */
static void meet(atomic_int *arrived)
{
    atomic_fetch_add_explicit(arrived, 1, memory_order_relaxed);
    while (atomic_load_explicit(arrived, memory_order_relaxed) < JOBS)
        g_thread_yield();
}

static void add(gpointer job, gpointer finished)
{
    static atomic_int started, added;
    meet(&started);
    if (is_locking)
        g_mutex_lock(&lock);
    sum += *(int *)job;
    if (is_locking)
        g_mutex_unlock(&lock);
    meet(&added);
    g_async_queue_push(finished, job);
}

int main(int argc, G_GNUC_UNUSED char **argv)
{
    is_locking = argc == 1;
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    GThreadPool *pool = g_thread_pool_new(add, finished, JOBS, true, NULL);
    for (int i = 0; i < JOBS; i++)
        g_thread_pool_push(pool, g_memdup2(&(int){1}, sizeof(int)), NULL);
    for (int i = 0; i < JOBS; i++)
        g_free(g_async_queue_pop(finished));
    bool is_right = sum == JOBS;
    g_thread_pool_free(pool, false, true);
    return !is_right;
}
