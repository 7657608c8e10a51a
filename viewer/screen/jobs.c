#include "viewer/screen/jobs.h"

#include "viewer/screen/app.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <inttypes.h>
#include <unistd.h>

enum {
    /* One long query must leave room for the small ones that keep the screen alive. */
    JOB_THREADS = 4
};

static void job_free(struct job *job)
{
    if (job->ops->clear)
        job->ops->clear(job);
    focus_clear(&job->focus);
    snapshot_unref(job->snapshot);
    g_free(job);
}

/* A slot's latest job holds on to the snapshot, filter and threads, so no pointer is reused. */
G_GNUC_PRINTF(4, 0)
static bool has_changed(struct slot *slot, const struct app *app, struct selection selection,
                        const char *format, va_list arguments)
{
    g_autofree char *parameters = g_strdup_vprintf(format, arguments);
    g_autofree char *old = slot->question;
    slot->question = g_strdup_printf(
        "%u %p %p %" PRId64 " %" PRId64 " %s", app->snapshot_number, (const void *)selection.filter,
        (const void *)selection.feedlets, selection.from, selection.to, parameters);
    return g_strcmp0(old, slot->question) != 0;
}

bool slot_is_stale(struct slot *slot, const struct app *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool is_stale = has_changed(slot, app, focus_selection(&app->focus), format, arguments);
    va_end(arguments);
    return is_stale;
}

bool slot_is_stale_at_any_range(struct slot *slot, const struct app *app, const char *format, ...)
{
    struct selection selection = focus_selection(&app->focus);
    selection.from = selection.to = 0;
    va_list arguments;
    va_start(arguments, format);
    bool is_stale = has_changed(slot, app, selection, format, arguments);
    va_end(arguments);
    return is_stale;
}

void slot_ask(struct slot *slot, struct app *app, struct job *job, const struct job_ops *ops)
{
    slot_cancel(slot);
    job->ops = ops;
    job->snapshot = snapshot_ref(app->snapshot);
    job->focus = focus_copy(&app->focus);
    job->selection = focus_selection(&job->focus);
    job->time_style = app->time_style;
    job->options = app->options;
    job->slot = slot;
    slot->pending = job;
    app->workers.unfinished++;
    g_thread_pool_push(app->workers.pool, job, NULL);
}

void slot_cancel(struct slot *slot)
{
    if (slot->pending)
        slot->pending->progress.is_cancelled = true;
    slot->pending = NULL;
}

void slot_clear(struct slot *slot)
{
    slot_cancel(slot);
    g_clear_pointer(&slot->answer, job_free);
    g_clear_pointer(&slot->question, g_free);
}

static void run_job(gpointer job_pointer, gpointer workers_pointer)
{
    struct job *job = job_pointer;
    struct workers *workers = workers_pointer;
    if (!job->progress.is_cancelled)
        job->ops->run(job);
    g_async_queue_push(workers->finished, job);
    workers_wake(workers);
}

bool workers_init(struct workers *workers, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *workers = (struct workers){.finished = g_async_queue_new_full((GDestroyNotify)job_free),
                                .wake_pipe = {-1, -1}};
    workers->pool = g_thread_pool_new(run_job, workers, 1, true, &cause);
    if (cause)
        return fail_to_start_thread(error, cause);
    if (!g_unix_open_pipe(workers->wake_pipe, FD_CLOEXEC, &cause))
        return fail(error, TINE_ERROR_FAILED, "the viewer cannot open a pipe: %s", cause->message);
    for (size_t end = 0; end < G_N_ELEMENTS(workers->wake_pipe); end++)
        g_unix_set_fd_nonblocking(workers->wake_pipe[end], true, NULL);
    return true;
}

void workers_add_threads(struct workers *workers)
{
    g_thread_pool_set_max_threads(workers->pool, JOB_THREADS, NULL);
}

bool fail_to_start_thread(GError **error, const GError *cause)
{
    return fail(error, TINE_ERROR_FAILED,
                "the viewer cannot start a thread (%s); raise `ulimit -u` or the "
                "container's limit on processes, or use a command such as `tine findings`",
                cause->message);
}

void workers_clear(struct workers *workers)
{
    g_thread_pool_free(workers->pool, false, true);
    g_async_queue_unref(workers->finished);
    close(workers->wake_pipe[0]);
    close(workers->wake_pipe[1]);
}

void workers_wake(const struct workers *workers)
{
    /* If the pipe is full, it is readable already. */
    G_GNUC_UNUSED ssize_t written = write(workers->wake_pipe[1], "", 1);
}

void workers_collect(struct workers *workers, struct app *app)
{
    char drained[256];
    while (read(workers->wake_pipe[0], drained, sizeof drained) > 0)
        continue;
    for (struct job *job; (job = g_async_queue_try_pop(workers->finished));) {
        workers->unfinished--;
        if (job->progress.is_cancelled) {
            job_free(job);
            continue;
        }
        g_clear_pointer(&job->slot->answer, job_free);
        job->slot->pending = NULL;
        job->slot->answer = job;
        if (job->ops->apply)
            job->ops->apply(job, app);
    }
}
