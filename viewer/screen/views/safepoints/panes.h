/* The panes under the chart. Most are lists with a cursor. */
#pragma once

#include "viewer/screen/views/safepoints/state.h"

const char *pane_name(enum pane pane);

/* From the view's saved state. The range is that of a log without dates, and may be empty. */
enum pane saved_pane(GKeyFile *state);
struct span saved_own_range(GKeyFile *state);

/* 0 if it is not a list, or has no answer yet. */
unsigned pane_row_count(const struct safepoints_view *view, enum pane pane);

/* What a row of PANE_UTILIZATION shows. */
const struct utilization_point *pane_window(const struct pause_statistics *statistics,
                                            unsigned row);

void pane_draw(const struct safepoints_view *view, const struct app *app, enum pane pane,
               struct canvas canvas);
