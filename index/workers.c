#include "index/workers.h"

unsigned worker_count(void)
{
    return MIN(g_get_num_processors(), MOST_WORKERS);
}

void workers_run(unsigned count, GThreadFunc work, gpointer shares, size_t stride)
{
    GThread *threads[MOST_WORKERS] = {0};
    for (unsigned i = 1; i < count; i++)
        threads[i] = g_thread_try_new("worker", work, (char *)shares + i * stride, NULL);
    for (unsigned i = 0; i < count; i++) {
        if (threads[i])
            g_thread_join(threads[i]);
        else
            work((char *)shares + i * stride);
    }
}
