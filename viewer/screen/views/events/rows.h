/* The table of events. A `canvas` or `height` here includes its title and its headings. */
#pragma once

#include "viewer/screen/views/events/state.h"

void rows_request(struct events *events, struct app *app, int height);
void rows_draw(struct events *events, struct canvas canvas);
bool rows_act(struct events *events, struct app *app, enum action action, int height);
void rows_clear(struct rows_pane *rows);

/* The event under the cursor, of events->slice; NULL while that is not known. */
const struct table_row *rows_current(const struct events *events);

/* Where the cursor is now, or is on its way to. */
struct spot rows_spot(const struct events *events);

/* Whether the latest answer has no rows. */
bool rows_are_empty(const struct events *events);

/* Sorts by the column, or by time if it is NULL, and goes to the top. */
void rows_sort(struct events *events, const char *column, bool is_descending);
