/* Decides which chunks come from one JVM, and which thread constants are one feedlet. */
#pragma once

#include "index/store/catalog.h"
#include "parser/id_table.h"

/* Folds `jvm` into the entry of `jvms` that it is the same as, or adds it. Returns the index. */
uint32_t identify_jvm(GArray *jvms, const struct jvm *jvm);

/* As identify_jvm(), for a later part of a chunk: it stays with `supposed` unless it names another.
 */
uint32_t confirm_jvm(GArray *jvms, uint32_t supposed, const struct jvm *jvm);

/* Adds what `jvm` says to what is known of it. */
void merge_jvm(struct jvm *known, const struct jvm *jvm);

/* The threads that a catalog's feedlets stand for. */
struct roll {
    struct catalog *catalog;
    struct id_table known; /* (key, JVM) to index + 1 */
    GArray *eras;          /* uint32_t, per feedlet: when it was last met */
    GArray *vacant;        /* uint32_t: the indexes of feedlets that have been dropped */
    uint32_t era;          /* these two change only in a followed trace */
    GStringChunk *names;   /* borrowed */
    unsigned met;          /* feedlets, in this era */
};

void roll_init(struct roll *roll, struct catalog *catalog);
void roll_clear(struct roll *roll);

/* The index of the feedlet for a thread constant of the batch; it is added or renamed as needed. */
uint32_t identify_feedlet(struct roll *roll, uint32_t jvm, const struct batch *batch,
                          const struct constant *thread);

/* Frees the places of feedlets that were last met up to `era`. Call it with the catalog locked. */
void roll_drop(struct roll *roll, uint32_t era);
