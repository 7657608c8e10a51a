/* What event types mean. Their weights as samples are in index/profile/kinds.c. */
#pragma once

#include "parser/type_mask.h"

#define INTERVAL_PREFIX "Interval: "

/* What a thread was doing. Where several overlap, the later in this list says more. */
enum state {
    STATE_NONE,
    STATE_EVENT, /* something was recorded that says nothing of the thread's state */
    STATE_NATIVE,
    STATE_RUNNING,
    STATE_WAITING,
    STATE_IO,
    STATE_BLOCKED,
    STATE_COUNT
};

enum counter {
    COUNTER_NONE,
    COUNTER_CPU,  /* a fraction of the machine */
    COUNTER_HEAP, /* bytes in use */
    COUNTER_HEAP_LIMIT,
    COUNTER_SERIES, /* the program's own: each type is a counter, of its first field */
    COUNTER_COUNT
};

/* What an event tells of a safepoint or of a collector's pause. */
enum pause_part {
    PART_NONE,
    PART_SAFEPOINT,  /* all of one, from a log */
    PART_UNFINISHED, /* what a log has of one whose end it lacks */
    PART_BEGIN,      /* a recording has these six, which share a safepointId */
    PART_SYNCHRONIZATION,
    PART_BLOCKING,
    PART_CLEANUP,
    PART_OPERATION,
    PART_END,
    PART_GC_PAUSE, /* all of one, from a log */
    PART_GC_PHASE, /* a recording has these three, which share a gcId */
    PART_COLLECTION,
    PART_HEAP,
    PART_SUMMARY, /* a log's own count of operations */
    PART_UNREADABLE,
    PART_COUNT
};

/* Which of the tables that all producers share an event is a row of. */
enum event_role {
    ROLE_NONE,
    ROLE_BOOT_OBJECT,
    ROLE_ALLOCATION, /* of an object that is followed to its death */
    ROLE_STORE,
    ROLE_DEATH,
    ROLE_CALL_EDGE,
    ROLE_COMPILATION
};

enum role_field {
    ROLE_FIELD_WEIGHT,
    ROLE_FIELD_METHOD, /* of an edge, the caller */
    ROLE_FIELD_BCI,
    ROLE_FIELD_CALLEE,
    ROLE_FIELD_SOURCE,
    ROLE_FIELD_LEVEL,
    ROLE_FIELD_QUEUE_WAIT,
    ROLE_FIELD_SUCCEEDED,
    ROLE_FIELDS
};

enum {
    ROLE_FIELD_NAMES = 2 /* releases differ in how they spell some */
};

struct meaning {
    const char *name;
    enum state state;
    bool is_prefix; /* `name` starts the names of a family of types */
    bool is_interval, is_mark;
    /* A text field that overrides `state` where it says that the thread was not runnable. */
    const char *state_field;
    bool is_sample;          /* a profiler's periodic look at the thread */
    bool is_pause;           /* every Java thread stood still for its duration */
    const char *pause_field; /* ...but only where this flag is set */
    enum pause_part pause_part;
    enum event_role role;
    const char *role_fields[ROLE_FIELDS][ROLE_FIELD_NAMES];
    enum counter counter;
    const char *counter_fields[2]; /* the counter is their sum */
};

/* Also under the names that older releases use. A type that is not listed means STATE_EVENT. */
const struct meaning *meaning_of(const char *type_name);

/* Adds the types that have a pause_part. */
void meanings_add_pause_types(struct type_mask *mask);

void meanings_add_role_types(enum event_role role, struct type_mask *mask);

/* Whether its events say what their thread was doing. */
bool meaning_tells_state(const struct meaning *meaning);
void meanings_add_state_types(struct type_mask *mask);

/* The state that the value of a state_field stands for. */
enum state meaning_state_named(const struct meaning *meaning, const char *value);

const char *state_name(enum state state);

enum {
    MOST_TOPIC_TYPES = 4
};

/* Something that people look for in a recording, and the types of which any one shows it. */
struct topic {
    const char *name;
    const char *types[MOST_TOPIC_TYPES]; /* the best one to record is first */
};

/* Ends with a NULL name. */
extern const struct topic topics[];

/* Oracle's JDK 7 and 8 leave the recorder's own method, so named, on top of a throwable's stack. */
static inline bool is_throwable_tracer(const char *method_name)
{
    return strcmp(method_name, "traceThrowable") == 0 || strcmp(method_name, "traceError") == 0;
}
