/* The list of event types with their counts. Its cursor is the table's type. */
#pragma once

#include "viewer/screen/views/events/state.h"

void types_request(struct events *events, struct app *app);
void types_draw(struct events *events, struct canvas canvas);
bool types_act(struct events *events, struct app *app, enum action action, int height);

/* Offers every type that the trace declares, to find by typing. */
void types_choose(struct events *events, struct app *app);
