#pragma once

#include "index/sql/sql.h"
#include "viewer/screen/view.h"

/* Its state has the keys "sql" or "report", and "sort", "descending" and "row". */
extern const struct view_ops query_view;

struct sql_order query_saved_order(GKeyFile *state);
