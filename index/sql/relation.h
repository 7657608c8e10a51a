/*
 * A table as a list of column blocks, be they the index's or a computed table's. Each cell is first
 * a 64-bit word, which is cheap to test, gather and move, and becomes a value only when asked for.
 */
#pragma once

#include "index/model/attribute.h"
#include "index/sql/binding.h"

/* Where a column's words come from. */
enum origin {
    ORIGIN_NONE,
    ORIGIN_STORED,
    ORIGIN_EVENT_ID,
    ORIGIN_END,
    ORIGIN_TYPE,
    ORIGIN_TRACE,
    ORIGIN_JVM
};

/* What they stand for. */
enum form {
    FORM_NULL,
    FORM_INTEGER,
    FORM_COMPUTED_INTEGER, /* INT64_MIN is NULL */
    FORM_ID,               /* 0 is NULL */
    FORM_FEEDLET,
    FORM_KEPT_TEXT,
    FORM_ATTRIBUTE
};

/* How to read a column from the blocks of one layout. */
struct reading {
    enum origin origin;
    unsigned source; /* the block's column */
    enum form form;
    struct attribute attribute;
    bool is_plain; /* a cell is its word as an integer, or else NULL */
};

struct part {
    const struct block_ref *ref;
    const struct reading *readings; /* one per column */
    int64_t latest_ts;              /* in this part and all before it */
    uint64_t *selected;             /* see part_selected() */
};

enum {
    NO_COLUMN = UINT_MAX
};

struct relation {
    struct sql_session *session;
    const struct binding *binding;
    GArray *parts; /* struct part; by first ts, if there is a time column */
    uint64_t row_count;
    unsigned time_column;           /* rises within each part; or NO_COLUMN */
    unsigned end_column;            /* EVENT_END_TS, or NO_COLUMN */
    int64_t longest;                /* the greatest dur */
    GHashTable *readings;           /* by layout */
    struct computed_rows *computed; /* owns the blocks of a computed table, once it is filled */
};

/* A table of events has its parts at once. A computed one is empty until relation_compute(). */
struct relation *relation_new(const struct binding *binding);
void relation_free(struct relation *relation);

static inline bool relation_is_computed(const struct relation *relation)
{
    return relation->binding->fixed->fill != NULL;
}

/* `wanted` has a bit for each column to keep. `kinds` is as computed_rows_want_kind(), or NULL. */
bool relation_compute(struct relation *relation, uint64_t wanted, GHashTable *kinds,
                      GError **error);
void computed_rows_free(struct computed_rows *rows);

/* Parts are added in order of their first ts, after `time_column` is set. */
void relation_add_part(struct relation *relation, const struct block_ref *ref,
                       const struct reading *readings);

static inline struct part *relation_part(const struct relation *relation, unsigned index)
{
    return &g_array_index(relation->parts, struct part, index);
}

/* A bit for each row that the session's filter and threads let through; NULL for all. */
const uint64_t *part_selected(struct relation *relation, struct part *part);

/* The bounds of a column's words, or of its codes and dictionary. Loads nothing. */
struct column part_bounds(const struct relation *relation, const struct part *part,
                          unsigned column);

/* One column of one part, loaded. */
struct vector {
    const struct part *part; /* NULL while it is closed */
    const struct reading *reading;
    struct column_view view, durations;
};

void vector_open(struct vector *vector, const struct relation *relation, const struct part *part,
                 unsigned column);
void vector_close(struct vector *vector);

static inline uint64_t vector_word(const struct vector *vector, uint32_t row)
{
    uint64_t word = column_get(&vector->view, row);
    return vector->reading->origin == ORIGIN_END ? word + column_get(&vector->durations, row)
                                                 : word;
}

/* Whether every row has the same word. */
static inline bool vector_is_uniform(const struct vector *vector)
{
    return vector->view.values.width == 0 && vector->durations.values.width == 0;
}

static inline bool reading_is_integer(const struct reading *reading, uint64_t word)
{
    return reading->form == FORM_INTEGER ||
           (reading->form == FORM_COMPUTED_INTEGER && (int64_t)word != INT64_MIN);
}

/* For any other word. */
struct sql_cell reading_decode(struct sql_session *session, const struct reading *reading,
                               uint64_t word);

static inline struct sql_cell reading_cell(struct sql_session *session,
                                           const struct reading *reading, uint64_t word)
{
    return reading_is_integer(reading, word) ? sql_integer((int64_t)word)
                                             : reading_decode(session, reading, word);
}

/* As session_return(). Most cells are integers, and making a struct of each would take longer. */
static inline void reading_return(struct sql_session *session, sqlite3_context *context,
                                  const struct reading *reading, uint64_t word)
{
    if (reading_is_integer(reading, word))
        sqlite3_result_int64(context, (int64_t)word);
    else
        session_return(session, context, reading_decode(session, reading, word));
}

static inline struct sql_cell vector_cell(struct sql_session *session, const struct vector *vector,
                                          uint32_t row)
{
    return reading_cell(session, vector->reading, vector_word(vector, row));
}
