/* SQL functions that reports are built on. Every query has them, so a report is also a query. */
#pragma once

#include "index/sql/functions.h"

/* Ends with a NULL name. */
extern const struct sql_function report_functions[];
