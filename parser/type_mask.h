/* A choice of event types, as `jfr --events` takes it. A NULL mask chooses every type. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct type_mask {
    GPtrArray *patterns;
    /* The same in two sets, since a mask is asked about every type of every chunk. */
    GHashTable *names, *globs;
};

/* An empty mask, which chooses nothing. */
struct type_mask *type_mask_new(void);
void type_mask_free(struct type_mask *mask);

/* Adds a full name, a later name, a short name, or a glob of any of them. */
void type_mask_add(struct type_mask *mask, const char *pattern);

bool type_pattern_matches(const char *pattern, const char *type_name);
bool type_mask_has(const struct type_mask *mask, const char *type_name);

/* The same, or one of the types that say what a recording is and how it was made. */
bool type_mask_needs(const struct type_mask *mask, const char *type_name);

/* What today's JDK calls a type: "jdk.X" for a name from JFR format 0.9 or 1.0, else itself. */
const char *current_type_name(const char *type_name);

/* What follows the last dot of its later name, or the last slash of a URI. */
const char *type_short_name(const char *type_name);

typedef struct type_mask TypeMask;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TypeMask, type_mask_free)
