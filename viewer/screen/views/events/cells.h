/* Which columns the table has, and the text in them. */
#pragma once

#include "viewer/screen/views/events/state.h"
#include "viewer/screen/widgets/grid.h"

/* The name of the column that sums up an event's own fields. */
#define SUMMARY_COLUMN "*"

enum {
    /* How far into structs a table looks unasked, and the choice of columns. */
    PRIMARY_DEPTH = 2,
    CHOICE_DEPTH = 3
};

char **cells_usual_columns(const struct snapshot *snapshot, const struct event_type *type);

/* The chosen ones, or else the type's default; never empty. Free them with g_strfreev(). */
char **cells_column_names(const struct events *events, const struct snapshot *snapshot);

/* Takes the names; NULL goes back to the default. */
void cells_choose_columns(struct events *events, char **names);
char **cells_chosen_columns(const struct events *events);

/* How a column is shown. The title is borrowed from its name. */
struct grid_column cells_heading(const struct table_column *column);

struct cell_writer {
    const struct snapshot *snapshot;
    const struct time_style *time_style;
    struct constants *constants;
    int decimals; /* of ts */
    bool shows_secrets;
};

char *cells_text(const struct cell_writer *writer, const struct table_row *row, const char *column);

/* The text of SUMMARY_COLUMN. No field is added once `out` has `limit` bytes. */
void cells_append_summary(const struct cell_writer *writer, const struct table_row *row,
                          size_t limit, GString *out);

/* For a value of `row` that is shown unasked: hides what looks like a credential. */
void cells_append_masked(const struct cell_writer *writer, const struct table_row *row,
                         struct value value, GString *out);

/* A filter for the rows that have the same as `row` in this column, or for the others. */
char *cells_term(const struct slice_job *job, const struct table_row *row, const char *name,
                 bool is_excluded);
