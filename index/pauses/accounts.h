/* What one source says of one pause, and when two such accounts are of the same pause. */
#pragma once

#include "index/pauses/parts.h"

/* From the best figures to the worst. */
enum grade {
    GRADE_LOG,
    GRADE_RECORDING,
    GRADE_TABLE,
    GRADE_FRAGMENT /* not enough for a pause of its own */
};

enum {
    MOST_SOURCES = 4
};

/* One source reports a pause only once. */
struct account_source {
    const struct chunk *chunk; /* NULL for all the safepoint events of recordings */
    bool is_table;
};

struct account {
    struct pause pause;
    enum grade grade;
    int64_t tolerance; /* how far its time may be from another source's */
    int64_t order;     /* rises within its first source, as a log's stamps need not */
    bool is_selected, is_shutdown;
    bool is_absorbed; /* by another account */
    unsigned source_count;
    struct account_source sources[MOST_SOURCES];
};

/* How far apart two sources' times for one moment can be: a busy JVM stamps its lines late. */
#define STAMP_TOLERANCE (20 * MILLISECOND)

/* From a part that tells of a whole pause, or is a fragment. */
void account_of_part(struct account *account, const struct part *part);

static inline bool account_source_equal(struct account_source one, struct account_source other)
{
    return one.chunk == other.chunk && one.is_table == other.is_table;
}

bool account_has_source(const struct account *account, struct account_source source);

/* 0 if they cannot be of one pause; otherwise the more alike, the greater, up to about 1000. */
unsigned accounts_likeness(const struct account *one, const struct account *other,
                           enum pause_kind kind);

/* Whether two sources have the very same record, as copies of one file do. */
bool accounts_are_twins(const struct account *one, const struct account *other);

/* Leaves `absorbed` marked as such. */
void accounts_merge(struct account *kept, struct account *absorbed);

/* The most that the time of a table's row can be off, in a JVM of this age. */
int64_t table_tolerance(int64_t uptime);
