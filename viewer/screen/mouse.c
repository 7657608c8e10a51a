#include "viewer/screen/mouse.h"

#include "viewer/screen/app.h"
#include "viewer/screen/terminal/modes.h"

enum {
    WHEEL_ROWS = 3
};

/* Gentler than the keys, since a wheel sends several notches at once. */
#define WHEEL_ZOOM 1.25

enum offer_kind {
    OFFER_KEY,
    OFFER_STEPS,
    OFFER_ROW,
    OFFER_ITEM,
    OFFER_PANE,
    OFFER_AXIS
};

struct offer {
    enum offer_kind kind;
    struct canvas area;
    gunichar key;
    enum action back, forth;
    int64_t distance; /* from the cursor */
    int64_t item;
    struct axis axis;
};

static GArray *offers;
static int64_t clicked_item = -1;

/* From the button going down until it comes up. */
static struct drag {
    bool is_down;
    int row, first_column, last_column;
    struct offer axis; /* of another kind if it began on none */
} drag;

static void add_offer(struct offer offer)
{
    if (!terminal_has_mouse())
        return;
    if (!offers)
        offers = g_array_new(false, false, sizeof offer);
    g_array_append_val(offers, offer);
}

void mouse_withdraw_offers(void)
{
    g_clear_pointer(&offers, g_array_unref);
}

void mouse_offer_action(struct canvas area, enum action action)
{
    mouse_offer_steps(area, action, action, 1);
}

void mouse_offer_key(struct canvas area, gunichar key)
{
    add_offer((struct offer){OFFER_KEY, area, .key = key, .distance = 1});
}

void mouse_offer_steps(struct canvas area, enum action back, enum action forth, int64_t distance)
{
    add_offer(
        (struct offer){OFFER_STEPS, area, .back = back, .forth = forth, .distance = distance});
}

void mouse_offer_rows_by(struct canvas area, int64_t count, int64_t cursor_line, enum action back,
                         enum action forth)
{
    for (int64_t line = 0; line < count && area.height > 0; line++)
        add_offer((struct offer){OFFER_ROW, canvas_take_top(&area, 1), .back = back, .forth = forth,
                                 .distance = line - cursor_line});
}

void mouse_offer_rows(struct canvas area, int64_t count, int64_t cursor_line)
{
    mouse_offer_rows_by(area, count, cursor_line, ACTION_UP, ACTION_DOWN);
}

void mouse_offer_row(struct canvas area, int64_t distance)
{
    add_offer((struct offer){OFFER_ROW, area, .back = ACTION_UP, .forth = ACTION_DOWN,
                             .distance = distance});
}

void mouse_offer_item(struct canvas area, int64_t item, bool has_cursor)
{
    add_offer((struct offer){OFFER_ITEM, area, .item = item, .distance = !has_cursor});
}

void mouse_offer_pane(struct canvas area, int64_t pane)
{
    add_offer((struct offer){OFFER_PANE, area, .item = pane, .distance = 1});
}

void mouse_offer_axis(struct canvas area, const struct axis *axis)
{
    add_offer(
        (struct offer){OFFER_AXIS, canvas_take_left(&area, (int)axis->columns), .axis = *axis});
}

int64_t mouse_item(void)
{
    return clicked_item;
}

/* The one drawn last, of that kind, under the pointer. */
static bool find_offer(enum offer_kind kind, struct mouse_report at, struct offer *found)
{
    for (unsigned place = offers ? offers->len : 0; place-- > 0;) {
        const struct offer *offer = &g_array_index(offers, struct offer, place);
        struct canvas area = offer->area;
        if (offer->kind == kind && at.row >= area.top && at.row < area.top + area.height &&
            at.column >= area.left && at.column < area.left + area.width) {
            *found = *offer;
            return true;
        }
    }
    return false;
}

/* An overlay takes only keys, and may take a letter for typing. */
static gunichar key_for_overlay(enum action action)
{
    g_auto(GStrv) names = g_strsplit(action_keys(action), " ", -1);
    for (char **name = names; *name; name++)
        if (!key_is_text(key_named(*name)))
            return key_named(*name);
    return *names ? key_named(*names) : PRESS_NONE;
}

static void perform(struct app *app, enum action action, int64_t times)
{
    for (; times > 0; times--) {
        if (app->overlays->len == 0)
            app_act(app, action);
        else if (key_for_overlay(action) != PRESS_NONE)
            app_key(app, key_for_overlay(action));
    }
}

/* `within` goes from 0 at the column's left to 1 at its right. */
static int64_t moment_at(const struct offer *axis, int column, double within)
{
    return axis_time(&axis->axis, column - axis->area.left + within);
}

/* Returns whether the cursor was elsewhere. */
static bool follow(struct app *app, const struct offer *offer, int column)
{
    if (offer->kind == OFFER_AXIS) {
        if ((int)axis_column(&offer->axis, app->focus.cursor) == column - offer->area.left)
            return false;
        focus_move_cursor(&app->focus, app->snapshot, moment_at(offer, column, 0.5));
        return true;
    }
    if (offer->kind == OFFER_KEY) {
        app_key(app, offer->key);
    } else if (offer->kind == OFFER_ITEM || offer->kind == OFFER_PANE) {
        clicked_item = offer->item;
        perform(app, ACTION_POINT, offer->distance);
        clicked_item = -1;
    } else {
        perform(app, offer->distance < 0 ? offer->back : offer->forth, ABS(offer->distance));
    }
    return offer->distance != 0;
}

/* Keys that came with the click may have changed what is offered. */
static void renew_offers(struct app *app)
{
    app_update(app);
    app_draw(app);
}

static void click(struct app *app, struct mouse_report at)
{
    static const enum offer_kind kinds[] = {OFFER_ROW, OFFER_ITEM, OFFER_STEPS, OFFER_AXIS,
                                            OFFER_KEY};
    struct offer offer;
    renew_offers(app);
    bool has_moved = find_offer(OFFER_PANE, at, &offer) && follow(app, &offer, at.column);
    if (has_moved)
        renew_offers(app);
    bool can_open = false;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!find_offer(kinds[i], at, &offer))
            continue;
        can_open |= offer.kind == OFFER_ROW || offer.kind == OFFER_ITEM;
        has_moved |= follow(app, &offer, at.column);
    }
    if (can_open && !has_moved)
        perform(app, ACTION_OPEN, 1);
}

static bool is_dragging_range(void)
{
    return drag.is_down && drag.axis.kind == OFFER_AXIS && drag.last_column != drag.first_column;
}

static struct span dragged_range(void)
{
    return (struct span){moment_at(&drag.axis, MIN(drag.first_column, drag.last_column), 0),
                         moment_at(&drag.axis, MAX(drag.first_column, drag.last_column), 1)};
}

static void move_pointer(int column)
{
    struct canvas area = drag.axis.area;
    if (drag.axis.kind == OFFER_AXIS)
        drag.last_column = CLAMP(column, area.left, area.left + area.width - 1);
}

void mouse_draw_drag(void)
{
    struct canvas area = drag.axis.area;
    if (is_dragging_range())
        canvas_restyle(area, drag.row - area.top,
                       MIN(drag.first_column, drag.last_column) - area.left,
                       ABS(drag.last_column - drag.first_column) + 1, ROLE_RANGE);
}

static void press(struct mouse_report at)
{
    drag = (struct drag){true, at.row, at.column, at.column, {0}};
    find_offer(OFFER_AXIS, at, &drag.axis);
}

static void release(struct app *app, struct mouse_report at)
{
    move_pointer(at.column);
    bool is_range = is_dragging_range();
    bool is_click = drag.is_down && at.row == drag.row;
    drag.is_down = false;
    if (is_range) {
        struct span range = dragged_range();
        app_remember(app);
        app->focus.cursor = range.from + span_length(range) / 2;
        focus_set_range(&app->focus, app->snapshot, range);
    } else if (is_click) {
        click(app, at);
    }
}

static void turn_wheel(struct app *app, struct mouse_report at)
{
    bool is_up = at.gesture == GESTURE_WHEEL_UP;
    struct offer axis;
    if (!find_offer(OFFER_AXIS, at, &axis)) {
        perform(app, is_up ? ACTION_UP : ACTION_DOWN, WHEEL_ROWS);
        return;
    }
    focus_move_cursor(&app->focus, app->snapshot, moment_at(&axis, at.column, 0.5));
    focus_zoom(&app->focus, app->snapshot, is_up ? 1 / WHEEL_ZOOM : WHEEL_ZOOM);
}

void mouse_act(struct app *app, struct mouse_report report)
{
    if (!terminal_has_mouse())
        return;
    if (report.gesture == GESTURE_PRESS)
        press(report);
    else if (report.gesture == GESTURE_DRAG)
        move_pointer(report.column);
    else if (report.gesture == GESTURE_RELEASE)
        release(app, report);
    else if (report.gesture == GESTURE_BACK)
        app_key(app, app->overlays->len > 0 ? PRESS_ESCAPE : key_for_overlay(ACTION_BACK));
    else
        turn_wheel(app, report);
    if (is_dragging_range())
        app_say(app, ROLE_ACCENT, "Let go to zoom to these %s.",
                spell_length(&app->time_style, span_length(dragged_range())).text);
}

void mouse_toggle(struct app *app)
{
    drag.is_down = false;
    terminal_take_mouse(!terminal_has_mouse());
    app_say(app, ROLE_TEXT,
            terminal_has_mouse() ? "The mouse is on. Most terminals still select text with Shift."
                                 : "The mouse is off, and selects text again.");
}
