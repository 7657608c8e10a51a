#pragma once

#include "viewer/screen/view.h"

/* Its state has the keys "sql" or "report", and "sort", "descending", "row" and "column". */
extern const struct view_ops query_view;

/* The statement, sorted as the view's saved state says. Free it with g_free(). */
char *query_in_saved_order(const char *query, GKeyFile *state);
