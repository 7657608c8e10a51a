/* Names for what can be read of an event: a field, or a dotted path into one. */
#pragma once

#include "index/model/constants.h"

enum {
    ATTRIBUTE_DEPTH_LIMIT = 8
};

/* A member that every stack seems to have: its first method that is not the JDK's, or null. */
#define APPLICATION_MEMBER "application"

/* How to read a name from the events of one layout. It holds nothing that needs freeing. */
struct attribute {
    const struct field *field; /* of the event; its column is the one to read */
    const struct field *leaf;  /* what comes out, for its kind and unit */
    const char *path[ATTRIBUTE_DEPTH_LIMIT];
    unsigned depth;
    bool is_application_method; /* of the stack that the path leads to */
};

/* Takes "heapUsed", "heapSpace.committedSize" or "_dd.trace.operation". False if it is absent. */
bool attribute_resolve(const struct snapshot *snapshot, const struct layout *layout,
                       const char *name, struct attribute *attribute);

/* From a value of attribute->field, as column_get() gives it. */
struct value attribute_read(struct constants *constants, const struct attribute *attribute,
                            uint64_t bits);

struct attribute_name {
    char *name;
    const struct field *field, *leaf;
    unsigned depth;
    /*
     * Whether a table shows it unasked: each field of the event, except that a struct with no
     * readable name of its own, such as heapSpace, gives way to its members.
     */
    bool is_primary;
};

/* Every name that any layout of the type has, to `depth` members down, in the fields' order. */
GArray *attribute_names(const struct snapshot *snapshot, const struct event_type *type,
                        unsigned depth);
