/* What both parts of the Memory view are made of: a chart over time, then tabs and a table. */
#pragma once

#include "index/query/axis.h"
#include "viewer/screen/app.h"
#include "viewer/screen/widgets/grid.h"
#include "viewer/screen/widgets/list.h"

enum {
    PAGE_HEADINGS = 3 /* the tabs, the caption and the titles */
};

/* Starts zeroed. */
struct page_table {
    char *caption;
    const struct grid_column *columns;
    unsigned column_count, row_count;
    unsigned drawn_columns; /* a bit for each that is a picture, which programs do not get */
    GPtrArray *cells;       /* row by row */
    GArray *numbers;        /* double: what each cell that is aligned right stands for, or NaN */
};

#define PAGE_SET_COLUMNS(page, list) \
    ((page)->columns = (list), (page)->column_count = G_N_ELEMENTS(list))

/* `numbers` has one for each column that is aligned right. */
void page_add_row(struct page_table *page, const char *const *cells, const double *numbers);
void page_clear(struct page_table *page);

void page_draw_tabs(const char *const *names, unsigned count, unsigned current, struct canvas line);
void page_draw(const struct page_table *page, struct list *list, struct canvas canvas,
               const char *why_empty);
void page_tabulate(const struct page_table *page, const struct tabulation *table);
void page_copy_row(const struct page_table *page, struct app *app, int64_t row);

/* The selected range, over the columns that the scale leaves. */
struct axis chart_axis(const struct app *app);

/* False unless the action moves the cursor. */
bool chart_move_cursor(struct app *app, enum action action);

/* These two take their room from the canvas. */
void chart_draw_ruler(struct canvas *canvas, const struct axis *axis, int64_t cursor,
                      const struct time_style *style);
void chart_draw_scale(struct canvas *canvas, const char *top, const char *bottom);

/* A solid bar under a shaded one. Both are fractions of the height, or NaN for none. */
void chart_draw_column(struct canvas bars, unsigned column, double solid, double shaded);

/* 0 unless it is below the limit. */
uint64_t saved_number(GKeyFile *state, const char *key, uint64_t limit);
