/* Actions that do the same in every view that does not take them itself. */
#pragma once

#include "viewer/screen/app.h"

bool act_globally(struct app *app, enum action action);

/* False for any other action. */
bool zoom_or_pan(struct focus *focus, const struct snapshot *snapshot, enum action action);
