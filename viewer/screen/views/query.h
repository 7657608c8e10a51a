#pragma once

#include "index/sql/sql.h"
#include "viewer/screen/view.h"

/* Its state has the keys "sql" or "report", and "sort", "descending" and "row". */
extern const struct view_ops query_view;

struct sql_order query_saved_order(GKeyFile *state);

/* The statement, sorted as the view's saved state says. Free it with g_free(). */
char *query_in_saved_order(const char *query, GKeyFile *state);
