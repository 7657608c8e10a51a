/* A view is a few callbacks and a row in views.c. It takes actions, not keys, and paints roles. */
#pragma once

#include "viewer/output/tabulation.h"
#include "viewer/screen/actions.h"
#include "viewer/screen/canvas.h"
#include "viewer/screen/settings.h"
#include "viewer/user/bookmarks.h"

struct app;

/* The first member of a view's state. */
struct view {
    const struct view_ops *ops;
    /* These are app.c's. */
    bool has_asked;
    uint64_t events_dropped; /* from the snapshot that it last asked about */
    GKeyFile *shelved;       /* its saved state, while it is cleared */
};

/* What the bottom line offers. A list of these ends with a NULL text. */
struct hint {
    enum action action;
    const char *text;
    const char *keys; /* shown instead of the action's first key, if set */
};

struct view_ops {
    const char *name; /* "Timeline" */
    enum action shown_by;
    size_t state_size; /* zeroed and owned by the caller */
    /* Asks for what `app->body` would show. It is called before every frame, and never waits. */
    void (*request)(struct view *view, struct app *app);
    void (*draw)(struct view *view, const struct app *app, struct canvas canvas); /* no I/O */
    bool (*act)(struct view *view, struct app *app, enum action action); /* false passes it on */
    /* Optional: sees each key before it becomes an action, for typing. True uses it up. */
    bool (*key)(struct view *view, struct app *app, gunichar key);
    const struct hint *(*hints)(const struct view *view);
    const struct setting *settings; /* every key that `save` writes or `restore` reads */
    void (*save)(const struct view *view, GKeyFile *state);
    /* Any key may be absent or hold anything. */
    void (*restore)(struct view *view, struct app *app, GKeyFile *state);
    void (*clear)(struct view *view);
    /*
     * Optional: lets go of every snapshot, for a view with more to keep than `save` writes. Others
     * are saved and cleared when they must let go, and restored when they are next shown.
     */
    void (*forget)(struct view *view);
    /* Writes all the rows of the table that a saved state shows. Any thread may call it. */
    bool (*tabulate)(const struct tabulation *table, GError **error);
    /* Optional: whether letters are being typed rather than taken as keys. */
    bool (*is_typing)(const struct view *view);
};

/*
 * Keys by which one view opens another.
 *   Events:   "type" (absent for all types), "at" (a ts to put the cursor near).
 *   Timeline: "feedlet" (an id whose lane gets the cursor).
 */

/* In the order of the tabs; ends with NULL. */
extern const struct view_ops *const views[];

/* In any case; NULL if there is none. */
const struct view_ops *view_named(const char *name);

/* The key of a view's state that holds the cursor's moment, where the state is for this trace. */
#define STATE_CURSOR "cursor"

/* Something drawn over the view, which gets all keys until it closes. */
struct overlay {
    const struct overlay_ops *ops;
};

struct overlay_ops {
    void (*draw)(struct overlay *overlay, const struct app *app, struct canvas screen);
    void (*key)(struct overlay *overlay, struct app *app, gunichar key);
    /* Optional: its own keys, which the help then leads with. */
    const struct hint *(*hints)(const struct overlay *overlay);
    /* Only a cover has these two: see overlays/covers.h. */
    bool (*act)(struct overlay *overlay, struct app *app, enum action action);
    void (*save)(const struct overlay *overlay, GKeyFile *state);
    void (*clear)(struct overlay *overlay); /* the overlay itself is freed after */
};
