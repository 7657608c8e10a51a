/* The table when it is grouped. A `canvas` or `height` here includes its title and its headings. */
#pragma once

#include "viewer/screen/views/events/state.h"

void grouped_request(struct events *events, struct app *app);
void grouped_draw(struct events *events, struct canvas canvas);
bool grouped_act(struct events *events, struct app *app, enum action action, int height);
void grouped_clear(struct groups_pane *groups);

/* Whether the latest answer has no groups. */
bool grouped_is_empty(const struct events *events);
