/* What a chunk's events say about the JVM and the program that wrote it. */
#pragma once

#include "parser/jfr/metadata.h"

/* Looks at an event with a duty, which is decoded into its block but not yet counted. */
void jfr_note_provenance(const struct jfr_metadata *metadata, const struct jfr_type *type,
                         struct batch *batch);

/* Falls back on the metadata if no event named the producer. */
void jfr_name_producer(const struct jfr_metadata *metadata, struct batch *batch);
