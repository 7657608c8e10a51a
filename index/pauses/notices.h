/* What a reader of the pauses must be told, lest the figures mislead. */
#pragma once

#include "index/pauses/pauses.h"

/* The most urgent first. */
enum notice_kind {
    NOTICE_STUCK,
    NOTICE_UNRELATED_CLOCKS,
    NOTICE_SEVERAL_JVMS,
    NOTICE_UNREADABLE,
    NOTICE_MISSING,
    NOTICE_LOWER_BOUNDS,
    NOTICE_NO_CLOCK,
    NOTICE_GC_ONLY,
    NOTICE_NO_PAUSES
};

struct pause_notice {
    enum notice_kind kind;
    uint32_t jvm_id; /* 0 if it is about all the traces */
    int64_t ts;      /* FIGURE_NONE unless it is about a moment */
    char *text;      /* whole sentences on one line, which may quote the trace */
};

/* struct pause_notice, the most urgent first. They do not depend on the selection. */
GArray *pause_notices(const struct snapshot *snapshot);

/* The text of NOTICE_UNRELATED_CLOCKS, which needs no events; NULL if it does not apply. */
char *unrelated_clocks_notice(const struct snapshot *snapshot);

/* "stuck", "unrelated-clocks"... */
const char *notice_kind_name(enum notice_kind kind);
