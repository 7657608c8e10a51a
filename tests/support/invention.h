/* Invents JFR chunks with random types and values, and says what a reader must find in them. */
#pragma once

#include "tests/support/recorder.h"

struct invention {
    GRand *random;
    GByteArray *file;
    GPtrArray *lines; /* as transcribe() gives them */
    int64_t last_end; /* of the latest chunk's events, or else its start */
};

struct event_plan {
    unsigned type_count, event_count;
    unsigned most_fields; /* a type, beside its start and duration */
    unsigned padding;     /* bytes after each event's last field */
};

struct invention *invention_new(uint32_t seed);
void invention_free(struct invention *invention);

/* Any encoding and any clock, for a JVM whose ticks were zero at `clock_origin`. */
struct chunk_plan invent_plan(struct invention *invention, int64_t clock_origin);

/* Types keep their names from chunk to chunk, but not their fields or ids. */
void invent_chunk(struct invention *invention, struct chunk_plan plan, struct event_plan events);

typedef struct invention Invention;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invention, invention_free)
