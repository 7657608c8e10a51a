/* Times as people type them, for --from, --to and filters alike. */
#pragma once

#include "index/model/snapshot.h"

/* Takes "250ms", "1.5s" or "1m30s", in ns, us, ms, s, m, min, h and d; and "0". Saturates. */
bool span_parse(const char *text, int64_t *nanoseconds);

enum moment_kind {
    MOMENT_FROM_START,  /* 90s, 1m30s */
    MOMENT_FROM_END,    /* -10s */
    MOMENT_TIME_OF_DAY, /* 14:03, 14:03:07.25 */
    MOMENT_LOCAL,       /* 2026-03-01, 2026-03-01T14:03:07 */
    MOMENT_ABSOLUTE     /* 2026-03-01T14:03:07Z, 2026-03-01T14:03:07+02:00 */
};

/* It needs no trace until it is resolved, so it can be checked before one is read. */
struct moment {
    enum moment_kind kind;
    int64_t nanoseconds; /* from the start, the end, midnight or 1970 */
    bool is_in_bytes;    /* +1MB, -1MB, or the absolute 25MB; `nanoseconds` then counts bytes */
};

/* The error lists the forms that are taken. */
bool moment_parse(const char *text, struct moment *moment, GError **error);

/* Fails if it is in bytes and the traces count time, or the reverse. */
bool moment_check(struct moment moment, const struct snapshot *snapshot, GError **error);

/*
 * The `ts` that it stands for. A NULL zone is the trace's own. A time of day is the first such
 * time within the trace, or else the nearest to it.
 */
int64_t moment_resolve(struct moment moment, const struct snapshot *snapshot, GTimeZone *zone);
