/* Starts and stops of timers, and a way to put any number of them in order of time. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    NO_REASON = UINT8_MAX
};

struct edge {
    int64_t tick;
    uint64_t ordinal; /* its event's place in the feed */
    uint32_t timer, feedlet;
    uint32_t gaps; /* of an open start: how many losses of events came before it */
    uint8_t reason;
    bool is_stop;
};

struct edge_sorter;

struct edge_sorter *edge_sorter_new(void);
void edge_sorter_free(struct edge_sorter *sorter);
void edge_sorter_add(struct edge_sorter *sorter, const struct edge *edge);

/* By tick, and then in the order of adding. Nothing can be added after the first call. */
bool edge_sorter_next(struct edge_sorter *sorter, struct edge *edge);
