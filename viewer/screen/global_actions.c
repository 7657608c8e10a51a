#include "viewer/screen/global_actions.h"

#include "viewer/screen/live.h"
#include "viewer/screen/mouse.h"
#include "viewer/screen/overlays/comparison.h"
#include "viewer/screen/overlays/filter_prompt.h"
#include "viewer/screen/overlays/help.h"
#include "viewer/screen/overlays/saved_list.h"
#include "viewer/screen/overlays/saving.h"
#include "viewer/screen/overlays/sharing.h"
#include "viewer/screen/overlays/stacks.h"
#include "viewer/screen/overlays/theme_picker.h"
#include "viewer/screen/terminal/terminal.h"
#include "viewer/screen/widgets/pager.h"

enum {
    PAN_STEPS = 4 /* to cross the range */
};

static bool go_to(struct app *app, const struct view_ops *view)
{
    if (view != app->view->ops)
        app->came_from = app->view->ops;
    return app_show(app, view->name, NULL);
}

static bool switch_view(struct app *app, enum action action)
{
    unsigned count = app->views->len;
    unsigned place = 0;
    g_ptr_array_find(app->views, app->view, &place);
    if (action == ACTION_NEXT_VIEW || action == ACTION_PREVIOUS_VIEW)
        return go_to(app, views[(place + (action == ACTION_NEXT_VIEW ? 1 : count - 1)) % count]);
    for (unsigned i = 0; i < count; i++)
        if (views[i]->shown_by == action)
            return go_to(app, views[i]);
    return false;
}

/* Zooming and changing the view are no steps of their own, but Esc undoes them in the end. */
static void go_back(struct app *app)
{
    if (app_go_back(app))
        return;
    if (app->focus.is_zoomed && !app->options->from && !app->options->to)
        focus_set_range(&app->focus, app->snapshot, whole_span(app->snapshot));
    else if (app->came_from)
        app_show(app, g_steal_pointer(&app->came_from)->name, NULL);
    else
        app_say(app, ROLE_TEXT, "%s",
                with_keys("Nothing to go back to. {clear} drops the selection; {quit} quits."));
}

static void list_events_at_cursor(struct app *app)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    g_key_file_set_int64(state, VIEW_STATE, "at", app->focus.cursor);
    app_remember(app);
    app_show(app, "Events", state);
}

bool zoom_or_pan(struct focus *focus, const struct snapshot *snapshot, enum action action)
{
    int64_t step = span_length(focus_span(focus, snapshot)) / PAN_STEPS;
    if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT)
        focus_zoom(focus, snapshot, action == ACTION_ZOOM_IN ? 0.5 : 2);
    else if (action == ACTION_PAN_LEFT || action == ACTION_PAN_RIGHT)
        focus_pan(focus, snapshot, action == ACTION_PAN_LEFT ? -step : step);
    else
        return false;
    return true;
}

static void show_damage(struct app *app)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < app->snapshot->damage->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)app->snapshot->damage->pdata[i]);
    bool is_damaged = text->len > 0;
    if (app->live)
        live_append_history(app, text);
    if (text->len > 0)
        pager_open(app, is_damaged ? "What could not be read" : "What has happened", text->str);
    else
        app_say(app, ROLE_TEXT, "No damage was found.");
}

static void choose_all_threads(struct app *app)
{
    if (app->focus.feedlets)
        app_remember(app);
    focus_set_feedlets(&app->focus, NULL, NULL);
}

static void show_whole_trace(struct app *app)
{
    if (app->focus.is_zoomed)
        app_remember(app);
    focus_set_range(&app->focus, app->snapshot, whole_span(app->snapshot));
}

static void resume(struct app *app)
{
    if (!live_slide(app))
        app_say(app, ROLE_TEXT, "%s",
                app->live
                    ? with_keys("The source has ended; {whole-trace} shows all that was read.")
                    : "This trace is not followed; --follow does that.");
}

static void drop_selection(struct app *app)
{
    app_remember(app);
    focus_clear(&app->focus);
}

/* An item without a stack is copied as it is. */
static void copy_item(struct app *app)
{
    if (!app->view->ops->act(app->view, app, ACTION_COPY))
        app_copy(app, "");
}

static void redraw(G_GNUC_UNUSED struct app *app)
{
    terminal_repaint();
}

static void suspend(G_GNUC_UNUSED struct app *app)
{
    terminal_suspend();
}

static void quit(struct app *app)
{
    app->should_quit = true;
}

static void (*const handlers[ACTION_COUNT])(struct app *app) = {
    [ACTION_BACK] = go_back,
    [ACTION_LIST_EVENTS] = list_events_at_cursor,
    [ACTION_CHOOSE_THREAD] = choose_all_threads,
    [ACTION_WHOLE_TRACE] = show_whole_trace,
    [ACTION_RESUME] = resume,
    [ACTION_CLEAR] = drop_selection,
    [ACTION_FILTER] = filter_prompt_open,
    [ACTION_COMPARE] = comparison_open,
    [ACTION_STACKS] = stacks_open,
    [ACTION_THREAD_DUMPS] = thread_dumps_open,
    [ACTION_SAVE_BOOKMARK] = save_bookmark,
    [ACTION_SET_MARK] = save_mark,
    [ACTION_BOOKMARKS] = saved_list_open,
    [ACTION_COPY] = copy_item,
    [ACTION_COPY_EVENT] = copy_item,
    [ACTION_COPY_VIEW] = share_screen,
    [ACTION_SAVE_TABLE] = share_table,
    [ACTION_COMMAND_LINE] = share_command_line,
    [ACTION_COMMAND] = help_find_action,
    [ACTION_HELP] = help_open,
    [ACTION_DAMAGE] = show_damage,
    [ACTION_THEME] = theme_picker_open,
    [ACTION_MOUSE] = mouse_toggle,
    [ACTION_REDRAW] = redraw,
    [ACTION_SUSPEND] = suspend,
    [ACTION_INTERRUPT] = quit,
    [ACTION_QUIT] = quit,
};

bool act_globally(struct app *app, enum action action)
{
    if (handlers[action]) {
        handlers[action](app);
        return true;
    }
    if (action == ACTION_PREVIOUS_ITEM || action == ACTION_NEXT_ITEM)
        return app->view->ops->act(app->view, app,
                                   action == ACTION_NEXT_ITEM ? ACTION_DOWN : ACTION_UP);
    if (action == ACTION_EDIT_QUERY || action == ACTION_REPORTS || action == ACTION_SCHEMA ||
        action == ACTION_HISTORY)
        return go_to(app, view_named("Query")) && app->view->ops->act(app->view, app, action);
    return switch_view(app, action) || zoom_or_pan(&app->focus, app->snapshot, action);
}
