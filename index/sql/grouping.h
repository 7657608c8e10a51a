/*
 * Gives a sweep's rows in the order of a plan's keys, which spares SQLite its sort. It is a
 * counting sort: one pass finds the groups and their sizes, and so the place of every row in the
 * result. The next fills a window of those places with the words of the other used columns, which
 * is all that a query with a LIMIT needs. A third fills the second window and spills all the later
 * ones. Where there is no room for that, each window takes a pass.
 */
#pragma once

#include "index/sql/sweep.h"

struct grouping;

/* Whether the keys have few enough values, and the rows fit few enough windows. */
bool grouping_is_affordable(const struct relation *relation, const struct plan *plan);

/* Takes a sweep that has just been started. */
struct grouping *grouping_new(struct sweep *sweep);
void grouping_free(struct grouping *grouping);

/* Moves to the first or the next row. False at the end, or once the session is cancelled. */
bool grouping_step(struct grouping *grouping);

/* Makes the current row's cell the result of a column. */
void grouping_return(const struct grouping *grouping, sqlite3_context *context, unsigned column);
