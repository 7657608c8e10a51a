/* What a line says, on its way to becoming an event. */
#pragma once

#include "parser/aos/method.h"
#include "parser/layout.h"

enum record_type {
    RECORD_HOTNESS,
    RECORD_SAMPLE_BATCH,
    RECORD_STILL_HOT,
    RECORD_CURRENT_COST,
    RECORD_COMPILE_COST,
    RECORD_SCHEDULED,
    RECORD_STARTED,
    RECORD_FINISHED,
    RECORD_COMPILATION,
    RECORD_REPLACEMENT,
    RECORD_COMPILER_RATE,
    RECORD_SPEEDUP,
    RECORD_RATE_UPDATE,
    RECORD_DECAY,
    RECORD_MESSAGE,
    RECORD_METHOD_HISTORY,
    RECORD_STATISTIC,
    RECORD_SAMPLE_TABLE,
    RECORD_METHOD_SAMPLES,
    RECORD_CALL_GRAPH,
    RECORD_CALL_EDGE,
    RECORD_ADVICE,
    RECORD_BRANCH_METHOD,
    RECORD_BRANCH,
    RECORD_SWITCH,
    RECORD_PROGRAM_TEXT,
    RECORD_UNREADABLE,
    RECORD_TYPES
};

/* The layouts of what events refer to follow those of the record types. */
enum {
    LAYOUT_THREAD = RECORD_TYPES,
    LAYOUT_STACK,
    LAYOUT_FRAMES,
    LAYOUT_FRAME,
    LAYOUT_METHOD,
    LAYOUT_CLASS,
    LAYOUT_COUNT
};

/* Every field of any type. A name means the same in all the types that have it. */
enum slot {
    SLOT_NONE,
    SLOT_METHOD,
    SLOT_CALLER,
    SLOT_CALLEE,
    SLOT_CLOCK,
    SLOT_LOGGED,
    SLOT_DURATION,
    SLOT_VERSION,
    SLOT_TOTAL,
    SLOT_SAMPLES,
    SLOT_LEVEL,
    SLOT_PRIORITY,
    SLOT_COMPILE_TIME,
    SLOT_FUTURE_TIME,
    SLOT_QUEUE_WAIT,
    SLOT_COMPILER,
    SLOT_SUCCEEDED,
    SLOT_RATE,
    SLOT_NEW_RATE,
    SLOT_SPEEDUP,
    SLOT_BYTECODE_SIZE,
    SLOT_CODE_SIZE,
    SLOT_CALLEE_CODE_SIZE,
    SLOT_HAS_LOOP,
    SLOT_LEVEL_BITS,
    SLOT_COUNT,
    SLOT_NAME,
    SLOT_VALUE,
    SLOT_TEXT,
    SLOT_PERCENT,
    SLOT_BOOT,
    SLOT_BCI,
    SLOT_WEIGHT,
    SLOT_SOURCE,
    SLOT_DIRECTION,
    SLOT_TAKEN,
    SLOT_NOT_TAKEN,
    SLOT_COUNTS,
    SLOT_FILE,
    SLOT_LINE,
    SLOTS
};

enum {
    BASELINE_LEVEL = -1,
    MOST_TYPE_SLOTS = 10
};

/* Which member holds is given by the kind of the slot's field. Texts borrow from the line. */
union cell {
    int64_t integer;
    double real;
    struct span text;
    struct method_name method;
};

struct record {
    enum record_type type;
    uint64_t filled; /* a bit for each slot; the other cells are not initialised */
    union cell cells[SLOTS];
};

static inline bool record_has(const struct record *record, enum slot slot)
{
    return record->filled >> slot & 1;
}

static inline union cell *record_fill(struct record *record, enum slot slot)
{
    record->filled |= UINT64_C(1) << slot;
    return &record->cells[slot];
}

/* These have a stack, whose one frame is the method in their first slot. */
static inline bool record_is_sample(enum record_type type)
{
    return type == RECORD_HOTNESS || type == RECORD_METHOD_SAMPLES;
}

/* These are lines that give no figures, and are kept as text. */
static inline bool record_is_foreign(enum record_type type)
{
    return type == RECORD_PROGRAM_TEXT || type == RECORD_UNREADABLE;
}

struct record_description {
    const char *name, *label, *description;
    enum slot slots[MOST_TYPE_SLOTS + 1];
    const char *feedlet; /* NULL for none */
};

extern const struct field slot_fields[SLOTS];
extern const struct record_description record_descriptions[RECORD_TYPES];

union row_cell {
    int64_t integer; /* NO_FIGURE if the line gives none */
    double real;
    uint64_t constant;
};

#define NO_FIGURE INT64_MIN

/* A record whose texts and methods have become constants of a batch. */
struct row {
    enum record_type type;
    bool is_baseline;                      /* its compiler is that one */
    uint32_t stack;                        /* of a sample */
    uint64_t method_key;                   /* the method_hash() of SLOT_METHOD */
    union row_cell cells[MOST_TYPE_SLOTS]; /* in the order of its type's slots */
};

/* The row's type must have the slot. */
static inline union row_cell *row_cell(struct row *row, enum slot slot)
{
    unsigned place = 0;
    while (record_descriptions[row->type].slots[place] != slot)
        place++;
    return &row->cells[place];
}

/* In the order of enum record_type, and then of the LAYOUT_ constants. */
GPtrArray *record_layouts(void);
