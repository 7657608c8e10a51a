/* What the types and fields of format 0.9 are called in later formats. */
#pragma once

#include "parser/layout.h"

/* An event type's name is its producer's URI and its path. */
#define HOTSPOT_JVM "http://www.oracle.com/hotspot/jvm/"
#define HOTSPOT_JDK "http://www.oracle.com/hotspot/jdk/"
#define HOTSPOT_INFO "http://www.oracle.com/hotspot/jfr-info/"
#define JROCKIT_JVM "http://www.oracle.com/jrockit/jvm/"
#define JROCKIT_INFO "http://www.oracle.com/jrockit/jfr-info/"

enum {
    LEGACY_MOST_RENAMES = 4
};

struct legacy_name {
    const char *name, *later;
    /* A field that is renamed to NULL is a struct whose members take its place. */
    struct legacy_rename {
        const char *from, *to;
    } renames[LEGACY_MOST_RENAMES];
    enum shape shape;
};

/* Both return NULL for what has no later equivalent. */
const struct legacy_name *legacy_event_named(const char *name);
const struct legacy_name *legacy_struct_named(const char *name);

/* The later name of a field of `owner`, which may be NULL. */
const char *legacy_field_name(const struct legacy_name *owner, const char *name);
