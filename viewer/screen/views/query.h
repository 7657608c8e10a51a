#pragma once

#include "viewer/screen/view.h"

/* Its state has the keys "sql" or "report", and "sort", "descending", "row" and "column". */
extern const struct view_ops query_view;
