#include "index/follower.h"

#include "index/ingest/builder.h"
#include "index/ingest/keeper.h"
#include "parser/live/watch.h"

enum {
    MOST_POLLED_BYTES = 64 << 20,
    /* A poll that finds so much may have been holding up a pipe's writer. */
    BUSY_POLL_BYTES = 32 << 10
};

struct followed {
    struct trace *trace;
    struct watch *watch; /* opened by the first poll, since a named pipe waits for its writer */
    struct writer *writer;
    struct keeper *keeper;
};

struct follower {
    GArray *traces; /* struct followed */
    struct builder *builder;
    GAsyncQueue *notices;
    uint64_t retained_bytes;
    int64_t pid;
    bool is_unasked, should_stop;
};

static void followed_clear(struct followed *followed)
{
    g_clear_pointer(&followed->watch, watch_close);
    writer_free(followed->writer);
}

static struct followed *followed_at(const struct follower *follower, unsigned place)
{
    return &g_array_index(follower->traces, struct followed, place);
}

struct follower *follower_new(struct workspace *workspace, const struct workspace_options *options)
{
    uint64_t retained = options->retained_bytes ? options->retained_bytes : DEFAULT_RETAINED_BYTES;
    g_autoptr(GArray) traces = g_array_new(false, false, sizeof(struct followed));
    g_array_set_clear_func(traces, (GDestroyNotify)followed_clear);
    for (unsigned i = 0; i < workspace->trace_count; i++) {
        struct followed followed = {.trace = &workspace->traces[i]};
        if (!followed.trace->is_followed)
            continue;
        followed.writer =
            writer_new(followed.trace->catalog, followed.trace->store, trace_name(followed.trace));
        followed.keeper = writer_follow(followed.writer, retained);
        g_array_append_val(traces, followed);
    }
    if (traces->len == 0)
        return NULL;
    struct follower *follower = g_new(struct follower, 1);
    *follower = (struct follower){.traces = g_steal_pointer(&traces),
                                  .builder = builder_new(),
                                  .notices = g_async_queue_new_full(g_free),
                                  .retained_bytes = retained,
                                  .pid = options->pid,
                                  .is_unasked = options->following == FOLLOW_PIPES};
    return follower;
}

void follower_free(struct follower *follower)
{
    builder_free(follower->builder);
    g_array_unref(follower->traces);
    g_async_queue_unref(follower->notices);
    g_free(follower);
}

static bool tidy(struct follower *follower, struct followed *followed, struct follow_report *report,
                 GError **error)
{
    const struct catalog *catalog = followed->trace->catalog;
    uint64_t dropped = catalog->events_dropped;
    if (!keeper_tidy(followed->keeper, error))
        return false;
    report->has_news |= catalog->events_dropped > dropped;
    if (dropped == 0 && catalog->events_dropped > 0) {
        g_autofree char *size =
            g_format_size_full(follower->retained_bytes, G_FORMAT_SIZE_IEC_UNITS);
        g_async_queue_push(
            follower->notices,
            g_strdup_printf("%s: dropping the oldest events, to stay within the retention "
                            "of %s (see --retain)",
                            trace_name(followed->trace), size));
    }
    return true;
}

static bool open_watch(struct follower *follower, struct followed *followed, GError **error)
{
    const struct watch_options options = {
        .mask = followed->trace->mask, .pid = follower->pid, .notices = follower->notices};
    followed->watch = watch_open(followed->trace->operand, &options, error);
    return followed->watch != NULL;
}

static bool read_news(struct follower *follower, struct followed *followed,
                      struct follow_report *report, struct progress *progress, GError **error)
{
    if (follower->should_stop)
        watch_stop(followed->watch);
    if (!watch_poll(followed->watch, progress ? &progress->is_cancelled : NULL))
        return true;
    struct supply *supply = watch_supply(followed->watch);
    uint64_t offset = supply->offset;
    uint64_t most_bytes = MIN(follower->retained_bytes / KEPT_ERAS + 1, MOST_POLLED_BYTES);
    enum step step =
        builder_run(follower->builder, supply, followed->writer, most_bytes, progress, error);
    followed->trace->is_indexed = step == STEP_DONE;
    report->has_news |= writer_take_news(followed->writer);
    report->is_behind |= step == STEP_MORE || supply->offset - offset >= BUSY_POLL_BYTES ||
                         watch_is_behind(followed->watch);
    return step != STEP_FAILED;
}

/* A log does not show that its JVM has ended, but a recording that is followed with it does. */
static bool have_jvms_ended(const struct follower *follower)
{
    bool saw_exit = false;
    for (unsigned i = 0; i < follower->traces->len; i++) {
        const struct followed *followed = followed_at(follower, i);
        if (!followed->trace->is_indexed && watch_has_jvm(followed->watch))
            return false;
        saw_exit |= watch_saw_exit(followed->watch);
    }
    return saw_exit;
}

bool follower_poll(struct follower *follower, struct follow_report *report,
                   struct progress *progress, GError **error)
{
    *report = (struct follow_report){0};
    for (unsigned i = 0; i < follower->traces->len; i++) {
        struct followed *followed = followed_at(follower, i);
        if ((!followed->watch && !open_watch(follower, followed, error)) ||
            !tidy(follower, followed, report, error) ||
            (!followed->trace->is_indexed &&
             !read_news(follower, followed, report, progress, error)))
            return false;
    }
    follower->should_stop |= have_jvms_ended(follower);
    report->has_ended = follower_has_ended(follower);
    return true;
}

/* A pipe that is followed unasked most often brings a whole file, so its first bytes are awaited.
 */
static bool awaits_pipe(const struct follower *follower)
{
    for (unsigned i = 0; follower->is_unasked && i < follower->traces->len; i++)
        if (!followed_at(follower, i)->trace->catalog->format)
            return true;
    return false;
}

/* One poll that finds little proves nothing of a pipe, whose writer may be just starting. */
bool follower_catch_up(struct follower *follower, struct progress *progress, GError **error)
{
    struct follow_report report;
    for (bool has_paused = false; follower_poll(follower, &report, progress, error) &&
                                  progress_advance(progress, 0, error);) {
        if (report.has_ended || (has_paused && !report.is_behind && !awaits_pipe(follower)))
            return true;
        has_paused = !report.is_behind;
        if (has_paused)
            g_usleep(FOLLOW_PAUSE_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    }
    return false;
}

bool follower_has_ended(const struct follower *follower)
{
    for (unsigned i = 0; i < follower->traces->len; i++)
        if (!followed_at(follower, i)->trace->is_indexed)
            return false;
    return true;
}

void follower_stop(struct follower *follower)
{
    follower->should_stop = true;
}

void follower_forget_events(struct follower *follower)
{
    for (unsigned i = 0; i < follower->traces->len; i++)
        keeper_forget_blocks(followed_at(follower, i)->keeper);
}

char *follower_take_notice(struct follower *follower)
{
    return g_async_queue_try_pop(follower->notices);
}
