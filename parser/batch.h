/*
 * The record model: what a reader makes of one stretch of a trace. A batch stands alone, so
 * batches can be decoded side by side. Ids of layouts and constants mean something only within it.
 */
#pragma once

#include "parser/layout.h"

enum {
    BLOCK_ROWS = 32768
};

enum clock {
    CLOCK_NONE,
    CLOCK_WALL,
    CLOCK_UPTIME,
    CLOCK_BYTES
};

/* What ties a run in a log to its other files. Zero where the log does not say. */
struct log_identity {
    uint64_t series;           /* shared by the files of one rotation; never 0 for a log */
    int64_t previous_pause_ts; /* the end of the safepoint before its first */
    int64_t last_pause_ts;     /* the end of its last */
    bool has_banner;           /* it starts with the JVM's first lines */
    bool is_supplement;        /* it has no times, and tells more of a run that other files show */
};

/* What tells one JVM from another. Zero or NULL where the trace does not say. */
struct jvm_identity {
    int64_t pid, start_ts;
    int64_t clock_origin; /* the wall time at which its tick counter was zero */
    char *version;
    char *name; /* of the container or service that wrote the log */
    struct log_identity log;
};

/* A part of a trace with one JVM, one clock and one time zone. */
struct chunk_header {
    int64_t start_ts, end_ts;
    int32_t zone_offset; /* seconds east of UTC */
    enum clock clock;
    struct jvm_identity jvm;
    char *producer;
    bool is_from_agent; /* written by a profiler inside the JVM, on a clock of its own */
};

enum {
    CONSTANT_TEXT = UINT32_MAX
};

/* A string, struct or array. It refers only to constants with lower ids. */
struct constant {
    uint32_t layout; /* or CONSTANT_TEXT */
    uint32_t length; /* in bytes of batch.text, or in batch.words */
    size_t offset;
};

/* Events of one type in file order, as columns. */
struct event_block {
    uint32_t layout;
    uint32_t rows, capacity;
    uint64_t *cells;
    uint64_t total; /* events of this type in the batch, decoded or not */
};

struct property {
    char *key, *value;
};

struct batch;

/* Takes each block as it fills, on the decoding thread. The block is borrowed for the call. */
struct sink {
    void (*events)(struct sink *sink, const struct batch *batch, const struct event_block *block);
};

struct batch {
    struct sink *sink;
    bool starts_chunk;    /* otherwise `chunk` only adds to what earlier batches said of it */
    uint64_t print;       /* of the chunk that it starts, from source_print_chunk(); or 0 */
    unsigned chunks_back; /* how many chunks have started since its own, where JVMs interleave */
    uint32_t reader;      /* tells apart files that are read in turns; only its own chunks count */
    struct chunk_header chunk;
    GPtrArray *layouts;         /* struct layout */
    struct event_block *blocks; /* one per layout */
    size_t cell_count;          /* that the blocks have room for */
    GArray *constants;          /* struct constant; id 0 is null */
    GArray *words;              /* uint64_t: the values of structs and arrays */
    GString *text;              /* UTF-8, in which NUL and lone surrogates can occur */
    /*
     * uint32_t: its threads in the order in which the file first mentions them, where that is not
     * the order of their constants; else NULL. Feedlets are numbered so, and users save the
     * numbers.
     */
    GArray *thread_order;
    uint64_t event_count;
    GArray *properties;       /* struct property */
    bool replaces_properties; /* they overrule earlier ones with the same keys */
    GPtrArray *damage;        /* messages, each with file and place */
};

struct batch *batch_new(struct sink *sink);
void batch_free(struct batch *batch);

/* Declares the layouts, once and before any record. Shares the array. */
void batch_set_layouts(struct batch *batch, GPtrArray *layouts);

/* Makes a constant of all that was appended to batch->text since it had `start` bytes. */
uint32_t batch_end_text(struct batch *batch, size_t start);
uint32_t batch_add_text(struct batch *batch, const char *text);

/* Reserves `count` words to fill in, perhaps with new constants, before batch_end_record(). */
size_t batch_begin_record(struct batch *batch, uint32_t count);
uint32_t batch_end_record(struct batch *batch, uint32_t layout, size_t start, uint32_t count);

static inline bool batch_is_thread(const struct batch *batch, uint32_t id)
{
    uint32_t layout = g_array_index(batch->constants, struct constant, id).layout;
    return layout != CONSTANT_TEXT &&
           ((const struct layout *)batch->layouts->pdata[layout])->shape == SHAPE_THREAD;
}

/* A copy of a text constant that is used as a name, and so cut at 4 KiB; NULL for null. */
char *batch_copy_text(const struct batch *batch, uint64_t id);

void batch_add_property(struct batch *batch, const char *key, const char *value);

/* Spares an empty block the growing, where the number of rows is known. */
void batch_reserve(struct batch *batch, struct event_block *block, uint32_t rows);

/* Makes room for some of `wanted` more rows, by growing the block or by handing it to the sink. */
void batch_make_room(struct batch *batch, struct event_block *block, uint32_t wanted);

/* Hands the sink all that is left in the blocks. */
void batch_flush(struct batch *batch);

static inline uint64_t *event_block_column(const struct event_block *block, unsigned column)
{
    return block->cells + (size_t)column * block->capacity;
}

/* Returns how many of `wanted` more rows the block has room for, which is at least one. */
static inline uint32_t batch_begin_events(struct batch *batch, struct event_block *block,
                                          uint32_t wanted)
{
    if (G_UNLIKELY(block->rows == MIN(block->capacity, BLOCK_ROWS)))
        batch_make_room(batch, block, wanted);
    return MIN(wanted, MIN(block->capacity, BLOCK_ROWS) - block->rows);
}

/*
 * The next row of a block: column `c` is at row[c * block->capacity]. A column that is never
 * written is zero. The row counts only after batch_end_event().
 */
static inline uint64_t *batch_begin_event(struct batch *batch, struct event_block *block)
{
    batch_begin_events(batch, block, 1);
    return block->cells + block->rows;
}

/* Counts an event of a type that was not asked for. */
static inline void batch_skip_event(struct batch *batch, struct event_block *block)
{
    block->total++;
    batch->event_count++;
}

static inline void batch_end_event(struct batch *batch, struct event_block *block)
{
    event_block_column(block, COLUMN_ORDINAL)[block->rows++] = batch->event_count;
    batch_skip_event(batch, block);
}

/* Ends a row of a derived layout. It takes the place in the file of the record that it came from.
 */
static inline void batch_end_derived_event(struct event_block *block, uint64_t ordinal)
{
    event_block_column(block, COLUMN_ORDINAL)[block->rows++] = ordinal;
    block->total++;
}
