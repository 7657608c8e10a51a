/* Layouts describe records: an event type, or a struct or array that events refer to. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* How to read the 64 bits that every value takes. */
enum field_kind {
    FIELD_INTEGER,
    FIELD_UNSIGNED,
    FIELD_BOOLEAN,
    FIELD_CHARACTER, /* one UTF-16 unit */
    FIELD_FLOAT,     /* IEEE bits */
    FIELD_DOUBLE,
    FIELD_TEXT, /* from here on, the id of a constant; 0 is null */
    FIELD_STRUCT,
    FIELD_ARRAY
};

enum unit {
    UNIT_NONE,
    UNIT_NANOSECONDS,
    UNIT_MICROSECONDS,
    UNIT_MILLISECONDS,
    UNIT_SECONDS,
    UNIT_EPOCH_NANOSECONDS,
    UNIT_EPOCH_MILLISECONDS,
    UNIT_BYTES,
    UNIT_BITS,
    UNIT_BYTES_PER_SECOND,
    UNIT_BITS_PER_SECOND,
    UNIT_HERTZ,
    UNIT_FRACTION,
    UNIT_ADDRESS
};

/* Every block of events starts with these columns; the other fields follow in order. */
enum {
    COLUMN_TS,            /* nanoseconds, from TS_LEAST to TS_GREATEST */
    COLUMN_DUR,           /* nanoseconds, within DUR_GREATEST of zero; 0 if the type has none */
    COLUMN_THREAD,        /* a constant of SHAPE_THREAD */
    COLUMN_STACK,         /* a constant of SHAPE_STACK */
    COLUMN_ORDINAL,       /* the event's place in the file, counted from its batch's first */
    COLUMN_END_REMAINDER, /* true end minus (ts + dur), in 1/16 ns: orders events of finer clocks */
    COLUMN_FIELDS
};

enum {
    END_REMAINDERS_PER_NANOSECOND = 16
};

/* Readers clamp times to these, so that sums and differences of two never overflow. */
#define TS_LEAST (-(INT64_C(1) << 60))
#define TS_GREATEST (INT64_C(1) << 62)
#define DUR_GREATEST (INT64_C(1) << 60)

/* In a span of time, INT64_MIN is "none" and this is "forever". */
#define SPAN_FOREVER INT64_MAX

struct field {
    const char *name, *label, *description; /* the last two may be NULL */
    const char *type_name;                  /* of the struct or array that it refers to */
    enum field_kind kind;
    enum unit unit;
    unsigned column; /* in an event: where its values are. In a struct: its place. */
    bool has_none;   /* whether the value `none` stands for "no value" */
    int64_t none;
    bool is_none_recorded; /* the file itself holds `none`; else the reader put it for a gap */
    bool is_derived;       /* added by the reader, and so left out where the file is reproduced */
};

/* What the index may assume of a layout. The comments name the fields that it looks for. */
enum shape {
    SHAPE_EVENT,
    SHAPE_ARRAY, /* one field, which describes every item */
    SHAPE_STRUCT,
    SHAPE_THREAD,       /* javaName, osName, javaThreadId, osThreadId, virtual */
    SHAPE_STACK,        /* frames (leaf first), truncated */
    SHAPE_FRAME,        /* method, lineNumber, type */
    SHAPE_METHOD,       /* type, name, descriptor */
    SHAPE_CLASS,        /* name, in the JVM's spelling */
    SHAPE_CLASS_LOADER, /* type, name */
    SHAPE_OLD_OBJECT    /* type, description, referrer */
};

/* Counted by reference, and never changed once it is shared. */
struct layout {
    const char *name, *label, *description, *category;
    enum shape shape;
    bool is_derived; /* its events are worked out from others, and are no records of the file */
    unsigned field_count, column_count;
    struct field *fields;
    uint64_t hash; /* equal for equal layouts; set by layout_finish() */
    GStringChunk *strings;
};

struct layout *layout_new(const char *name, enum shape shape);
struct layout *layout_ref(struct layout *layout);
void layout_unref(struct layout *layout);

/* A copy of `text` that lives as long as the layout; NULL for NULL. */
const char *layout_keep(struct layout *layout, const char *text);

/* Copies `field` and its strings, gives it the next free column, and returns that column. */
unsigned layout_add_field(struct layout *layout, const struct field *field);

/* The same for a field of an event whose values go to one of the leading columns. */
void layout_add_field_at(struct layout *layout, const struct field *field, unsigned column);

void layout_finish(struct layout *layout);

/* Both return NULL if there is no such field. */
const struct field *layout_field(const struct layout *layout, const char *name);
const struct field *layout_field_at(const struct layout *layout, unsigned column);

static inline bool field_is_constant(const struct field *field)
{
    return field->kind >= FIELD_TEXT;
}

static inline bool unit_is_span(enum unit unit)
{
    return unit >= UNIT_NANOSECONDS && unit <= UNIT_SECONDS;
}

static inline bool unit_is_moment(enum unit unit)
{
    return unit == UNIT_EPOCH_NANOSECONDS || unit == UNIT_EPOCH_MILLISECONDS;
}
