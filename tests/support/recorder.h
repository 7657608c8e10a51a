/*
 * Writes one JFR chunk, sharing no code with the parser. Values are put in order, and then ended as
 * an event or as a pool entry. Where the format allows several spellings, a seed chooses.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum chain {
    CHAIN_BACKWARD,
    CHAIN_FORWARD,
    CHAIN_LOOP /* forward, and from the last checkpoint to the first again */
};

struct chunk_plan {
    int64_t start_ts, duration, start_ticks, ticks_per_second;
    int32_t zone_offset;
    enum chain chain;
    bool fixed_width, pads_varints, is_unfinished;
};

/* One second from a round moment of 2023, on a clock that ticks in nanoseconds. */
#define PLAIN_CHUNK       \
    ((struct chunk_plan){ \
        .start_ts = 1700000000000000000, .duration = 1000000000, .ticks_per_second = 1000000000})

/* These are declared in every chunk. */
enum primitive {
    TYPE_BOOLEAN,
    TYPE_BYTE,
    TYPE_CHAR,
    TYPE_SHORT,
    TYPE_INT,
    TYPE_LONG,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_STRING,
    PRIMITIVE_COUNT
};

enum role {
    ROLE_VALUE,
    ROLE_SIMPLE,
    ROLE_EVENT
};

enum trait {
    TRAIT_POOLED = 1,
    TRAIT_ARRAY = 2,
    TRAIT_UNSIGNED = 4,
    TRAIT_MOMENT = 8, /* in ticks */
    TRAIT_SPAN = 16   /* in ticks */
};

/* Types are known by their places in recorder.types; their ids in the file are arbitrary. */
struct declared_field {
    const char *name;
    unsigned type, traits;
};

struct declared_type {
    const char *name;
    enum role role;
    GArray *fields; /* struct declared_field */
};

struct recorder {
    struct chunk_plan plan;
    GRand *random;
    GStringChunk *names;
    GArray *types; /* struct declared_type */
    uint64_t first_id, id_step;
    GByteArray *chunk;
    GByteArray *body;    /* the values that have not been ended yet */
    GArray *entries;     /* that no checkpoint holds yet */
    GArray *checkpoints; /* where each starts, and where its link is */
};

struct recorder *recorder_new(struct chunk_plan plan, uint32_t seed);

/* Writes the remaining entries and the metadata, appends the chunk to `file` and frees the rest. */
void recorder_finish(struct recorder *recorder, GByteArray *file);

unsigned recorder_declare(struct recorder *recorder, const char *name, enum role role);
void recorder_add_field(struct recorder *recorder, unsigned type, const char *name,
                        unsigned field_type, unsigned traits);

static inline const struct declared_type *recorder_type(const struct recorder *recorder,
                                                        unsigned type)
{
    return &g_array_index(recorder->types, struct declared_type, type);
}

/* A varint, or `width` bytes in a fixed-width chunk. */
void recorder_put_number(struct recorder *recorder, uint64_t number, unsigned width);
void recorder_put_fixed(struct recorder *recorder, uint64_t number, unsigned width);

/* In any encoding that can hold the characters, among which NUL and lone surrogates may be. */
void recorder_put_characters(struct recorder *recorder, const gunichar *characters, size_t count);
void recorder_put_text(struct recorder *recorder, const char *text);
void recorder_put_pooled_text(struct recorder *recorder, uint64_t key);

void recorder_end_event(struct recorder *recorder, unsigned type);
void recorder_end_entry(struct recorder *recorder, unsigned type, uint64_t key);

/* Writes a checkpoint with the latest `count` of the waiting entries. */
void recorder_checkpoint(struct recorder *recorder, unsigned count);
