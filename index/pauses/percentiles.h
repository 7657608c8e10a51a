/* Exact percentiles of the selected pauses, of all and by name. */
#pragma once

#include "index/pauses/statistics.h"

struct pause_percentiles;

/* It reads the pauses at least twice. NULL if it was cancelled. */
struct pause_percentiles *pause_percentiles_new(const struct pause_query *query);
void pause_percentiles_free(struct pause_percentiles *percentiles);

/* Sets the distributions in the totals of the same query. */
void pause_percentiles_apply(const struct pause_percentiles *percentiles,
                             struct pause_statistics *statistics);

typedef struct pause_percentiles PausePercentiles;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PausePercentiles, pause_percentiles_free)
