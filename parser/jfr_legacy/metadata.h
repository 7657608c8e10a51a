/* A chunk's last record: what its producers declare, as the file says it, and its clock. */
#pragma once

#include "parser/jfr_legacy/wire.h"

struct declared_field {
    const char *name, *label, *description;
    enum legacy_data data;
    uint32_t content; /* a unit, or the id of the pool that it is a key of */
    uint32_t index;   /* of a struct, or the data type of a list's items */
};

/* Consecutive elements of legacy_metadata.fields or .structs. */
struct declared_run {
    uint32_t first, count;
};

/* An event type or a pool. */
struct declared_type {
    uint32_t id;
    const char *name, *label, *description; /* an event type's name is only its path */
    const char *producer, *uri;
    struct declared_run structs; /* of its producer, which all indexes count from */
    uint32_t struct_index;
    bool has_start, has_thread, has_stack, is_periodic; /* of an event type */
    enum legacy_data key;                               /* of a pool */
};

struct legacy_metadata {
    GStringChunk *strings;
    GArray *fields;         /* struct declared_field */
    GArray *structs;        /* struct declared_run, of fields */
    GArray *events, *pools; /* struct declared_type */
    int64_t start_milliseconds, end_milliseconds, start_ticks, ticks_per_second;
    uint64_t checkpoint_offset;
    int32_t zone_offset; /* seconds */
};

/* Reads the record's body. False if it is damaged; clear the metadata either way. */
bool legacy_metadata_read(struct legacy_metadata *metadata, struct cursor cursor);
void legacy_metadata_clear(struct legacy_metadata *metadata);

/* The fields of one of the structs of `owner`'s producer; false if there is no such struct. */
bool legacy_struct_fields(const struct legacy_metadata *metadata, const struct declared_type *owner,
                          uint32_t index, struct declared_run *fields);

static inline const struct declared_field *legacy_field_at(const struct legacy_metadata *metadata,
                                                           uint32_t place)
{
    return &g_array_index(metadata->fields, struct declared_field, place);
}

typedef struct legacy_metadata LegacyMetadata;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LegacyMetadata, legacy_metadata_clear)
