/*
 * Named moments. They are filed by what a trace holds, not by where it is, so they outlast a
 * rename, a copy, compression and a cleared cache. All of these take a snapshot of wholly indexed
 * traces.
 */
#pragma once

#include "index/model/snapshot.h"

struct mark {
    int64_t ts;
    char *name;
    bool is_in_trace; /* the traced program set it, so it cannot be changed */
};

/* Refills `marks` (struct mark) in time order, even if the marks of some trace cannot be read. */
bool marks_load(const struct snapshot *snapshot, GArray *marks, GError **error);

bool mark_add(const struct snapshot *snapshot, const struct mark *mark, GError **error);

/* A NULL name removes the mark. */
bool mark_rename(const struct snapshot *snapshot, const struct mark *mark, const char *name,
                 GError **error);
