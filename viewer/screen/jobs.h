/*
 * Questions to the index run on other threads, so that the screen never waits. A view keeps a slot
 * for each thing that it shows, asks again when its question has changed, and draws the latest
 * answer, which may be for an earlier question:
 *
 *     if (slot_is_stale(&state->rows, app, "%d", state->top)) {
 *         struct rows_job *job = g_new0(struct rows_job, 1);
 *         job->top = state->top;
 *         slot_ask(&state->rows, app, &job->job, &rows_job_ops);
 *     }
 */
#pragma once

#include "viewer/output/units.h"
#include "viewer/screen/focus.h"
#include "viewer/screen/screen.h"

struct app;
struct job;

struct job_ops {
    void (*run)(struct job *job);                    /* on another thread; touches only the job */
    void (*apply)(struct job *job, struct app *app); /* optional; on the screen's, once answered */
    void (*clear)(struct job *job);                  /* optional; the job itself is freed after */
};

/* The first member of a question with its answer. slot_ask() fills it in. */
struct job {
    const struct job_ops *ops;
    struct snapshot *snapshot;
    struct focus focus;         /* as it was when asked */
    struct selection selection; /* of that focus */
    struct time_style time_style;
    const struct screen_options *options;
    struct progress progress; /* cancelled once the answer is not wanted */
    struct slot *slot;
};

/* Starts zeroed, and must not move. */
struct slot {
    struct job *pending;
    struct job *answer; /* NULL until there is one */
    char *question;
};

/*
 * Whether these parameters, the snapshot or the selection differ from when it was last called. The
 * cursor is not part of the selection.
 */
bool slot_is_stale(struct slot *slot, const struct app *app, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same for a question that does not depend on the time range. */
bool slot_is_stale_at_any_range(struct slot *slot, const struct app *app, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Takes the job, and cancels the one that was pending. */
void slot_ask(struct slot *slot, struct app *app, struct job *job, const struct job_ops *ops);
void slot_cancel(struct slot *slot);
void slot_clear(struct slot *slot);

/* The threads that run jobs. */
struct workers {
    GThreadPool *pool;
    GAsyncQueue *finished;
    unsigned unfinished;
    int wake_pipe[2]; /* readable when there is something to collect */
};

/* Starts the one thread that jobs cannot do without. Clear `workers` even after a failure. */
bool workers_init(struct workers *workers, GError **error);
void workers_clear(struct workers *workers);

/* Starts the others, as far as a limit on processes allows. */
void workers_add_threads(struct workers *workers);

/* For a thread that the viewer cannot do without. Returns false. */
bool fail_to_start_thread(GError **error, const GError *cause);

/* From any thread, or from a signal handler. */
void workers_wake(const struct workers *workers);

/* Hands finished jobs to their slots. */
void workers_collect(struct workers *workers, struct app *app);
