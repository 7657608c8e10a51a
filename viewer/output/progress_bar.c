#include "viewer/output/progress_bar.h"

#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum {
    BAR_CELLS = 20,
    PATIENCE_MICROSECONDS = 300 * 1000,
    REPAINT_MICROSECONDS = 100 * 1000
};

static void paint(const struct progress_bar *bar, gint64 elapsed)
{
    uint64_t done = bar->progress.done;
    uint64_t total = bar->progress.total;
    char gauge[sizeof "[] 100% " + BAR_CELLS] = "";
    if (total > 0) {
        int percent = (int)(MIN(done, total) * 100 / total);
        char cells[BAR_CELLS + 1] = "";
        for (int cell = 0; cell < BAR_CELLS; cell++)
            cells[cell] = cell < percent * BAR_CELLS / 100 ? '#' : '.';
        g_snprintf(gauge, sizeof gauge, "[%s] %3d%% ", cells, percent);
    }
    (void)fprintf(stderr, ERASE_LINE "%s %s%.1f s", bar->label, gauge,
                  (double)elapsed / G_USEC_PER_SEC);
}

/* A thread of its own keeps the clock moving while the work has no progress to tell. */
static gpointer paint_until_stopped(gpointer bar_pointer)
{
    struct progress_bar *bar = bar_pointer;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&bar->lock);
    gint64 start = g_get_monotonic_time();
    bool is_shown = false;
    for (gint64 next = start + PATIENCE_MICROSECONDS; !bar->is_stopping;) {
        if (g_cond_wait_until(&bar->wake, &bar->lock, next))
            continue;
        gint64 now = g_get_monotonic_time();
        paint(bar, now - start);
        is_shown = true;
        next = now + REPAINT_MICROSECONDS;
    }
    if (is_shown)
        (void)fputs(ERASE_LINE, stderr);
    return NULL;
}

struct progress *progress_bar_start(struct progress_bar *bar, const char *label)
{
    progress_bar_stop(bar);
    bar->progress.done = 0;
    bar->progress.total = 0;
    bar->label = label;
    bar->is_stopping = false;
    if (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
        bar->painter = g_thread_try_new("progress", paint_until_stopped, bar, NULL);
    return &bar->progress;
}

void progress_bar_stop(struct progress_bar *bar)
{
    if (!bar->painter)
        return;
    g_mutex_lock(&bar->lock);
    bar->is_stopping = true;
    g_cond_signal(&bar->wake);
    g_mutex_unlock(&bar->lock);
    g_thread_join(g_steal_pointer(&bar->painter));
}
