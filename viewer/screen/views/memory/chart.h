/* The live heap, under the heap as the collector saw it. */
#pragma once

#include "index/objects/lifetimes.h"
#include "viewer/screen/views/memory/page.h"

struct heap_chart {
    struct axis axis;
    struct heap_level *levels; /* at each column's end; live as of the exact point before it */
    int64_t first_exact_point; /* nothing is known of the live heap before it */
};

struct heap_chart heap_chart_compute(const struct heap *heap, struct axis axis);

/* The bars, a ruler, and a last line with the figures at the cursor. */
void heap_chart_draw(const struct heap_chart *chart, struct canvas canvas, int64_t cursor,
                     const struct time_style *style);
