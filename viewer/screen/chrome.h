/* What surrounds every view: the tabs, the strip that shows the selection, and the bottom line. */
#pragma once

#include "viewer/screen/app.h"

/* Sets app->body for a screen of this size. */
void chrome_lay_out(struct app *app, struct canvas screen);
void chrome_request(struct app *app);

/* Replaces the view's hints, for an overlay that has keys of its own. A message stays. */
void chrome_draw_hints(const struct app *app, struct canvas screen, const struct hint *hints);

/* False if the screen is too small for a view. */
bool chrome_draw(const struct app *app, struct canvas screen);
