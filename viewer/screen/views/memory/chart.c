#include "viewer/screen/views/memory/chart.h"

#include "viewer/screen/widgets/ruler.h"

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

static void draw_column(struct canvas bars, int column, const struct heap_level *level, double most)
{
    double live = (double)level->live_bytes / most * bars.height;
    double occupied = (double)level->occupied_bytes / most * bars.height;
    for (int step = 0; step < bars.height; step++) {
        int row = bars.height - 1 - step;
        if (live > step && (live - step >= 0.5 || occupied - live < 0.5))
            canvas_text(bars, row, column, ROLE_HEAP, level_glyph(MIN(live - step, 1)));
        else if (occupied - step >= 0.5)
            canvas_text(bars, row, column, ROLE_DIM, "░");
    }
}

static void draw_readout(const struct heap_chart *chart, struct canvas line, int64_t cursor,
                         const struct time_style *style)
{
    const struct heap_level *level = &chart->levels[axis_column(&chart->axis, cursor)];
    int left = canvas_printf(line, 0, 0, ROLE_ACCENT, "at %s  ", spell_time(style, cursor, 9).text);
    if (cursor >= chart->first_exact_point)
        left = canvas_printf(line, 0, left, ROLE_HEAP, "█ live %s, %s objects  ",
                             spell_bytes((double)level->live_bytes).text,
                             spell_count(level->live_objects).text);
    canvas_printf(line, 0, left, ROLE_TEXT, "░ occupied %s",
                  spell_bytes((double)level->occupied_bytes).text);
}

void heap_chart_draw(const struct heap_chart *chart, struct canvas canvas, int64_t cursor,
                     const struct time_style *style)
{
    draw_readout(chart, canvas_take_bottom(&canvas, 1), cursor, style);
    struct canvas labels = canvas_take_left(&canvas, CHART_LABEL_WIDTH);
    struct canvas ruler = canvas_take_top(&canvas, RULER_ROWS);
    int64_t most = 1;
    for (unsigned column = 0; column < chart->axis.columns; column++)
        most = MAX(most, chart->levels[column].occupied_bytes);
    ruler_draw(ruler, &chart->axis, style);
    canvas_cell(labels, labels.height - 1, 0, labels.width - 1, ROLE_DIM, "0", FIT_RIGHT);
    canvas_cell(labels, RULER_ROWS, 0, labels.width - 1, ROLE_DIM, spell_bytes((double)most).text,
                FIT_RIGHT);
    for (unsigned column = 0; column < chart->axis.columns; column++)
        draw_column(canvas, (int)column, &chart->levels[column], (double)most);
    canvas_text(ruler, 1, (int)axis_column(&chart->axis, cursor), ROLE_ACCENT, "▼");
}
