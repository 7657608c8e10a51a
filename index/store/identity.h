/* Decides which chunks come from one JVM. */
#pragma once

#include "index/store/catalog.h"

/* Folds `jvm` into the entry of `jvms` that it is the same as, or adds it. Returns the index. */
uint32_t identify_jvm(GArray *jvms, const struct jvm *jvm);

/* As identify_jvm(), for a later part of a chunk: it stays with `supposed` unless it names another.
 */
uint32_t confirm_jvm(GArray *jvms, uint32_t supposed, const struct jvm *jvm);

/* Adds what `jvm` says to what is known of it. */
void merge_jvm(struct jvm *known, const struct jvm *jvm);
