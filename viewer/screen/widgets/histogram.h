/* Draws durations as bars on a logarithmic scale. */
#pragma once

#include "index/query/durations.h"
#include "viewer/output/units.h"
#include "viewer/screen/canvas.h"

/* Where a bar starts, as a filter takes it: "200us". */
struct spelling spell_bound(int64_t nanoseconds);

/* The bar next to `bar` that has events, or `bar` itself if there is none. From -1, the far end. */
int histogram_step(const uint64_t bars[DURATION_BARS], int bar, bool is_rightward);

/* The last row takes the scale. `cursor` is a bar, or negative for none. */
void histogram_draw(const uint64_t bars[DURATION_BARS], struct canvas canvas, int cursor);
