#include "viewer/screen/views/memory/page.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/mouse.h"
#include "viewer/screen/widgets/pane_tab.h"
#include "viewer/screen/widgets/ruler.h"

#include <math.h>

enum {
    SCALE_WIDTH = 9,
    LONG_STEP = 8 /* columns */
};

void page_add_row(struct page_table *page, const char *const *cells, const double *numbers)
{
    if (!page->cells) {
        page->cells = g_ptr_array_new_with_free_func(g_free);
        page->numbers = g_array_new(false, false, sizeof(double));
    }
    for (unsigned i = 0; i < page->column_count; i++) {
        double number = page->columns[i].fit == FIT_RIGHT ? *numbers++ : NAN;
        g_ptr_array_add(page->cells, g_strdup(cells[i]));
        g_array_append_val(page->numbers, number);
    }
    page->row_count++;
}

void page_clear(struct page_table *page)
{
    g_free(page->caption);
    g_clear_pointer(&page->cells, g_ptr_array_unref);
    g_clear_pointer(&page->numbers, g_array_unref);
}

void page_draw_tabs(const char *const *names, unsigned count, unsigned current, struct canvas line)
{
    canvas_rule(line, 0, NULL);
    int left = 1;
    for (unsigned tab = 0; tab < count; tab++)
        left = pane_tab_draw(line, left, names[tab], (int)tab - (int)current, ROLE_DIM) + 1;
}

void page_draw(const struct page_table *page, struct list *list, struct canvas canvas,
               const char *why_empty)
{
    struct canvas caption = canvas_take_top(&canvas, 1);
    canvas_cell(caption, 0, 0, caption.width, ROLE_DIM, page->caption ? page->caption : "",
                FIT_LEFT);
    if (page->row_count == 0) {
        canvas_notice(canvas, why_empty);
        return;
    }
    list_fit(list, page->row_count, canvas.height - 1);
    struct grid grid = {page->columns,
                        page->column_count,
                        (char **)page->cells->pdata + list->top * page->column_count,
                        (unsigned)CLAMP(canvas.height - 1, 0, page->row_count - list->top),
                        (int)(list->row - list->top),
                        -1};
    grid_draw(&grid, canvas, &(unsigned){0});
}

void page_tabulate(const struct page_table *page, const struct tabulation *table)
{
    g_autofree struct sql_cell *cells = g_new(struct sql_cell, page->column_count);
    unsigned left_out = table->is_for_people ? 0 : page->drawn_columns;
    for (unsigned i = 0; i < page->column_count; i++)
        if (!(left_out & 1U << i))
            tabulate_column(table, page->columns[i].title, UNIT_NONE);
    for (unsigned place = 0; place < page->row_count * page->column_count;) {
        struct sql_cell *cell = cells;
        for (unsigned i = 0; i < page->column_count; i++, place++)
            if (!(left_out & 1U << i))
                *cell++ = page->columns[i].fit == FIT_RIGHT && !table->is_for_people
                              ? number_cell(g_array_index(page->numbers, double, place))
                              : text_cell(page->cells->pdata[place]);
        result_add_row(table->result, cells);
    }
    result_finish(table->result);
}

void page_copy_row(const struct page_table *page, struct app *app, int64_t row)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < page->column_count; i++) {
        const char *cell = page->cells->pdata[row * page->column_count + i];
        g_string_append_printf(text, "%s%s ", i ? "  " : "", page->columns[i].title);
        append_safe_text(text, cell, strlen(cell));
    }
    app_copy(app, text->str);
}

struct axis chart_axis(const struct app *app)
{
    struct span span = focus_span(&app->focus, app->snapshot);
    return (struct axis){span.from, span.to, (unsigned)MAX(app->body.width - SCALE_WIDTH, 1)};
}

bool chart_move_cursor(struct app *app, enum action action)
{
    static const int steps[ACTION_COUNT] = {[ACTION_LEFT] = -1,
                                            [ACTION_RIGHT] = 1,
                                            [ACTION_FAR_LEFT] = -LONG_STEP,
                                            [ACTION_FAR_RIGHT] = LONG_STEP};
    struct axis axis = chart_axis(app);
    int64_t column = axis_time(&axis, 1) - axis.from;
    if (steps[action])
        focus_move_cursor(&app->focus, app->snapshot, app->focus.cursor + steps[action] * column);
    return steps[action] != 0;
}

void chart_draw_ruler(struct canvas *canvas, const struct axis *axis, int64_t cursor,
                      const struct time_style *style)
{
    struct canvas chart = *canvas;
    canvas_take_left(&chart, SCALE_WIDTH);
    mouse_offer_axis(chart, axis);
    struct canvas ruler = canvas_take_top(canvas, RULER_ROWS);
    canvas_take_left(&ruler, SCALE_WIDTH);
    ruler_draw(ruler, axis, style);
    canvas_text(ruler, 1, (int)axis_column(axis, cursor), ROLE_ACCENT, "▼");
}

void chart_draw_scale(struct canvas *canvas, const char *top, const char *bottom)
{
    struct canvas labels = canvas_take_left(canvas, SCALE_WIDTH);
    canvas_cell(labels, labels.height - 1, 0, labels.width - 1, ROLE_DIM, bottom, FIT_RIGHT);
    canvas_cell(labels, 0, 0, labels.width - 1, ROLE_DIM, top, FIT_RIGHT);
}

void chart_draw_column(struct canvas bars, unsigned column, double solid, double shaded)
{
    solid *= bars.height;
    shaded *= bars.height;
    for (int step = 0; step < bars.height; step++) {
        int row = bars.height - 1 - step;
        if (solid > step && (solid - step >= 0.5 || step == 0 || shaded - solid < 0.5))
            canvas_text(bars, row, (int)column, ROLE_HEAP, level_glyph(MIN(solid - step, 1)));
        else if (shaded - step >= 0.5)
            canvas_text(bars, row, (int)column, ROLE_DIM, "░");
    }
}

uint64_t saved_number(GKeyFile *state, const char *key, uint64_t limit)
{
    uint64_t number = g_key_file_get_uint64(state, VIEW_STATE, key, NULL);
    return number < limit ? number : 0;
}
