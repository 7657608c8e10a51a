/* Decodes field values. Texts, structs and lists become constants of the batch. */
#pragma once

#include "parser/jfr_legacy/chunk.h"

/* One task's view of a chunk. */
struct legacy_decoder {
    const struct legacy_chunk *chunk;
    struct batch *batch;
    int64_t ticks;               /* the moment for which keys are looked up */
    uint32_t *constant_of_entry; /* 0 until met, then its constant + 1 */
    struct id_table loader_by_class, name_by_layout, thread_by_os_id;
    unsigned depth;
    bool went_too_deep;
};

void legacy_decoder_init(struct legacy_decoder *decoder, const struct legacy_chunk *chunk,
                         struct batch *batch);
void legacy_decoder_clear(struct legacy_decoder *decoder);

uint64_t legacy_read_field(struct legacy_decoder *decoder, struct cursor *cursor,
                           const struct legacy_field *field);

/* The thread with this OS id, or null. */
uint64_t legacy_thread(struct legacy_decoder *decoder, uint32_t os_id);

/* The type's name as a constant. */
uint64_t legacy_type_name(struct legacy_decoder *decoder, const struct legacy_type *type);

/* The values of a struct, or the cells of an event's row, by the names in their layout. */
struct legacy_members {
    const struct layout *layout; /* NULL for null */
    const uint64_t *values;
    size_t stride;
};

/* Good until the batch gets another struct or list. */
struct legacy_members legacy_members_of(const struct batch *batch, uint64_t constant);

/* 0 unless there is such a member of this kind. FIELD_INTEGER takes flags and unsigned ones too. */
uint64_t legacy_member(struct legacy_members members, const char *name, enum field_kind kind);

typedef struct legacy_decoder LegacyDecoder;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LegacyDecoder, legacy_decoder_clear)
