/* The SQL tables of traced objects. */
#pragma once

#include "index/sql/computed.h"

extern const struct computed_table objects_table, live_heap_table, heap_totals_table,
    survival_table, lifetimes_table, old_to_young_table, early_deaths_table;
