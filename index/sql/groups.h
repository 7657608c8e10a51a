/*
 * Gives a walk's rows in the order of a plan's keys, which spares SQLite its sort. It is a counting
 * sort: one pass finds the groups and their sizes, and so the place of every row in the result.
 * Each further pass fills a window of those places with the words of the other used columns.
 */
#pragma once

#include "index/sql/walk.h"

struct groups;

/* Whether the keys have few enough values, and the rows fit few enough windows. */
bool groups_are_affordable(const struct relation *relation, const struct plan *plan);

/* Takes a walk that has just been started. */
struct groups *groups_new(struct walk *walk);
void groups_free(struct groups *groups);

/* Moves to the first or the next row. False at the end, or once the session is cancelled. */
bool groups_step(struct groups *groups);

struct sql_cell groups_cell(const struct groups *groups, unsigned column);
