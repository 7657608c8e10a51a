/* What a log holds, as rows on their way to becoming events. */
#pragma once

#include "parser/batch.h"
#include "parser/id_table.h"
#include "parser/type_mask.h"

enum {
    ABSENT = -1 /* a figure that the log does not give. Absent text is 0. */
};

enum entry_type {
    ENTRY_SAFEPOINT,
    ENTRY_GC_PAUSE,
    ENTRY_HEAP,
    ENTRY_TIMEOUT,
    ENTRY_UNFINISHED,
    ENTRY_OPERATION_COUNT,
    ENTRY_SUMMARY,
    ENTRY_UNREADABLE,
    ENTRY_TYPES
};

/* Every member below is one 64-bit cell. Text is an id in a struct text_set. */

struct safepoint_cells {
    int64_t operation, late_threads;
    int64_t ttsp, spin, block, cleanup, vmop, leaving, since_last;
    int64_t threads, running, wait_to_block, page_traps;
    int64_t resolution, phase_resolution, is_time_approximate, is_shutdown;
};

struct heap_change {
    int64_t before, after, capacity;
};

struct gc_pause_cells {
    int64_t name, cause, gc_id;
    struct heap_change heap;
    int64_t is_time_approximate;
};

struct heap_cells {
    int64_t when, gc_id, used;
};

struct thread_cells {
    int64_t name, java_id, os_id;
};

struct count_cells {
    int64_t operation, count;
};

struct summary_cells {
    int64_t operations, coalesced, max_sync, max_cleanup, max_vmop;
};

struct unreadable_cells {
    int64_t file, line, reason, text;
};

struct entry {
    enum entry_type type;
    int64_t ts, dur;
    union {
        struct safepoint_cells safepoint; /* also of ENTRY_UNFINISHED */
        struct gc_pause_cells gc;
        struct heap_cells heap;
        struct thread_cells thread;
        struct count_cells count;
        struct summary_cells summary;
        struct unreadable_cells unreadable;
    };
};

/* Distinct strings, numbered from 1. */
struct text_set {
    GStringChunk *bytes;
    GPtrArray *by_id;
    struct id_table by_hash;
};

void text_set_init(struct text_set *texts);
void text_set_clear(struct text_set *texts);

/* Bytes that are not UTF-8 become U+FFFD. */
uint32_t text_set_add(struct text_set *texts, const char *bytes, size_t length);

static inline const char *text_set_get(const struct text_set *texts, int64_t id)
{
    return texts->by_id->pdata[id];
}

/* The layouts of the event types, in the order of enum entry_type, and of what they refer to. */
GPtrArray *entry_layouts(void);

/* Adds the entries as events to a batch that has those layouts, and flushes it. */
void entries_write(const struct entry *entries, unsigned count, const struct text_set *texts,
                   const struct type_mask *mask, struct batch *batch);
