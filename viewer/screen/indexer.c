#include "viewer/screen/indexer.h"

#include "index/follower.h"

/* Drawing takes processor time from indexing, so it is done less and less often. */
#define FIRST_SHOWING_INTERVAL (10 * G_TIME_SPAN_MILLISECOND)
#define LAST_SHOWING_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)

enum {
    BRIEF_BYTES = 8 << 20
};

static void announce(struct progress *progress)
{
    struct indexer *indexer = (struct indexer *)progress;
    if (!atomic_exchange(&indexer->has_news, true))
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
    indexer->started_at = g_get_monotonic_time();
    return indexer;
}

static struct indexer *launch(struct indexer *indexer, const char *name, GThreadFunc work)
{
    g_autoptr(GError) cause = NULL;
    indexer->thread = g_thread_try_new(name, work, indexer, &cause);
    if (cause) {
        fail_to_start_thread(&indexer->error, cause);
        indexer->is_done = true;
    }
    return indexer;
}

struct indexer *indexer_follow(struct workspace *workspace, const struct workers *workers)
{
    return launch(indexer_new(workspace, workers), "follow", follow);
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
    return launch(indexer, "index", build);
}

bool indexer_may_end_soon(const struct indexer *indexer)
{
    return indexer->progress.done == 0 || indexer->progress.total <= BRIEF_BYTES;
}

bool indexer_take_news(struct indexer *indexer)
{
    int64_t now = g_get_monotonic_time();
    if (now < indexer->next_showing || !atomic_exchange(&indexer->has_news, false))
        return false;
    indexer->next_showing =
        now + CLAMP((now - indexer->started_at) / 4, FIRST_SHOWING_INTERVAL, LAST_SHOWING_INTERVAL);
    return true;
}

int indexer_patience(const struct indexer *indexer)
{
    int64_t rest = indexer->next_showing - g_get_monotonic_time();
    return indexer->has_news ? (int)MAX(rest / G_TIME_SPAN_MILLISECOND + 1, 0) : G_MAXINT;
}

bool indexer_finish(struct indexer *indexer, GError **error)
{
    bool is_stopped = !indexer->is_done;
    indexer->progress.is_cancelled = true;
    g_clear_pointer(&indexer->thread, g_thread_join);
    if (is_stopped)
        g_clear_error(&indexer->error);
    bool is_sound = !indexer->error;
    if (!is_sound)
        g_propagate_error(error, indexer->error);
    g_free(indexer);
    return is_sound;
}
