/* Says why the table has no rows, and what would give it some. */
#pragma once

#include "viewer/screen/views/events/state.h"

void empty_request(struct events *events, struct app *app);
void empty_draw(const struct events *events, const struct app *app, struct canvas canvas);
