/*
 * A rule's loop over one type's events in its JVM. They come block by block: times rise within a
 * block, but blocks can overlap. A column is loaded only when it is first asked for.
 */
#pragma once

#include "index/findings/context.h"
#include "index/query/row_cursor.h"

enum scope {
    SCOPE_SELECTED, /* for the symptom: what the user's range, filter and threads let through */
    SCOPE_RANGE,    /* for the backdrop and the culprit: all that starts in the user's range */
    SCOPE_ALL       /* for configuration, which is written only now and then */
};

struct reading {
    struct row_cursor cursor; /* not for rules; it has no scan if there is no type */
    bool takes_overlaps;
    struct context *context;
    const struct event_type *type; /* NULL if the JVM has no such events */
    int64_t least_dur;             /* set it to pass over shorter events, and whole blocks */
    int64_t ts, dur;               /* of the current event */
};

/* By today's name. It is never NULL: a type that is absent just has no events. */
struct reading *reading_open(struct context *context, const char *type_name, enum scope scope);

/* All events that overlap a stretch of time, whatever is selected. */
struct reading *reading_open_during(struct context *context, const char *type_name, int64_t from,
                                    int64_t to);
void reading_free(struct reading *reading);

/* False after the last, or once the work is cancelled. */
bool reading_next(struct reading *reading);

/* Both are 0 if the event has none. */
static inline uint32_t reading_feedlet(struct reading *reading)
{
    return row_cursor_feedlet(&reading->cursor);
}

static inline uint64_t reading_stack(struct reading *reading)
{
    return row_cursor_leading(&reading->cursor, COLUMN_STACK);
}

static inline struct location reading_site(struct reading *reading)
{
    return context_site(reading->context, reading_stack(reading));
}

/*
 * A field, or a path such as "heapSpace.committedSize". `name` is looked up once a block and then
 * known by its address, so pass a literal. The value has no field if the event lacks it.
 */
static inline struct value reading_value(struct reading *reading, const char *name)
{
    return row_cursor_value(&reading->cursor, name);
}

/* `fallback` where the field is absent, null or no number. Spans are in nanoseconds. */
int64_t reading_integer(struct reading *reading, const char *name, int64_t fallback);

/* NAN in those cases. */
double reading_real(struct reading *reading, const char *name);

/* See context_text(). */
static inline const char *reading_text(struct reading *reading, const char *name)
{
    return context_text(reading->context, reading_value(reading, name));
}

/* The feedlet of a field that holds a thread, such as "previousOwner"; or 0. */
uint32_t reading_thread_field(struct reading *reading, const char *name);

/* A whole number in the JVM's last event of a type that has it, whatever is selected; or 0. */
int64_t context_last_integer(struct context *context, const char *type_name, const char *name);

/* Adds types, which end with NULL, under all the names that reading_open() finds. */
void reading_add_needed_types(const char *const *type_names, struct type_mask *mask);

typedef struct reading Reading;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)
