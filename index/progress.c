#include "index/progress.h"

bool progress_advance(struct progress *progress, uint64_t amount, GError **error)
{
    if (!progress)
        return true;
    progress->done += amount;
    if (progress->changed)
        progress->changed(progress);
    return !progress->is_cancelled || fail(error, TINE_ERROR_CANCELLED, "cancelled");
}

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
