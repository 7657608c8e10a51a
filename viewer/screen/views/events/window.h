/* The rows around the cursor with their text, and the job that finds them. */
#pragma once

#include "viewer/screen/views/events/cells.h"

/* How the job finds the cursor's row. */
enum seek {
    SEEK_POSITION,
    SEEK_SPOT,
    SEEK_MATCH /* the next row from the anchor that also passes a filter */
};

struct window_job {
    struct slice_job base;
    char *sort;
    bool is_descending;
    char **columns;
    int decimals;
    bool shows_secrets;
    unsigned reach; /* how many rows it fetches on each side of the cursor */

    enum seek seek;
    int64_t cursor; /* asked for by SEEK_POSITION, and found by the others */
    struct spot spot;
    struct table_row anchor; /* a row whose position is known, if it has a `ref` */
    int64_t anchor_position;
    struct filter *match;
    enum direction direction;

    bool has_no_match;
    int64_t total, first; /* `first` is the position of rows[0] */
    GArray *rows;         /* struct table_row */
    GArray *moments;      /* int64_t: the ts of each */
    GPtrArray *cells;     /* row by row */
    struct grid_column *headings;
};

void window_job_run(struct job *job);
void window_job_clear(struct job *job);

/* The row at that position in the table; NULL if it is not in the window, or `window` is NULL. */
const struct table_row *window_row(const struct window_job *window, int64_t position);
