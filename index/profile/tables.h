/* The tables that profilers of all kinds share. */
#pragma once

#include "index/sql/computed.h"

extern const struct computed_table samples_table, cpu_samples_table, alloc_samples_table;
extern const struct computed_table call_edges_table, compilations_table;
