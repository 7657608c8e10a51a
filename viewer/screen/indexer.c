#include "viewer/screen/indexer.h"

/* Drawing takes processor time from indexing, so it is done only this often. */
#define SHOWING_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)

static void announce(struct progress *progress)
{
    struct indexer *indexer = (struct indexer *)progress;
    indexer->has_news = true;
    workers_wake(indexer->workers);
}

static gpointer build(gpointer indexer_pointer)
{
    struct indexer *indexer = indexer_pointer;
    workspace_build(indexer->workspace, &indexer->progress, &indexer->error);
    indexer->is_done = true;
    workers_wake(indexer->workers);
    return NULL;
}

struct indexer *indexer_start(struct workspace *workspace, const struct workers *workers)
{
    bool is_needed = false;
    for (unsigned i = 0; i < workspace->trace_count; i++)
        is_needed |= !workspace->traces[i].is_indexed;
    if (!is_needed)
        return NULL;
    struct indexer *indexer = g_new0(struct indexer, 1);
    indexer->progress.changed = announce;
    indexer->workspace = workspace;
    indexer->workers = workers;
    indexer->thread = g_thread_new("index", build, indexer);
    return indexer;
}

bool indexer_take_news(struct indexer *indexer)
{
    int64_t now = g_get_monotonic_time();
    if (now < indexer->next_showing || !atomic_exchange(&indexer->has_news, false))
        return false;
    indexer->next_showing = now + SHOWING_INTERVAL;
    return true;
}

bool indexer_finish(struct indexer *indexer, GError **error)
{
    bool is_stopped = !indexer->is_done;
    indexer->progress.is_cancelled = true;
    g_thread_join(indexer->thread);
    if (is_stopped)
        g_clear_error(&indexer->error);
    bool is_sound = !indexer->error;
    if (!is_sound)
        g_propagate_error(error, indexer->error);
    g_free(indexer);
    return is_sound;
}
