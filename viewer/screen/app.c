#include "viewer/screen/app.h"

#include "viewer/screen/chrome.h"
#include "viewer/screen/global_actions.h"
#include "viewer/screen/indexer.h"
#include "viewer/screen/live.h"
#include "viewer/screen/mouse.h"
#include "viewer/screen/start.h"
#include "viewer/screen/terminal/terminal.h"

#include <poll.h>

enum {
    REMEMBERED_PLACES = 100,
    BUSY_REDRAW_MILLISECONDS = 200
};

struct place {
    const struct view_ops *view;
    GKeyFile *state;
    struct focus focus;
    bool was_sliding;
};

static void place_free(struct place *place)
{
    g_key_file_unref(place->state);
    focus_clear(&place->focus);
    g_free(place);
}

static void view_free(struct view *view)
{
    view->ops->clear(view);
    g_clear_pointer(&view->shelved, g_key_file_unref);
    g_free(view);
}

static void shelve(struct view *view)
{
    const struct view_ops *ops = view->ops;
    GKeyFile *state = g_key_file_new();
    ops->save(view, state);
    ops->clear(view);
    memset(view, 0, ops->state_size);
    *view = (struct view){ops, .shelved = state};
}

/* Their answers would keep alive the events that a followed trace has dropped. */
static void release_hidden_views(struct app *app)
{
    for (unsigned i = 0; i < app->views->len; i++) {
        struct view *view = app->views->pdata[i];
        if (view == app->view || !view->has_asked ||
            view->events_dropped == app->snapshot->events_dropped)
            continue;
        (view->ops->forget ?: shelve)(view);
        view->has_asked = false;
    }
}

static void overlay_free(struct overlay *overlay)
{
    overlay->ops->clear(overlay);
    g_free(overlay);
}

static void mark_clear(struct mark *mark)
{
    g_free(mark->name);
}

void app_take_snapshot(struct app *app)
{
    g_clear_pointer(&app->snapshot, snapshot_unref);
    app->snapshot = snapshot_take(app->workspace);
    app->snapshot_number++;
    app->time_style = time_style_of(app->snapshot, app->options->zone);
    focus_move_cursor(&app->focus, app->snapshot, app->focus.cursor);
}

struct app *app_new(struct workspace *workspace, const struct screen_options *options)
{
    struct app *app = g_new0(struct app, 1);
    app->options = options;
    app->workspace = workspace;
    app->focus.types = options->types;
    app->marks = g_array_new(false, false, sizeof(struct mark));
    g_array_set_clear_func(app->marks, (GDestroyNotify)mark_clear);
    app->overlays = g_ptr_array_new_with_free_func((GDestroyNotify)overlay_free);
    app->closed_overlays = g_ptr_array_new_with_free_func((GDestroyNotify)overlay_free);
    app->views = g_ptr_array_new_with_free_func((GDestroyNotify)view_free);
    for (const struct view_ops *const *ops = views; *ops; ops++) {
        struct view *view = g_malloc0((*ops)->state_size);
        view->ops = *ops;
        g_ptr_array_add(app->views, view);
    }
    app->view = app->views->pdata[0];
    app->should_quit = !workers_init(&app->workers, &app->error);
    app->indexer = app->error ? NULL : indexer_start(workspace, &app->workers);
    workers_add_threads(&app->workers);
    app_take_snapshot(app);
    if (options->view)
        app_show(app, options->view, NULL);
    if (!app->indexer && !app->error)
        start_on_whole_trace(app);
    return app;
}

void app_free(struct app *app)
{
    g_ptr_array_unref(app->overlays);
    g_ptr_array_unref(app->closed_overlays);
    g_ptr_array_unref(app->views);
    slot_clear(&app->count);
    slot_clear(&app->density);
    if (app->indexer)
        indexer_finish(app->indexer, NULL);
    g_clear_pointer(&app->live, live_free);
    workers_clear(&app->workers);
    g_queue_clear_full(&app->places, (GDestroyNotify)place_free);
    focus_clear(&app->focus);
    snapshot_unref(app->snapshot);
    g_array_unref(app->marks);
    g_clear_error(&app->error);
    g_free(app->message);
    g_free(app);
}

bool app_act(struct app *app, enum action action)
{
    bool is_taken = app->view->ops->act(app->view, app, action) || act_globally(app, action);
    if (is_taken && app->live)
        live_note_action(app, action);
    return is_taken;
}

void app_key(struct app *app, gunichar key)
{
    g_clear_pointer(&app->message, g_free);
    if (key == PRESS_MOUSE) {
        mouse_act(app, terminal_mouse_report());
    } else if (app->overlays->len > 0) {
        struct overlay *top = app->overlays->pdata[app->overlays->len - 1];
        top->ops->key(top, app, key == CONTROL('C') ? PRESS_ESCAPE : key);
    } else if (!app->view->ops->key || !app->view->ops->key(app->view, app, key)) {
        for (enum action action = 0; action < ACTION_COUNT; action++)
            if (action_has_key(action, key) && app_act(app, action))
                break;
    }
    g_ptr_array_set_size(app->closed_overlays, 0);
}

/* A snapshot cancels every question, so news waits until the last ones are answered. */
static void follow_indexer(struct app *app)
{
    if (app->indexer->is_done) {
        app->should_quit |= !indexer_finish(g_steal_pointer(&app->indexer), &app->error);
        app_take_snapshot(app);
        if (!app->error && app->workspace->follower)
            live_start(app);
        else if (!app->error)
            start_on_whole_trace(app);
    } else if (app->workers.unfinished == 0 && indexer_take_news(app->indexer)) {
        app_take_snapshot(app);
    }
}

static void check_answers(struct app *app)
{
    g_autoptr(GError) problem = NULL;
    if (!app->error && !workspace_check(app->workspace, &app->error))
        app->should_quit = true;
    if (!filter_check(app->focus.filter, &problem))
        app_say(app, ROLE_ERROR, "%s", problem->message);
}

void app_update(struct app *app)
{
    workers_collect(&app->workers, app);
    if (app->indexer)
        follow_indexer(app);
    else if (app->live)
        live_update(app);
    check_answers(app);
    if (app->body.width == 0)
        return;
    release_hidden_views(app);
    app->view->has_asked = true;
    app->view->events_dropped = app->snapshot->events_dropped;
    app->view->ops->request(app->view, app);
    chrome_request(app);
    if (app->live)
        live_note_requests(app);
}

static void update_while(struct app *app, bool (*must_wait)(const struct app *app),
                         int milliseconds)
{
    int64_t deadline = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    for (app_update(app); must_wait(app); app_update(app)) {
        int64_t left = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
        if (milliseconds >= 0 && left <= 0)
            return;
        struct pollfd wake = {.fd = app->workers.wake_pipe[0], .events = POLLIN};
        poll(&wake, 1, milliseconds < 0 ? -1 : (int)left);
    }
}

static bool lacks_answers(const struct app *app)
{
    return app->workers.unfinished > 0;
}

static bool is_busy(const struct app *app)
{
    return lacks_answers(app) || app->indexer;
}

static bool may_be_whole_soon(const struct app *app)
{
    return app->indexer && indexer_may_end_soon(app->indexer);
}

void app_settle(struct app *app, int milliseconds)
{
    update_while(app, is_busy, milliseconds);
}

void app_await_answers(struct app *app, int milliseconds)
{
    update_while(app, lacks_answers, milliseconds);
}

void app_await_opening(struct app *app, int milliseconds)
{
    update_while(app, may_be_whole_soon, milliseconds);
}

int app_patience(const struct app *app)
{
    if (!is_busy(app))
        return live_patience(app);
    int until_news = lacks_answers(app) ? G_MAXINT : indexer_patience(app->indexer);
    return MIN(until_news, BUSY_REDRAW_MILLISECONDS);
}

void app_draw(struct app *app)
{
    struct canvas screen = terminal_begin_frame();
    mouse_withdraw_offers();
    if (chrome_draw(app, screen)) {
        app->view->ops->draw(app->view, app, app->body);
        mouse_draw_drag();
        for (unsigned i = 0; i < app->overlays->len; i++) {
            struct overlay *overlay = app->overlays->pdata[i];
            terminal_place_caret(-1, 0);
            mouse_withdraw_offers();
            overlay->ops->draw(overlay, app, screen);
        }
    }
    terminal_end_frame();
}

void app_say(struct app *app, enum role role, const char *format, ...)
{
    g_autofree char *old = app->message;
    va_list arguments;
    va_start(arguments, format);
    app->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    app->message_role = role;
}

void app_copy(struct app *app, const char *text)
{
    if (!*text) {
        app_say(app, ROLE_TEXT, "There is nothing to copy here.");
        return;
    }
    terminal_copy(text);
    app_say(app, ROLE_TEXT, "Copied %s characters.", spell_count(g_utf8_strlen(text, -1)).text);
}

void app_remember(struct app *app)
{
    struct place *place = g_new(struct place, 1);
    *place = (struct place){app->view->ops, g_key_file_new(), focus_copy(&app->focus),
                            live_is_sliding(app)};
    app->view->ops->save(app->view, place->state);
    g_queue_push_head(&app->places, place);
    if (app->places.length > REMEMBERED_PLACES)
        place_free(g_queue_pop_tail(&app->places));
}

bool app_go_back(struct app *app)
{
    struct place *place = g_queue_pop_head(&app->places);
    if (!place)
        return false;
    focus_clear(&app->focus);
    app->focus = focus_copy(&place->focus);
    app_show(app, place->view->name, place->state);
    if (place->was_sliding)
        live_slide(app);
    place_free(place);
    return true;
}

bool app_show(struct app *app, const char *name, GKeyFile *state)
{
    for (unsigned i = 0; i < app->views->len; i++) {
        struct view *view = app->views->pdata[i];
        if (g_ascii_strcasecmp(view->ops->name, name) != 0)
            continue;
        app->view = view;
        g_autoptr(GKeyFile) shelved = g_steal_pointer(&view->shelved);
        if (state || shelved)
            view->ops->restore(view, app, state ?: shelved);
        return true;
    }
    return false;
}

void app_show_moment(struct app *app, int64_t ts, int64_t dur, uint32_t feedlet)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    g_key_file_set_uint64(state, VIEW_STATE, "feedlet", feedlet);
    app_remember(app);
    focus_fit(&app->focus, app->snapshot, CLAMP(ts, TS_LEAST, TS_GREATEST),
              CLAMP(dur, 0, DUR_GREATEST));
    app_show(app, "Timeline", state);
}

void app_open_overlay(struct app *app, struct overlay *overlay, const struct overlay_ops *ops)
{
    overlay->ops = ops;
    g_ptr_array_add(app->overlays, overlay);
}

void app_close_overlay(struct app *app, struct overlay *overlay)
{
    unsigned place;
    if (g_ptr_array_find(app->overlays, overlay, &place))
        g_ptr_array_add(app->closed_overlays, g_ptr_array_steal_index(app->overlays, place));
}
