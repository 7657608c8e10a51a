/* Pauses over time: in each column the longest, with its phases stacked from the bottom. */
#pragma once

#include "viewer/screen/views/safepoints/state.h"

enum {
    CHART_FRAME_ROWS = 4 /* the ruler, the share of time stopped, and the legend */
};

unsigned chart_columns(struct canvas canvas);
void chart_draw(const struct safepoints_view *view, struct canvas canvas);

/* The longest pause of a column to one side of the chosen one, about `distance` away; or NULL. */
const struct pause *chart_neighbour(const struct safepoints_view *view, int distance);
