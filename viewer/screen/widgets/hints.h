/* Draws a hint with the keys that its action has now, and lets the mouse press them. */
#pragma once

#include "viewer/screen/view.h"

/* Returns the column for the next. One that does not fit ends the line; one without keys is left
 * out. */
int hint_draw(struct canvas line, int column, const struct hint *hint);

/* The columns that it takes, with the gap after it. */
int hint_width(const struct hint *hint);
