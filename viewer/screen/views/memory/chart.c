#include "viewer/screen/views/memory/chart.h"

#include "index/findings/wording.h"
struct heap_chart heap_chart_compute(const struct heap *heap, struct axis axis)
{
    const int64_t *points = (const int64_t *)heap->exact_points->data;
    g_autofree int64_t *ends = g_new(int64_t, axis.columns);
    g_autofree int64_t *scans = g_new(int64_t, axis.columns);
    for (unsigned column = 0; column < axis.columns; column++) {
        int64_t end = axis_time(&axis, column + 1);
        ends[column] = MIN(end, heap->end) - 1;
        size_t passed = moments_up_to(points, heap->exact_points->len, ends[column]);
        scans[column] = passed > 0 ? points[passed - 1] : NEVER;
    }
    struct heap_level *levels = heap_levels(heap, scans, axis.columns);
    g_autofree struct heap_level *at_ends = heap_levels(heap, ends, axis.columns);
    for (unsigned column = 0; column < axis.columns; column++)
        levels[column].occupied_bytes = at_ends[column].occupied_bytes;
    return (struct heap_chart){axis, levels, heap->exact_points->len > 0 ? points[0] : INT64_MAX};
}

static void draw_readout(const struct heap_chart *chart, struct canvas line, int64_t cursor,
                         const struct time_style *style)
{
    const struct heap_level *level = &chart->levels[axis_column(&chart->axis, cursor)];
    int left = canvas_printf(line, 0, 0, ROLE_ACCENT, "at %s  ", spell_time(style, cursor, 9).text);
    if (cursor >= chart->first_exact_point)
        left = canvas_printf(line, 0, left, ROLE_HEAP, "█ live %s, %s  ",
                             spell_bytes((double)level->live_bytes).text,
                             spell_amount(level->live_objects, "object").text);
    canvas_printf(line, 0, left, ROLE_TEXT, "░ occupied %s",
                  spell_bytes((double)level->occupied_bytes).text);
}

void heap_chart_draw(const struct heap_chart *chart, struct canvas canvas, int64_t cursor,
                     const struct time_style *style)
{
    draw_readout(chart, canvas_take_bottom(&canvas, 1), cursor, style);
    int64_t most = 1;
    for (unsigned column = 0; column < chart->axis.columns; column++)
        most = MAX(most, chart->levels[column].occupied_bytes);
    chart_draw_ruler(&canvas, &chart->axis, cursor, style);
    chart_draw_scale(&canvas, spell_bytes((double)most).text, "0");
    for (unsigned column = 0; column < chart->axis.columns; column++)
        chart_draw_column(canvas, column, (double)chart->levels[column].live_bytes / (double)most,
                          (double)chart->levels[column].occupied_bytes / (double)most);
}
