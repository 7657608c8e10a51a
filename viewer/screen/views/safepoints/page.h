/* Lays the view out: notices, a headline, the chart, and as many panes as there is room for. */
#pragma once

#include "viewer/screen/views/safepoints/state.h"

void safepoints_draw(struct view *base, const struct app *app, struct canvas canvas);

/* How many rows of a list a pane shows. */
int safepoints_list_height(const struct safepoints_view *view, const struct app *app);

/* Every notice of every JVM, in a box. */
void safepoints_show_notices(const struct safepoints_view *view, struct app *app);
