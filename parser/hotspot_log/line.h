/* What one line of a log says when it is read alone, so that lines can be read in parallel. */
#pragma once

#include "parser/hotspot_log/entry.h"
#include "parser/text/span.h"

/* What stands before a message. Each time and id may be ABSENT. */
struct stamp {
    int64_t wall, uptime;
    int64_t collected; /* when Docker or the like saw the line */
    int64_t pid;
    int64_t writer;    /* a lone number, which is either the process or the logging thread */
    bool follows_text; /* which may have ended in digits, now joined to a bare uptime */
    int32_t zone_offset;
    uint32_t service; /* text: the container or service that it came from */
};

/* Each comment names what the kind uses of struct line. */
enum line_kind {
    LINE_NONE,
    LINE_SAFEPOINT,        /* JDK 13 and later: entry, text (operation) */
    LINE_STOPPED,          /* "Total time for which...": entry */
    LINE_NANOSECOND_ROW,   /* entry, text */
    LINE_MILLISECOND_ROW,  /* entry, text, figure (its uptime) */
    LINE_UNSTAMPED_ROW,    /* entry, text, figure (the time since the previous row's start) */
    LINE_GC_PAUSE,         /* stamped at its end: entry, text (name), detail (cause) */
    LINE_GC_OPENING,       /* stamped at its start: the same, and figure (brackets left open) */
    LINE_GC_CLOSING,       /* entry, figure (brackets closed), reopened */
    LINE_GC_HEAP,          /* entry: the heap of the latest pause */
    LINE_GC_CYCLE,         /* entry */
    LINE_APPLICATION_TIME, /* figure */
    LINE_ENTERING,         /* text (operation) */
    LINE_CLEANUP,          /* figure */
    LINE_TIMEOUT,
    LINE_LATE_THREAD,     /* entry, text (name) */
    LINE_OPERATION_COUNT, /* text, figure; but only if a summary follows */
    LINE_SUMMARY,         /* entry, with one figure */
    LINE_BANNER,          /* a JVM starts: text (collector), if it is named */
    LINE_RELEASE,         /* a JVM or a rotated file starts: text (version) */
    LINE_ROTATION,
    LINE_VERSION,   /* text */
    LINE_DROPPED,   /* asynchronous logging lost lines */
    LINE_UNREADABLE /* text (the line), detail (the reason) */
};

struct line {
    enum line_kind kind;
    uint32_t number; /* counted from 0 in its piece */
    uint32_t text, detail;
    int64_t figure, reopened;
    struct stamp stamp;
    struct entry entry;
};

/* Whether it is the record of a pause, which is enough to make a file a log. */
static inline bool line_is_pause(const struct line *line)
{
    return line->kind >= LINE_SAFEPOINT && line->kind <= LINE_GC_OPENING;
}

/* The reading of one message. A reader of messages fills `line` and returns its kind. */
struct reading {
    struct span before; /* from the start of the line to the message */
    struct span rest;   /* what is not yet read */
    struct line *line;
    struct text_set *texts;
    GString *scratch;
};

static inline uint32_t reading_keep(struct reading *reading, struct span span)
{
    return text_set_add(reading->texts, span.at, span_length(span));
}

static inline enum line_kind reading_refuse(struct reading *reading, const char *reason)
{
    reading->line->detail = text_set_add(reading->texts, reason, strlen(reason));
    return LINE_UNREADABLE;
}

#define CUT_SHORT "it is cut short or garbled"

/* Starts the line's entry as a safepoint of which nothing is known. */
static inline struct safepoint_cells *reading_begin_safepoint(struct reading *reading,
                                                              int64_t resolution)
{
    struct entry *entry = &reading->line->entry;
    struct safepoint_cells *cells = &entry->safepoint;
    entry->type = ENTRY_SAFEPOINT;
    entry->dur = cells->ttsp = cells->spin = cells->block = cells->cleanup = cells->vmop = ABSENT;
    cells->leaving = cells->since_last = cells->threads = cells->running = ABSENT;
    cells->wait_to_block = cells->page_traps = ABSENT;
    cells->operation = cells->late_threads = cells->is_time_approximate = cells->is_shutdown = 0;
    cells->resolution = cells->phase_resolution = resolution;
    return cells;
}
