/*
 * The selected events one at a time, in the order of `jfr print`: chunk by chunk, within a chunk by
 * their ends, and in file order among equals. Memory is bounded however large a chunk is.
 */
#pragma once

#include "index/model/value.h"
#include "index/query/selection.h"

struct event {
    const struct block_ref *ref;
    const uint64_t *cells; /* by column, as column_get() gives them */
};

static inline struct value event_value(const struct event *event, const struct field *field)
{
    return (struct value){field, event->cells[field->column]};
}

enum {
    WALK_WINDOW = 128 * 1024
};

struct walk;

/*
 * It puts about `window` events in order at a time; pass WALK_WINDOW. Borrows the snapshot, what
 * the selection points to, and `progress`, which may be NULL.
 */
struct walk *walk_new(const struct snapshot *snapshot, const struct selection *selection,
                      size_t window, struct progress *progress);
void walk_free(struct walk *walk);

/* The event is valid until the next call. False after the last. */
bool walk_next(struct walk *walk, struct event *event);

typedef struct walk Walk;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)
