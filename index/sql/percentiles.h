/* The aggregates percentile() and weibull_percentile(). */
#pragma once

#include "index/sql/functions.h"

extern const struct sql_function percentile_functions[];
