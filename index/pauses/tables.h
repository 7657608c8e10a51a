/* The pauses and their statistics as SQL tables. */
#pragma once

#include "index/sql/computed.h"

extern const struct computed_table safepoints_table, gc_pauses_table, pause_totals_table,
    pause_histogram_table, pause_bursts_table, mutator_utilization_table, pause_notices_table,
    pause_threads_table;
