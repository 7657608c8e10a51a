#include "viewer/screen/widgets/grid.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/mouse.h"

enum {
    GAP = 2,
    /* Text is not squeezed below this to make room for further columns. */
    NARROWEST_TEXT = 22
};

static int natural_width(const struct grid *grid, unsigned column)
{
    g_autofree char *title = safe_text(grid->columns[column].title);
    int width = text_width(title) + (grid->columns[column].sort != 0);
    for (unsigned row = 0; row < grid->row_count; row++) {
        const char *cell = grid->cells[(size_t)row * grid->column_count + column];
        g_autofree char *safe = safe_text(cell ? cell : "");
        width = MAX(width, text_width(safe));
    }
    return width;
}

static int total_width(const int *widths, unsigned first, unsigned end, int limit)
{
    int total = 1 - GAP;
    for (unsigned column = first; column < end; column++)
        total += MIN(widths[column], limit) + GAP;
    return total;
}

static void draw_column(const struct grid *grid, struct canvas canvas, unsigned column, int left,
                        int width)
{
    const struct grid_column *heading = &grid->columns[column];
    const char *arrow = heading->sort > 0 ? "▲" : heading->sort < 0 ? "▼" : "";
    g_autofree char *title = g_strconcat(heading->title, arrow, NULL);
    canvas_cell(canvas, 0, left, width,
                (int)column == grid->cursor_column ? ROLE_TAB : ROLE_HEADING, title,
                heading->fit == FIT_RIGHT ? FIT_RIGHT : FIT_KEEP_END);
    for (unsigned row = 0; row < grid->row_count; row++) {
        const char *cell = grid->cells[(size_t)row * grid->column_count + column];
        canvas_cell(canvas, (int)row + 1, left, width,
                    heading->fit == FIT_RIGHT ? ROLE_NUMBER : ROLE_TEXT, cell ? cell : "",
                    heading->fit);
    }
    canvas_take_left(&canvas, left);
    canvas = canvas_take_top(&canvas, (int)grid->row_count + 1);
    if (grid->cursor_row >= 0 && grid->cursor_column >= 0)
        mouse_offer_steps(canvas_take_left(&canvas, width + GAP), ACTION_LEFT, ACTION_RIGHT,
                          (int)column - grid->cursor_column);
}

void grid_draw(const struct grid *grid, struct canvas canvas, unsigned *first_column)
{
    g_autofree int *widths = g_new0(int, grid->column_count);
    grid_draw_steadily(grid, canvas, first_column, widths);
}

void grid_draw_steadily(const struct grid *grid, struct canvas canvas, unsigned *first_column,
                        int *widths)
{
    unsigned count = grid->column_count;
    for (unsigned column = 0; column < count; column++)
        widths[column] = MAX(widths[column], natural_width(grid, column));
    int limit = canvas.width - GAP;
    while (limit > NARROWEST_TEXT && total_width(widths, 0, count, limit) >= canvas.width)
        limit--;
    unsigned cursor = grid->cursor_column >= 0 ? (unsigned)grid->cursor_column : *first_column;
    unsigned column = MIN(*first_column, cursor);
    while (column < cursor && cursor < count &&
           total_width(widths, column, cursor + 1, limit) >= canvas.width)
        column++;
    *first_column = column;
    for (int left = 1; column < count && left < canvas.width - GAP; column++) {
        int room = canvas.width - 1 - left;
        int width = MIN(widths[column], column + 1 == count ? room : limit);
        if (widths[column] > room && grid->columns[column].fit == FIT_RIGHT && left > 1)
            break;
        draw_column(grid, canvas, column, left, MIN(width, room));
        left += width + GAP;
    }
    if (*first_column > 0)
        canvas_text(canvas, 0, 0, ROLE_ACCENT, "◂");
    if (column < count)
        canvas_text(canvas, 0, canvas.width - 1, ROLE_ACCENT, "▸");
    if (grid->cursor_row >= 0 && grid->cursor_row < (int)grid->row_count) {
        canvas_text(canvas, grid->cursor_row + 1, 0, ROLE_TEXT, ">");
        canvas_restyle(canvas, grid->cursor_row + 1, 0, canvas.width, ROLE_CURSOR);
        canvas_take_top(&canvas, 1);
        mouse_offer_rows(canvas, grid->row_count, grid->cursor_row);
    }
}
