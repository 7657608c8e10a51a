/*
 * A cover is an overlay that stands in for the view, as the stack browser and the comparison do.
 * It takes actions rather than keys, is part of the screen's saved state, and has a table.
 */
#pragma once

#include "viewer/screen/app.h"

/* The key of the state that names the cover. A cover's own keys start with "cover-". */
#define STATE_COVER "cover"

struct cover {
    const char *name;
    void (*restore)(struct app *app, GKeyFile *state); /* opens it */
    bool (*tabulate)(const struct tabulation *table, GError **error);
};

extern const struct setting cover_settings[];

/* The one that the state names, or NULL. */
const struct cover *cover_in_state(GKeyFile *state);

/* The topmost that is open, or NULL. */
struct overlay *cover_on_screen(const struct app *app);

/* For overlay_ops.key. */
void cover_take_key(struct overlay *cover, struct app *app, gunichar key);

/* Does what every cover leaves to the program. False for any other action. */
bool cover_pass_on(struct overlay *cover, struct app *app, enum action action);

/* Saves the view, and any cover that is over it. */
void save_screen(const struct app *app, GKeyFile *state);

/* Writes the table of the cover that the state names, or else the view's. */
bool tabulate_screen(const struct view_ops *view, const struct tabulation *table, GError **error);
