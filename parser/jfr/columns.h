/*
 * Decodes events of one type a field at a time. No event then waits for the one before, so the
 * processor works on several at once, and the kind of each field is asked once, not once an event.
 */
#pragma once

#include "parser/jfr/values.h"

enum {
    JFR_SLICE_EVENTS = 128 /* their bytes and cursors stay in the nearest cache */
};

/* Where an event's record lies in a window, and its place among the events of its batch. */
struct jfr_event {
    uint32_t start, body, end, ordinal;
};

struct jfr_slice {
    const struct jfr_type *type;
    const struct window *window;
    const struct jfr_event *events;
    uint32_t count; /* at most JFR_SLICE_EVENTS */
};

/* Counts faults of one kind, to report them in one message. */
struct jfr_faults {
    uint64_t count, first_offset;
};

static inline void jfr_count_fault(struct jfr_faults *faults, uint64_t offset)
{
    faults->first_offset = faults->count++ == 0 ? offset : MIN(faults->first_offset, offset);
}

/* Adds them to their block. Those that do not fit their type are left out, and counted. */
void jfr_decode_slice(struct jfr_decoder *decoder, struct jfr_slice slice,
                      struct jfr_faults *undecodable);
