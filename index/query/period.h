/* Finds the period of something that recurs. */
#pragma once

#include <glib.h>
#include <stdint.h>

/*
 * The period of rising moments (int64_t), or 0 if they have none. Each period may hold a burst of
 * them, and some may be late or missing.
 */
int64_t period_of(const GArray *moments);

int compare_moments(gconstpointer left, gconstpointer right);
