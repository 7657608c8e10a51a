/* Saves what the screen shows as a bookmark, and the cursor's moment as a mark. */
#pragma once

#include "viewer/screen/app.h"

void save_bookmark(struct app *app);
void save_mark(struct app *app);

/* Reads app->marks again, and says so if that fails. */
void load_marks(struct app *app);
