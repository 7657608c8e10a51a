#include "viewer/screen/views/safepoints.h"

#include "index/pauses/sightings.h"
#include "viewer/screen/global_actions.h"
#include "viewer/screen/views/safepoints/card.h"
#include "viewer/screen/views/safepoints/chart.h"
#include "viewer/screen/views/safepoints/page.h"
#include "viewer/screen/views/safepoints/panes.h"
#include "viewer/screen/views/safepoints/tabulate.h"
#include "viewer/screen/widgets/pager.h"

enum {
    LONG_STEP = 10 /* columns */
};

static void request(struct view *base, struct app *app)
{
    safepoints_ask((struct safepoints_view *)base, app, chart_columns(app->body));
}

static void fit(struct safepoints_view *view, struct app *app, int64_t ts, int64_t dur)
{
    struct snapshot extent = safepoints_extent(view, app);
    app_remember(app);
    focus_fit(safepoints_time(view, app), &extent, ts, dur);
}

/* Again and again, it goes down the list of the longest. */
static void choose_longest(struct safepoints_view *view, struct app *app)
{
    const struct pause_statistics *statistics = safepoints_statistics(view);
    if (!statistics || statistics->longest->len == 0)
        return;
    const GArray *longest = statistics->longest;
    unsigned next = 0;
    for (unsigned i = 0; i < longest->len; i++)
        if (g_array_index(longest, struct pause, i).event_id == view->chosen.event_id)
            next = (i + 1) % longest->len;
    next = view->ranked_id == view->chosen.event_id ? next : 0;
    safepoints_choose(view, app, &g_array_index(longest, struct pause, next));
    view->ranked_id = view->chosen.event_id;
    app_say(app, ROLE_TEXT, "Number %u by length. %s goes to the next longest.", next + 1,
            with_keys("{longest}"));
}

static void show_on_timeline(struct safepoints_view *view, struct app *app, uint32_t feedlet)
{
    if (safepoints_has_own_clock(view, app))
        app_say(app, ROLE_TEXT, "This log has no dates, so it has no place on the Timeline.");
    else if (view->chosen.event_id)
        app_show_moment(app, view->chosen.ts, pause_total(&view->chosen), feedlet);
}

static void open_row(struct safepoints_view *view, struct app *app)
{
    const struct pause_statistics *statistics = safepoints_statistics(view);
    unsigned count = pane_row_count(view, view->pane);
    if (count == 0) {
        show_on_timeline(view, app, 0);
        return;
    }
    int64_t row = MIN(view->lists[view->pane].row, count - 1);
    if (view->pane == PANE_THREADS) {
        const GArray *sightings = safepoints_details(view)->sightings;
        show_on_timeline(view, app, g_array_index(sightings, struct sighting, row).feedlet);
    } else if (view->pane == PANE_OPERATIONS) {
        app_remember(app);
        safepoints_choose(view, app,
                          &g_array_index(statistics->by_name, struct pause_totals, row).worst);
        view->pane = PANE_PAUSE;
    } else if (view->pane == PANE_BURSTS) {
        const struct pause_burst *burst =
            &g_array_index(statistics->bursts, struct pause_burst, row);
        fit(view, app, burst->ts, burst->dur);
    } else {
        const struct utilization_point *point = pane_window(statistics, (unsigned)row);
        fit(view, app, point->end - point->window, point->window);
    }
}

static void forget_choice(struct safepoints_view *view)
{
    view->chosen = (struct pause){0};
    view->is_pinned = false;
}

static void switch_jvm(struct safepoints_view *view, struct app *app)
{
    uint32_t next = safepoints_next_jvm(view, app->snapshot);
    if (next == view->jvm_id) {
        app_say(app, ROLE_TEXT, "No other JVM has pauses.");
        return;
    }
    view->jvm_id = next;
    view->is_jvm_kept = true;
    view->own_time = (struct focus){0};
    forget_choice(view);
}

static void switch_kind(struct safepoints_view *view, struct app *app)
{
    bool wants_gc = view->kind != PAUSE_GC;
    if (!pauses_exist(app->snapshot, view->jvm_id, wants_gc ? PAUSE_GC : PAUSE_SAFEPOINT)) {
        app_say(app, ROLE_TEXT,
                wants_gc ? "No GC pauses were recorded. -Xlog:gc logs them."
                         : "No safepoints were recorded. -Xlog:safepoint logs them.");
        return;
    }
    view->prefers_gc = wants_gc;
    forget_choice(view);
}

/* NULL until the chosen pause is known. */
static char *pause_text(const struct safepoints_view *view, const struct app *app)
{
    const struct details_job *details = safepoints_details(view);
    struct time_style style = safepoints_time_style(view, app);
    return details ? pause_card_text(details, &style) : NULL;
}

static void copy_pause(const struct safepoints_view *view, struct app *app)
{
    g_autofree char *text = pause_text(view, app);
    if (text)
        app_copy(app, text);
}

static void show_pause(const struct safepoints_view *view, struct app *app)
{
    g_autofree char *text = pause_text(view, app);
    if (text)
        pager_open(app, "Pause", text);
}

static bool choose_pause(struct safepoints_view *view, struct app *app, enum action action)
{
    static const int distances[ACTION_COUNT] = {[ACTION_LEFT] = -1,
                                                [ACTION_RIGHT] = 1,
                                                [ACTION_FAR_LEFT] = -LONG_STEP,
                                                [ACTION_FAR_RIGHT] = LONG_STEP};
    if (action == ACTION_PREVIOUS_ITEM || action == ACTION_NEXT_ITEM) {
        safepoints_step(view, app, action == ACTION_NEXT_ITEM ? 1 : -1);
    } else if (action == ACTION_LONGEST) {
        choose_longest(view, app);
    } else if (distances[action]) {
        const struct pause *neighbour = chart_neighbour(view, distances[action]);
        if (neighbour)
            safepoints_choose(view, app, neighbour);
    } else {
        return false;
    }
    return true;
}

/* Zooming keeps the chosen pause in place, and a mark is set on it. */
static bool change_range(struct safepoints_view *view, struct app *app, enum action action)
{
    struct snapshot extent = safepoints_extent(view, app);
    bool is_about_choice = action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT ||
                           action == ACTION_FIT || action == ACTION_SET_MARK ||
                           action == ACTION_LIST_EVENTS || action == ACTION_STACKS;
    if (is_about_choice && view->chosen.event_id)
        safepoints_choose(view, app, &view->chosen);
    if (action == ACTION_FIT && view->chosen.event_id) {
        fit(view, app, view->chosen.ts, pause_total(&view->chosen));
        return true;
    }
    if (action == ACTION_WHOLE_TRACE || action == ACTION_CLEAR)
        view->own_time.is_zoomed = false;
    return zoom_or_pan(safepoints_time(view, app), &extent, action);
}

static bool act(struct view *base, struct app *app, enum action action)
{
    struct safepoints_view *view = (struct safepoints_view *)base;
    if (!view->jvm_id || view->jvm_id > app->snapshot->jvms->len)
        return false;
    if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE)
        view->pane = (view->pane + (action == ACTION_NEXT_PANE ? 1 : PANE_COUNT - 1)) % PANE_COUNT;
    else if (action == ACTION_DETAILS)
        show_pause(view, app);
    else if (action == ACTION_OPEN)
        open_row(view, app);
    else if (action == ACTION_NEXT_JVM)
        switch_jvm(view, app);
    else if (action == ACTION_PAUSE_KIND)
        switch_kind(view, app);
    else if (action == ACTION_NOTICES)
        safepoints_show_notices(view, app);
    else if (action == ACTION_COPY || action == ACTION_COPY_EVENT)
        copy_pause(view, app);
    else
        return choose_pause(view, app, action) || change_range(view, app, action) ||
               list_act(&view->lists[view->pane], action, pane_row_count(view, view->pane),
                        safepoints_list_height(view, app));
    return true;
}

static const struct hint *hints(const struct view *base)
{
    static const struct hint all[] = {{ACTION_NEXT_JVM, "JVM", NULL},
                                      {ACTION_NEXT_PANE, "pane", "[/]"},
                                      {ACTION_NEXT_ITEM, "pause", ",/."},
                                      {ACTION_LONGEST, "longest", NULL},
                                      {ACTION_ZOOM_IN, "zoom", "w/s"},
                                      {ACTION_OPEN, "go", NULL},
                                      {ACTION_PAN_LEFT, "pan", "a/d"},
                                      {ACTION_FIT, "fit", NULL},
                                      {ACTION_PAUSE_KIND, "GC pauses or safepoints", NULL},
                                      {ACTION_FILTER, "filter", NULL},
                                      {ACTION_STACKS, "stacks then", NULL},
                                      {ACTION_NOTICES, "about the figures", NULL},
                                      {ACTION_BACK, "back", NULL},
                                      {0}};
    static const struct hint empty[] = {{ACTION_REPORTS, "reports", NULL}, {0}};
    if (!((const struct safepoints_view *)base)->jvm_id)
        return empty;
    const struct job *latest = ((const struct safepoints_view *)base)->notices.answer;
    return latest && latest->snapshot->jvms->len > 1 ? all : all + 1;
}

static void save(const struct view *base, GKeyFile *state)
{
    const struct safepoints_view *view = (const struct safepoints_view *)base;
    g_key_file_set_string(state, VIEW_STATE, "pane", pane_name(view->pane));
    g_key_file_set_int64(state, VIEW_STATE, "row", view->lists[view->pane].row);
    g_key_file_set_int64(state, VIEW_STATE, "jvm", view->jvm_id);
    g_key_file_set_boolean(state, VIEW_STATE, "gc", view->prefers_gc);
    if (view->is_pinned) {
        g_key_file_set_int64(state, VIEW_STATE, "at", view->chosen.ts);
        g_key_file_set_int64(state, VIEW_STATE, "event", view->chosen.event_id);
    }
    if (view->own_time.is_zoomed) {
        g_key_file_set_int64(state, VIEW_STATE, "own-from", view->own_time.range.from);
        g_key_file_set_int64(state, VIEW_STATE, "own-to", view->own_time.range.to);
    }
}

static int64_t saved_number(GKeyFile *state, const char *key, int64_t least, int64_t greatest)
{
    int64_t number = g_key_file_get_int64(state, VIEW_STATE, key, NULL);
    return CLAMP(number, least, greatest);
}

static void restore(struct view *base, struct app *app, GKeyFile *state)
{
    struct safepoints_view *view = (struct safepoints_view *)base;
    view->pane = saved_pane(state);
    view->lists[view->pane].row = saved_number(state, "row", 0, INT_MAX);
    view->jvm_id = (uint32_t)saved_number(state, "jvm", 0, app->snapshot->jvms->len);
    view->is_jvm_kept = view->jvm_id != 0;
    view->prefers_gc = g_key_file_get_boolean(state, VIEW_STATE, "gc", NULL);
    struct span own = saved_own_range(state);
    view->own_time = (struct focus){.is_zoomed = own.from < own.to, .range = own};
    forget_choice(view);
    if (g_key_file_has_key(state, VIEW_STATE, "at", NULL))
        safepoints_seek(view, app, saved_number(state, "at", TS_LEAST, TS_GREATEST),
                        saved_number(state, "event", 1, INT64_MAX));
}

static const char *pane_choice(unsigned place)
{
    return place < PANE_COUNT ? pane_name(place) : NULL;
}

static const struct setting settings[] = {{"pane", SETTING_CHOICE, pane_choice},
                                          {"jvm", SETTING_NUMBER, NULL},
                                          {"gc", SETTING_FLAG, NULL},
                                          {"row", SETTING_NUMBER, NULL},
                                          {"at", SETTING_NUMBER, NULL},
                                          {"event", SETTING_NUMBER, NULL},
                                          {"own-from", SETTING_NUMBER, NULL},
                                          {"own-to", SETTING_NUMBER, NULL},
                                          {0}};

const struct view_ops safepoints_view = {
    .name = "Safepoints",
    .shown_by = ACTION_SAFEPOINTS,
    .state_size = sizeof(struct safepoints_view),
    .request = request,
    .draw = safepoints_draw,
    .act = act,
    .hints = hints,
    .settings = settings,
    .save = save,
    .restore = restore,
    .clear = safepoints_clear,
    .tabulate = safepoints_tabulate,
};
