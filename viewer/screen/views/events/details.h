/* Every field and the whole stack of the event under the cursor. */
#pragma once

#include "viewer/screen/views/events/state.h"

void details_request(struct events *events, struct app *app);

/* As much as fits, with the fields and the stack side by side. */
void details_draw_preview(const struct events *events, struct canvas canvas);

/* All of it, as a list with a cursor. */
void details_draw(struct events *events, struct canvas canvas);
bool details_act(struct events *events, struct app *app, enum action action, int height);

/* Copies all of it, as text. */
void details_copy(const struct events *events, struct app *app);
