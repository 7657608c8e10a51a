/* The viewer's state, and what views may do to it. All of it belongs to the screen's thread. */
#pragma once

#include "viewer/screen/jobs.h"
#include "viewer/screen/screen.h"
#include "viewer/screen/view.h"
#include "viewer/user/marks.h"

struct app {
    const struct screen_options *options;
    struct workspace *workspace;
    struct snapshot *snapshot; /* replaced as indexing goes on */
    unsigned snapshot_number;
    struct time_style time_style;
    struct focus focus;
    GArray *marks; /* struct mark; owns the names */

    GPtrArray *views; /* struct view, in the order of views[] */
    struct view *view;
    struct canvas body;  /* where the view is drawn */
    GPtrArray *overlays; /* struct overlay; the last is on top */
    GPtrArray *closed_overlays;
    GQueue places;                    /* to go back to */
    const struct view_ops *came_from; /* the view before the last switch, or NULL */
    char *message;
    enum role message_role;
    bool should_quit;
    GError *error; /* why it quits, if it is not the user's wish */

    struct workers workers;
    struct indexer *indexer;    /* NULL once all that is there so far is indexed */
    struct live *live;          /* NULL unless traces are followed, and until they are indexed */
    struct slot count, density; /* for the strip under the tabs */
};

/* Starts indexing, or sets app->error. The terminal need not be open yet. */
struct app *app_new(struct workspace *workspace, const struct screen_options *options);
void app_free(struct app *app);

void app_key(struct app *app, gunichar key);

/* Offers the action to the view, then to the program. False if neither takes it. */
bool app_act(struct app *app, enum action action);

/* Takes in finished work, and asks for what the screen lacks. */
void app_update(struct app *app);

/* Updates until nothing is left to wait for, or for that long if it is not negative. */
void app_settle(struct app *app, int milliseconds);

/* The same, but only for the answers; and only for a small trace or the refusal of a wrong one. */
void app_await_answers(struct app *app, int milliseconds);
void app_await_opening(struct app *app, int milliseconds);

/* The milliseconds until the screen should be updated even if nothing wakes it; -1 for never. */
int app_patience(const struct app *app);

/* Replaces the snapshot, which cancels every question. */
void app_take_snapshot(struct app *app);

void app_draw(struct app *app);

/* Shows a line at the bottom until the next key. */
void app_say(struct app *app, enum role role, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Puts text on the clipboard, and says so. */
void app_copy(struct app *app, const char *text);

/* Notes the view, its state and the focus, for Esc to return to. Call it before changing them. */
void app_remember(struct app *app);
bool app_go_back(struct app *app);

/* Switches to the view of that name, in any case, and restores `state` unless it is NULL. */
bool app_show(struct app *app, const char *name, GKeyFile *state);

/* Remembers this place, and shows the event on the Timeline. `feedlet` may be 0. */
void app_show_moment(struct app *app, int64_t ts, int64_t dur, uint32_t feedlet);

/* Takes the overlay. Closing is safe from within its own callbacks. */
void app_open_overlay(struct app *app, struct overlay *overlay, const struct overlay_ops *ops);
void app_close_overlay(struct app *app, struct overlay *overlay);
