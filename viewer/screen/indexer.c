#include "viewer/screen/indexer.h"

#include "index/follower.h"

/* Drawing takes processor time from indexing, so it is done only this often. */
#define SHOWING_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)

static void announce(struct progress *progress)
{
    struct indexer *indexer = (struct indexer *)progress;
    if (!atomic_exchange(&indexer->has_news, true) || progress->changed)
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

static gpointer follow(gpointer indexer_pointer)
{
    struct indexer *indexer = indexer_pointer;
    struct follow_report report = {0};
    while (
        !report.has_ended && !indexer->progress.is_cancelled &&
        follower_poll(indexer->workspace->follower, &report, &indexer->progress, &indexer->error)) {
        if (report.has_news)
            announce(&indexer->progress);
        if (!report.is_behind && !report.has_ended)
            g_usleep(FOLLOW_PAUSE_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    }
    indexer->is_done = true;
    workers_wake(indexer->workers);
    return NULL;
}

static struct indexer *indexer_new(struct workspace *workspace, const struct workers *workers)
{
    struct indexer *indexer = g_new0(struct indexer, 1);
    indexer->workspace = workspace;
    indexer->workers = workers;
    return indexer;
}

struct indexer *indexer_follow(struct workspace *workspace, const struct workers *workers)
{
    struct indexer *indexer = indexer_new(workspace, workers);
    indexer->thread = g_thread_new("follow", follow, indexer);
    return indexer;
}

struct indexer *indexer_start(struct workspace *workspace, const struct workers *workers)
{
    bool is_needed = false;
    for (unsigned i = 0; i < workspace->trace_count; i++)
        is_needed |= !workspace->traces[i].is_indexed;
    if (!is_needed)
        return NULL;
    struct indexer *indexer = indexer_new(workspace, workers);
    indexer->progress.changed = announce;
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
