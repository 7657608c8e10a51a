/*
 * Gives a sweep's rows in order of ts, by sorting one stretch of time after another. The stretches
 * start short, so that "the last event before this moment" looks at few rows.
 */
#pragma once

#include "index/sql/sweep.h"

struct time_order;

/* Takes a sweep that has just been started, of a relation with a time column. */
struct time_order *time_order_new(struct sweep *sweep, bool is_descending);
void time_order_free(struct time_order *order);

/* As sweep_step(), leaving the sweep with one row. */
bool time_order_step(struct time_order *order);
