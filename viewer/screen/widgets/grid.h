/* Draws one page of a table: measures the columns, and scrolls sideways to the cursor's. */
#pragma once

#include "viewer/screen/canvas.h"

struct grid_column {
    const char *title;
    enum fit fit; /* FIT_RIGHT for numbers */
    int sort;     /* above 0 marks it as sorted rising, below 0 falling */
};

struct grid {
    const struct grid_column *columns;
    unsigned column_count;
    char *const *cells; /* row by row; NULL is blank */
    unsigned row_count;
    int cursor_row, cursor_column; /* within the page; negative for none */
};

/* The first row of the canvas takes the titles. `first_column` keeps the scroll between frames. */
void grid_draw(const struct grid *grid, struct canvas canvas, unsigned *first_column);

/* The same, but no column gets narrower than it has been. `widths` starts as zeros. */
void grid_draw_steadily(const struct grid *grid, struct canvas canvas, unsigned *first_column,
                        int *widths);
