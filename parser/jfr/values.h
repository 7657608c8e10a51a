/* Decodes field values. Strings, structs and arrays become constants of the batch. */
#pragma once

#include "parser/jfr/chunk.h"
#include "parser/jfr/mentions.h"

enum {
    JFR_WATCHED_COLUMNS = 32,
    JFR_NULL_CONSTANT = 1 /* as constant_of_entry holds it */
};

/* One task's view of a chunk. */
struct jfr_decoder {
    struct jfr_chunk *chunk;
    struct batch *batch;
    uint32_t *constant_of_entry;      /* per pool entry: 0 until met, then its constant + 1 */
    struct id_table constant_by_hash; /* of the bytes of a value stored in place; to id + 1 */
    unsigned new_texts[JFR_WATCHED_COLUMNS]; /* in a row, by column */
    struct jfr_mentions mentions;
    unsigned depth;
    size_t word_limit;
    bool went_too_deep, ran_out;
    struct jfr_decoder *past[JFR_PAST_CHUNKS]; /* made when a key is first sought there */
};

/* The chunk's pools must be loaded. */
void jfr_decoder_init(struct jfr_decoder *decoder, struct jfr_chunk *chunk, struct batch *batch);
void jfr_decoder_clear(struct jfr_decoder *decoder);

/* While this is on, a key that the chunk lacks is sought in its past. */
static inline void jfr_decoder_look_back(struct jfr_decoder *decoder, bool is_on)
{
    decoder->constant_of_entry[0] = is_on ? 0 : JFR_NULL_CONSTANT; /* the entry of missing keys */
}

/* The name of a type, as a constant. */
uint32_t jfr_type_name(struct jfr_decoder *decoder, const struct jfr_type *type);

/* The value of any field, with ticks left as they are. */
uint64_t jfr_read_field(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                        const struct jfr_field *field);

uint64_t jfr_resolve_entry(struct jfr_decoder *decoder, const struct jfr_field *field, uint64_t key,
                           uint32_t entry);

/* The value that a pool key stands for; null if the key dangles. */
HOT_INLINE uint64_t jfr_resolve(struct jfr_decoder *decoder, const struct jfr_field *field,
                                uint64_t key)
{
    uint32_t number = id_table_get(&decoder->chunk->pools.entry_by_key, key, field->type->index);
    uint32_t known = decoder->constant_of_entry[number];
    return G_LIKELY(known) ? known - 1 : jfr_resolve_entry(decoder, field, key, number);
}

/* Cuts a varint to its declared width and extends it to 64 bits again. */
static inline uint64_t jfr_narrow(uint64_t value, unsigned bytes, bool is_unsigned)
{
    unsigned spare = 64 - 8 * bytes;
    return is_unsigned ? value << spare >> spare : (uint64_t)((int64_t)(value << spare) >> spare);
}

typedef struct jfr_decoder JfrDecoder;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JfrDecoder, jfr_decoder_clear)
