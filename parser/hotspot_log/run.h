/* One run of one JVM within a log: its lines, taken in order, become entries on one clock. */
#pragma once

#include "parser/hotspot_log/line.h"

/* Entries are numbered from 1 through the whole run, so that 0 stands for none. */
typedef uint64_t entry_number;

struct run_clock {
    enum clock kind;
    bool is_fixed;    /* entries have been written, so it can no longer become the wall clock */
    bool is_anchored; /* a line gave both the date and the uptime */
    bool has_own_stamps;
    bool has_lone_uptimes; /* a line gave the uptime and no date */
    int64_t origin;        /* the time at uptime zero */
    int64_t now;           /* the latest time known */
    int64_t start;         /* of the JVM, on the wall clock; 0 if it is not known */
    int64_t first, last;
    int32_t zone_offset;
};

/* A SafepointTimeout report that waits for its safepoint. */
struct timeout {
    entry_number first_thread;
    unsigned thread_count;
    int64_t ts;
    bool is_time_approximate;
};

/* What has been announced of the safepoint that is under way. */
struct announced {
    uint32_t operation;
    int64_t since_last, cleanup;
    int64_t start;    /* or ABSENT */
    int64_t gc_start; /* of the first stamped GC pause within it, or ABSENT */
};

struct table_state {
    struct line held_row;  /* in nanoseconds: kept until the next line shows if that repeats it */
    entry_number last_row; /* in milliseconds, unless it has been paired */
    entry_number paired;   /* the latest stopped-time entry to be paired with a row */
    int64_t last_start, last_end;
    int64_t row_count;
    bool has_stopped_lines;
};

struct run {
    struct text_set *texts;
    struct entry *entries; /* the latest, which later lines may refer to */
    unsigned count, capacity;
    unsigned shown;   /* of those, how many are in batches already, where they cannot change */
    uint64_t written; /* the entries before them */
    struct run_clock clock;
    struct announced announced;
    struct table_state table;
    GArray *timeouts;    /* struct timeout */
    GArray *counts;      /* struct count_cells: lines that may be the start of a summary */
    struct line open_gc; /* an entry whose brackets are still open */
    entry_number last_gc, summary;
    int64_t cycle_id, cycle_start;
    int64_t previous_pause_ts, last_pause_ts;
    uint32_t version, collector, before_gc, after_gc; /* texts */
    bool has_pauses, has_banner, has_dropped_lines;
    bool awaits_heap; /* a line of its own may yet give the heap of last_gc */
};

void run_init(struct run *run, struct text_set *texts);
void run_clear(struct run *run);

/* The line's texts must be in run->texts already. */
void run_add_line(struct run *run, struct line *line);

/* Settles all that was waiting for later lines. */
void run_end(struct run *run);

/* How many of the entries come before the first that a later line is expected to add to. */
unsigned run_count_settled(const struct run *run);

/* Of its first few entries, before any has been written. */
uint64_t run_hash_first_times(const struct run *run);

/* The first `shown` entries are in batches. Forgets those that are not among the last `kept`. */
void run_note_shown(struct run *run, unsigned shown, unsigned kept);

/* What follows is for the parts of a run: run.c, run_clock.c and run_safepoints.c. */

/* Appends a copy, which stays where it is until the next one. */
struct entry *run_add_entry(struct run *run, const struct entry *entry);

static inline entry_number run_last_number(const struct run *run)
{
    return run->written + run->count;
}

/* NULL for none, and for one that has been written. */
static inline struct entry *run_entry(const struct run *run, entry_number number)
{
    return number > run->written ? &run->entries[number - run->written - 1] : NULL;
}

/* The time of a line on the run's clock, which it moves on; ABSENT if the line has none. */
int64_t run_read_clock(struct run *run, const struct stamp *stamp);

/* The same for a line about a pause, which may fall back on when it was collected. */
int64_t run_read_pause_clock(struct run *run, const struct stamp *stamp);

/* The time of an uptime in a table, whose rows may be printed long after. */
int64_t run_read_table_clock(struct run *run, int64_t uptime);

/* Makes the run's span cover the time. */
void run_reach(struct run *run, int64_t ts);

/* The time after `span` more, where there is no stamp to go by. */
static inline int64_t time_after(int64_t ts, int64_t span)
{
    return MIN(ts + MAX(span, 0), TS_GREATEST);
}

void run_add_safepoint(struct run *run, struct line *line);
void run_add_row(struct run *run, struct line *line);
void run_release_held_row(struct run *run);
void run_add_timeout(struct run *run, const struct line *line);
void run_add_late_thread(struct run *run, struct line *line);
void run_add_summary(struct run *run, const struct line *line);
void run_end_safepoints(struct run *run);
