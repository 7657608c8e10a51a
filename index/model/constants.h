/*
 * Reads the strings, structs and arrays that events refer to. One thread uses one of these. What it
 * returns stays valid until constants_trim().
 */
#pragma once

#include "index/model/snapshot.h"
#include "index/model/value.h"

struct constants;

struct constants *constants_new(const struct snapshot *snapshot);
void constants_free(struct constants *constants);

/* Lets go of memory if much is held. Call it between rows or blocks, where nothing is borrowed. */
void constants_trim(struct constants *constants);

/* UTF-8 in which NUL and lone surrogates can occur. Not terminated; `bytes` is NULL for null. */
struct text {
    const char *bytes;
    size_t length;
};

struct text constants_text(struct constants *constants, uint64_t id);

/* Walks the fields of a struct or the items of an array. */
struct record {
    const struct layout *layout;
    struct cursor cursor;
    unsigned place, trace_index;
};

/* False for null, for text, and for any number that is not an id. */
bool constants_record(struct constants *constants, uint64_t id, struct record *record);
bool record_next(struct record *record, struct value *value);

/* The named field of a struct; it has no field if `value` is null or lacks it. */
struct value value_member(struct constants *constants, struct value value, const char *name);

/* A value for an id that is known to be a struct's, such as one from COLUMN_STACK. */
struct value struct_value(uint64_t id);

/* The feedlet_id of a thread; 0 for null. */
uint32_t constants_feedlet(struct constants *constants, uint64_t thread);

/* The same for a thread that is unlikely to come again, and so is not remembered. */
uint32_t constants_feedlet_once(struct constants *constants, uint64_t thread);

/* The least id above `after` of a constant with this shape, or 0. Start from 0. */
uint64_t constants_next(struct constants *constants, enum shape shape, uint64_t after);

typedef struct constants Constants;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Constants, constants_free)
