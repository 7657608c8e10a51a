/* The tables that show like events of any producer in one shape, as meanings.c describes them. */
#pragma once

#include "index/sql/computed.h"

extern const struct computed_table samples_table, call_edges_table, compilations_table;
