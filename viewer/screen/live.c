#include "viewer/screen/live.h"

#include "index/follower.h"
#include "viewer/screen/indexer.h"
#include "viewer/screen/start.h"

#define LEAST_REST (50 * G_TIME_SPAN_MILLISECOND)
#define QUICK_REFRESH (500 * G_TIME_SPAN_MILLISECOND)

enum {
    /* Longer than a JVM takes between flushes, each of which redraws anyway. */
    LAG_REDRAW_MILLISECONDS = 1250,
    REMEMBERED_NOTICES = 100
};

struct live {
    struct indexer *indexer; /* NULL once the sources have ended */
    bool has_started;        /* the command line's selection has been applied */
    bool is_sliding;
    int64_t edge;          /* where the cursor and the range's end were when it last slid */
    int64_t pinned_length; /* of a range that was the whole trace when the slide stopped */
    int64_t taken_at;      /* monotonic time of the latest snapshot */
    int64_t rests_to;      /* no other is taken before this */
    bool is_answering;     /* the questions about it are not all answered */
    unsigned told_damage;
    GQueue notices; /* oldest first */
};

bool live_is_sliding(const struct app *app)
{
    return app->live && app->live->is_sliding;
}

static void move_to_edge(struct app *app)
{
    struct focus *focus = &app->focus;
    struct span whole = whole_span(app->snapshot);
    int64_t length = span_length(focus->range);
    focus->is_zoomed &= length < span_length(whole);
    focus->range = focus->is_zoomed ? (struct span){whole.to - length, whole.to} : whole;
    app->live->edge = focus->cursor = whole.to - 1;
}

bool live_slide(struct app *app)
{
    struct live *live = app->live;
    if (!live || !live->indexer)
        return false;
    app->focus.is_zoomed &= span_length(app->focus.range) != live->pinned_length;
    live->is_sliding = true;
    live->pinned_length = 0;
    move_to_edge(app);
    return true;
}

void live_note_action(struct app *app, enum action action)
{
    bool keeps_sliding =
        app->live->is_sliding && (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT);
    bool shows_all =
        (action == ACTION_WHOLE_TRACE || action == ACTION_CLEAR) && !app->focus.is_zoomed;
    if (keeps_sliding || shows_all)
        live_slide(app);
}

static void notice_moving_back(struct app *app)
{
    struct live *live = app->live;
    live->is_sliding &=
        app->focus.cursor >= live->edge && focus_span(&app->focus, app->snapshot).to > live->edge;
}

/* A range that stands for the whole trace would stretch with it. */
static void pin_range(struct app *app)
{
    if (app->focus.is_zoomed || app->snapshot->block_count == 0)
        return;
    app->focus.is_zoomed = true;
    app->focus.range = whole_span(app->snapshot);
    app->live->pinned_length = span_length(app->focus.range);
}

/* The command line's times and names mean nothing until there are events. */
static void start_if_possible(struct app *app)
{
    struct live *live = app->live;
    if (live->has_started || (live->indexer && app->snapshot->block_count == 0))
        return;
    live->has_started = true;
    live->told_damage = app->snapshot->damage->len;
    start_on_whole_trace(app);
    live->is_sliding &= !app->options->to;
}

static void take_news(struct app *app)
{
    struct live *live = app->live;
    if (!live->is_sliding)
        pin_range(app);
    app_take_snapshot(app);
    start_if_possible(app);
    if (live->is_sliding)
        move_to_edge(app);
    if (app->snapshot->damage->len > live->told_damage)
        say_damaged(app);
    live->told_damage = app->snapshot->damage->len;
    live->taken_at = g_get_monotonic_time();
    live->is_answering = true;
}

static void add_notice(struct app *app, const char *text)
{
    GQueue *notices = &app->live->notices;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%F %T");
    g_queue_push_tail(notices, g_strjoin("  ", time, text, NULL));
    if (notices->length > REMEMBERED_NOTICES)
        g_free(g_queue_pop_head(notices));
    /* The end of a long path, and what follows it, say most. */
    const char *colon = strstr(text, ": ");
    const char *slash = colon ? g_strrstr_len(text, colon - text, "/") : NULL;
    app_say(app, ROLE_WARNING, "%s", slash ? slash + 1 : text);
}

static void take_notices(struct app *app)
{
    for (char *text; (text = follower_take_notice(app->workspace->follower)); g_free(text))
        add_notice(app, text);
}

void live_start(struct app *app)
{
    struct live *live = app->live = g_new0(struct live, 1);
    if (!follower_has_ended(app->workspace->follower))
        live->indexer = indexer_follow(app->workspace, &app->workers);
    live->is_sliding = live->indexer != NULL;
    live->taken_at = g_get_monotonic_time();
    take_notices(app);
    start_if_possible(app);
    if (live->is_sliding)
        move_to_edge(app);
}

void live_free(struct live *live)
{
    if (live->indexer)
        indexer_finish(live->indexer, NULL);
    g_queue_clear_full(&live->notices, g_free);
    g_free(live);
}

/* What was read stays browsable even if the following failed, unless that is nothing. */
static void finish(struct app *app)
{
    g_autoptr(GError) problem = NULL;
    indexer_finish(g_steal_pointer(&app->live->indexer), &problem);
    take_news(app);
    app->live->is_sliding = false;
    if (problem && app->snapshot->block_count == 0 && !app->error) {
        app->error = g_steal_pointer(&problem);
        app->should_quit = true;
    } else if (problem) {
        add_notice(app, problem->message);
    }
}

void live_update(struct app *app)
{
    struct live *live = app->live;
    take_notices(app);
    notice_moving_back(app);
    if (!live->indexer || live->is_answering || app->workers.unfinished > 0)
        return;
    if (live->indexer->is_done)
        finish(app);
    else if (g_get_monotonic_time() >= live->rests_to &&
             atomic_exchange(&live->indexer->has_news, false))
        take_news(app);
}

/* Slow answers are followed by as long a rest, so that following takes at most half the time. */
void live_note_requests(struct app *app)
{
    struct live *live = app->live;
    if (!live->is_answering || app->workers.unfinished > 0)
        return;
    int64_t now = g_get_monotonic_time();
    live->rests_to = now + MAX(now - live->taken_at, LEAST_REST);
    live->is_answering = false;
}

bool live_is_refreshing(const struct app *app)
{
    return app->live && app->live->is_answering &&
           g_get_monotonic_time() - app->live->taken_at < QUICK_REFRESH;
}

int live_patience(const struct app *app)
{
    const struct live *live = app->live;
    if (!live || !live->indexer)
        return -1;
    if (live->is_answering || !(live->indexer->has_news || live->indexer->is_done))
        return LAG_REDRAW_MILLISECONDS;
    int64_t rest = (live->rests_to - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
    return (int)CLAMP(rest + 1, 0, LAG_REDRAW_MILLISECONDS);
}

/* The age of the newest moment shown; without a wall clock, of the latest news. */
static char *lag_text(const struct app *app)
{
    double seconds = app->time_style.clock == CLOCK_WALL
                         ? (double)g_get_real_time() / 1e6 - (double)app->snapshot->end_ts / 1e9
                         : (double)(g_get_monotonic_time() - app->live->taken_at) / 1e6;
    if (seconds < 60)
        return g_strdup_printf("%.1f s", MAX(seconds, 0));
    int64_t lag = (int64_t)MIN(seconds * 1e9, (double)DUR_GREATEST);
    return g_strdup(spell_integer(&app->time_style, lag, UNIT_NANOSECONDS).text);
}

char *live_status(const struct app *app)
{
    const char *dropped = app->snapshot->events_dropped > 0 ? "oldest dropped, " : "";
    if (!app->live->indexer)
        return g_strconcat(dropped, "ended", NULL);
    if (app->snapshot->block_count == 0)
        return g_strdup("live, waiting for events");
    g_autofree char *key = action_key_name(ACTION_RESUME);
    g_autofree char *lag = lag_text(app);
    return app->live->is_sliding ? g_strdup_printf("%slive, lag %s", dropped, lag)
                                 : g_strdup_printf("%spaused (%s), lag %s", dropped, key, lag);
}

void live_append_history(const struct app *app, GString *text)
{
    for (const GList *link = app->live->notices.head; link; link = link->next)
        g_string_append_printf(text, "%s\n", (const char *)link->data);
    if (app->snapshot->events_dropped > 0)
        g_string_append_printf(text, "The oldest %s events have been dropped.\n",
                               spell_count((int64_t)app->snapshot->events_dropped).text);
}
