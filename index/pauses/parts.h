/* The events that tell of one JVM's pauses, in order of time, each read as a partial pause. */
#pragma once

#include "index/pauses/pauses.h"
#include "index/query/scan.h"

/* Figures beyond those of a pause, which only serve to put one together. */
enum extra {
    EXTRA_ID, /* the safepointId, or a count of operations */
    EXTRA_SHUTDOWN,
    EXTRA_STOPS_WORLD,
    EXTRA_LONGEST_PAUSE,
    EXTRA_SUM_OF_PAUSES,
    EXTRA_COUNT
};

struct part {
    enum pause_part role;
    struct pause pause; /* its total is the event's duration */
    int64_t extras[EXTRA_COUNT];
    const struct chunk *chunk;
    bool is_selected;
};

/* A set of enum pause_part. */
#define ROLE(part) (1U << (part))
#define LOGGED_SAFEPOINT_ROLES (ROLE(PART_SAFEPOINT) | ROLE(PART_UNFINISHED))
#define LOGGED_GC_ROLES ROLE(PART_GC_PAUSE)
#define RECORDED_SAFEPOINT_ROLES                                                                \
    (ROLE(PART_BEGIN) | ROLE(PART_SYNCHRONIZATION) | ROLE(PART_BLOCKING) | ROLE(PART_CLEANUP) | \
     ROLE(PART_OPERATION) | ROLE(PART_END))
#define RECORDED_GC_ROLES (ROLE(PART_GC_PHASE) | ROLE(PART_COLLECTION) | ROLE(PART_HEAP))

/* The blocks of those roles, of one JVM or with 0 of all, by JVM and then by their first times. */
GPtrArray *parts_find_blocks(const struct snapshot *snapshot, uint32_t jvm_id, unsigned roles);

/* How many of those, which are at least one, have the first one's JVM. */
unsigned parts_count_of_jvm(const struct block_ref *const *blocks, unsigned count);

/* Whether the block has safepoints from a log, other than rows of a table in milliseconds. */
bool parts_have_exact_totals(const struct block_ref *ref);

struct parts;

/* Whether it has safepoints from a log, with the time since the one before. */
bool parts_have_gaps(const struct block_ref *ref);

/* The blocks of one JVM, as parts_find_blocks() orders them, and what to read of them. */
struct part_source {
    struct scan *scan; /* says what is selected */
    const struct block_ref *const *blocks;
    unsigned count;
    unsigned figures; /* the others are left as FIGURE_NONE */
    int64_t from;
};

struct parts *parts_new(const struct part_source *source, unsigned roles);
void parts_free(struct parts *parts);

/* Valid until the next call; NULL after the last. */
const struct part *parts_next(struct parts *parts);

/* Those that follow the latest part in its block lie after it in memory, up to here. */
const struct part *parts_run_end(const struct parts *parts);

/* Makes one of those the latest. It must be from before parts_alike_until(). */
void parts_skip_to(struct parts *parts, const struct part *part);

/* Before this time, all that follows the latest part is from its log, and none is a table's row. */
int64_t parts_alike_until(const struct parts *parts);

typedef struct parts Parts;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parts, parts_free)
