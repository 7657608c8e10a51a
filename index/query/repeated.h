/* A recording repeats its settings and its JVM's flags in every chunk. This reads each once. */
#pragma once

#include "index/model/snapshot.h"
#include "parser/type_mask.h"

struct recorded_setting {
    char *type, *name, *value; /* "jdk.ThreadPark", "threshold", "20 ms"; the type as recorded */
};

/* struct recorded_setting: each value that a setting has had, in the order of their last times. */
GArray *recorded_settings(const struct snapshot *snapshot);

/*
 * The latest value of each flag of one JVM, or with 0 of any, from its name to text. Secrets are
 * not masked, and a null is empty.
 */
GHashTable *recorded_flags(const struct snapshot *snapshot, uint32_t jvm_id);

/* For workspace_options.needed_types. */
void recorded_flags_add_needed_types(struct type_mask *mask);
