/*
 * A table for people. Its first rows are held back to choose the widths, and the rest stream. On a
 * terminal, long text is shortened to fit; where that is not enough, each cell gets its own line.
 */
#pragma once

#include "index/sql/sql.h"
#include "viewer/output/output.h"
#include "viewer/output/units.h"

struct table_style {
    struct time_style time_style;
    int64_t start_ts; /* the trace's; a terminal's columns leave out that day's date */
    bool is_ascii;
    bool is_form;       /* each cell gets its own line even if a row would fit */
    bool hides_empty;   /* no header without rows */
    unsigned most_rows; /* further rows are only counted; 0 for no limit */
};

struct text_table;

struct text_table *text_table_new(struct output *output, const struct table_style *style);
void text_table_free(struct text_table *table);

void text_table_add_column(struct text_table *table, const struct sql_column *column);
void text_table_add_row(struct text_table *table, const struct sql_cell *cells);
void text_table_finish(struct text_table *table);
