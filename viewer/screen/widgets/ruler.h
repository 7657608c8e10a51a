/* The time axis: a row of round times, and under it a row of ticks. */
#pragma once

#include "index/query/axis.h"
#include "viewer/output/units.h"
#include "viewer/screen/canvas.h"

enum {
    RULER_ROWS = 2
};

/* Also offers the canvas to the mouse. */
void ruler_draw(struct canvas canvas, const struct axis *axis, const struct time_style *style);

/* The decimals of a second that tell moments this far apart. */
int decimals_for(int64_t nanoseconds);
