/* Loads the metadata of one chunk after another, within limits for the whole file. */
#pragma once

#include "parser/jfr/chunk.h"

/* A zeroed struct has loaded none. */
struct jfr_dictionary {
    struct jfr_metadata *metadata; /* the latest; NULL if that could not be loaded */
    GBytes *bytes;                 /* its own, which the next chunk often repeats */
    uint64_t version;              /* rises whenever `metadata` changes */
    const char *passed_limit;      /* why the latest was refused, unless it is damaged */
    struct id_table known_layouts; /* by hash */
    uint64_t field_count;          /* of those */
    uint64_t refused_bytes;
};

/* Loads the metadata of the chunk at `start`. */
bool jfr_dictionary_load(struct jfr_dictionary *dictionary, const struct source *source,
                         uint64_t start, const struct jfr_header *header);

/* Why the latest load failed, for a message. */
char *jfr_dictionary_fault(const struct jfr_dictionary *dictionary);

void jfr_dictionary_clear(struct jfr_dictionary *dictionary);
