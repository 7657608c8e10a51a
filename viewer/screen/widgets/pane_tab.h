/* The name of one of a view's panes, in brackets if it is the current one. A click goes there. */
#pragma once

#include "viewer/screen/canvas.h"

/* It is `distance` panes from the current one, and else drawn in `role`. Returns where it ends. */
int pane_tab_draw(struct canvas line, int column, const char *name, int distance, enum role role);
