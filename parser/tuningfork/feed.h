/*
 * All that a feed defines. Definitions may follow their use, so all that are there are read before
 * any event. More are added only while no task runs. Counted by reference.
 */
#pragma once

#include "parser/id_table.h"
#include "parser/tuningfork/chunks.h"

/* The first of feed.layouts. */
enum {
    LAYOUT_FEEDLET,
    LAYOUT_UNPAIRED,
    LAYOUT_GC_PAUSE
};

enum value_kind {
    VALUE_INT,
    VALUE_LONG,
    VALUE_DOUBLE,
    VALUE_STRING,
    VALUE_KINDS
};

#define NO_TIMER UINT32_MAX
#define NANOSECOND_TICKS INT64_C(1000000000)

struct feed_type {
    uint32_t layout;
    uint32_t counts[VALUE_KINDS];
    uint32_t unsigned_ints; /* a bit for each of the first ints that has no sign */
    uint32_t timer;         /* that it starts or stops, or NO_TIMER */
    bool is_stop;
    bool has_reason; /* its first int says why the collector ran */
};

struct timer {
    const char *name;
    uint32_t layout;
    bool is_per_feedlet, is_gc;
};

struct feed_feedlet {
    int32_t id;
    char *name; /* NULL if it was never described */
    int64_t os_id;
    bool is_removed;
};

struct feed {
    struct source *source;
    uint64_t length; /* as far as it has been surveyed */
    GPtrArray *layouts;
    GArray *types, *timers, *feedlets;
    struct id_table type_by_id, feedlet_by_id; /* to index + 1 */
    GHashTable *timer_by_name[2];              /* by is_per_feedlet, to index + 1 */
    int64_t frequency;
    bool is_jikes;
    int64_t start_ts;
    char *version;
    uint64_t attribute_count; /* of all types */
    const char *passed_limit; /* why the latest definition was refused, unless it is malformed */
};

/* It is empty until a survey fills it. */
struct feed *feed_new(struct source *source);
struct feed *feed_ref(struct feed *feed);
void feed_unref(struct feed *feed);

/* Declares the layouts and the chunk. */
void feed_begin_batch(const struct feed *feed, struct batch *batch);

/* Adds a feedlet, given by its index, as a constant. */
uint32_t feed_add_thread(const struct feed *feed, struct batch *batch, uint32_t feedlet);

/* A string as UTF-8, with U+FFFD for a NUL inside it; empty if it overruns. */
char *feed_read_text(struct cursor *cursor);

void feed_add_figure(struct batch *batch, const char *key, int64_t figure);

static inline int64_t feed_time(const struct feed *feed, int64_t tick)
{
    __extension__ __int128 time = tick;
    if (feed->frequency != NANOSECOND_TICKS)
        time = time * NANOSECOND_TICKS / feed->frequency;
    return (int64_t)CLAMP(time, TS_LEAST, TS_GREATEST);
}
