#include "parser/jfr/values.h"

#include "parser/jfr/pools.h"

#include <xxhash.h>

enum {
    /* A path from an old object to its GC root takes two levels a link, for up to 200 links. */
    NESTING_LIMIT = 2048,
    /* A chunk with more distinct values than this has few that repeat. */
    REMEMBERED_VALUES = 1 << 18,
    /* A column with this many new strings in a row has only a sample of them looked for. */
    UNIQUE_TEXTS = 4096,
    SAMPLED_TEXTS = 64,
    /* What one task's structs and arrays may take, in words of 8 bytes. */
    LEAST_WORD_LIMIT = 1 << 20,
    WORDS_PER_CHUNK_BYTE = 8,
    GREATEST_WORD_LIMIT = 1 << 26,
    WORDS_PER_CONSTANT = sizeof(struct constant) / sizeof(uint64_t)
};

static uint64_t read_inline(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                            const struct jfr_field *field);

void jfr_decoder_init(struct jfr_decoder *decoder, struct jfr_chunk *chunk, struct batch *batch)
{
    uint64_t bytes = MIN(chunk->header.size, GREATEST_WORD_LIMIT);
    *decoder = (struct jfr_decoder){
        .chunk = jfr_chunk_ref(chunk),
        .batch = batch,
        .constant_of_entry = g_new0(uint32_t, (size_t)chunk->pools.entries->len + 1),
        .constant_by_hash.is_dense = true,
        .word_limit = MIN(LEAST_WORD_LIMIT + bytes * WORDS_PER_CHUNK_BYTE, GREATEST_WORD_LIMIT),
    };
    jfr_decoder_look_back(decoder, false);
}

void jfr_decoder_clear(struct jfr_decoder *decoder)
{
    for (unsigned i = 0; i < JFR_PAST_CHUNKS && decoder->past[i]; i++) {
        jfr_decoder_clear(decoder->past[i]);
        g_free(decoder->past[i]);
    }
    g_clear_pointer(&decoder->constant_of_entry, g_free);
    id_table_clear(&decoder->constant_by_hash);
    jfr_chunk_unref(decoder->chunk);
}

uint32_t jfr_type_name(struct jfr_decoder *decoder, const struct jfr_type *type)
{
    uint32_t id = id_table_get(&decoder->constant_by_hash, type->index, CONSTANT_TEXT);
    if (!id) {
        id = batch_add_text(decoder->batch, jfr_layout(decoder->chunk->metadata, type)->name);
        id_table_set(&decoder->constant_by_hash, type->index, CONSTANT_TEXT, id);
    }
    return id;
}

static struct jfr_decoder *past_decoder(struct jfr_decoder *decoder, unsigned age)
{
    if (decoder->past[age])
        return decoder->past[age];
    const struct jfr_chunk *own = decoder->chunk;
    const struct jfr_past_chunk *past = &own->past.chunks[age];
    struct jfr_chunk *chunk =
        jfr_chunk_new(own->source, past->offset, &past->header, own->metadata);
    struct batch *told_already = batch_new(NULL);
    jfr_load_pools(chunk, told_already);
    batch_free(told_already);
    decoder->past[age] = g_new(struct jfr_decoder, 1);
    jfr_decoder_init(decoder->past[age], chunk, decoder->batch);
    decoder->past[age]->word_limit = MAX(decoder->past[age]->word_limit, decoder->word_limit);
    jfr_chunk_unref(chunk);
    return decoder->past[age];
}

static uint64_t resolve_in_past(struct jfr_decoder *decoder, const struct jfr_field *field,
                                uint64_t key)
{
    for (unsigned age = 0; key != 0 && age < decoder->chunk->past.count; age++) {
        struct jfr_decoder *past = past_decoder(decoder, age);
        if (!id_table_get(&past->chunk->pools.entry_by_key, key, field->type->index))
            continue;
        past->depth = decoder->depth;
        uint64_t value = jfr_resolve(past, field, key);
        decoder->went_too_deep |= past->went_too_deep;
        decoder->ran_out |= past->ran_out;
        return value;
    }
    return 0;
}

static bool yields_constant(const struct jfr_decoder *decoder, const struct jfr_type *type)
{
    if (type->is_simple)
        return field_is_constant(&jfr_layout(decoder->chunk->metadata, type)->fields[0]);
    return type->encoding == JFR_STRING || type->encoding == JFR_STRUCT;
}

/* An entry reads as null while it is being decoded, which is what ends a cycle. */
uint64_t jfr_resolve_entry(struct jfr_decoder *decoder, const struct jfr_field *field, uint64_t key,
                           uint32_t entry)
{
    if (entry == 0)
        return resolve_in_past(decoder, field, key);
    if (decoder->depth >= NESTING_LIMIT) {
        decoder->went_too_deep = true;
        return 0;
    }
    struct jfr_cursor cursor = {
        .bytes = g_array_index(decoder->chunk->pools.entries, struct cursor, entry - 1),
        .fixed_width = decoder->chunk->header.fixed_width,
    };
    decoder->constant_of_entry[entry] = JFR_NULL_CONSTANT;
    decoder->depth++;
    uint64_t value = read_inline(decoder, &cursor, field);
    decoder->depth--;
    decoder->constant_of_entry[entry] =
        yields_constant(decoder, field->type) ? (uint32_t)value + 1 : 0;
    return value;
}

static uint64_t read_string(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                            const struct jfr_field *field)
{
    uint64_t tag = cursor_big_endian(&cursor->bytes, 1);
    if (tag == JFR_STRING_NULL)
        return 0;
    if (tag == JFR_STRING_POOLED)
        return jfr_resolve(decoder, field, jfr_number(cursor, JFR_LONG_BYTES));
    size_t start = decoder->batch->text->len;
    jfr_append_string(cursor, tag, decoder->batch->text);
    return batch_end_text(decoder->batch, start);
}

static void set_word(struct jfr_decoder *decoder, size_t place, uint64_t value)
{
    g_array_index(decoder->batch->words, uint64_t, place) = value;
}

/* A struct or array that does not fit reads as null, and fails its cursor. */
static bool has_room(struct jfr_decoder *decoder, struct jfr_cursor *cursor, uint32_t count)
{
    const struct batch *batch = decoder->batch;
    size_t words = batch->words->len + (size_t)batch->constants->len * WORDS_PER_CONSTANT;
    if (G_LIKELY(words + count <= decoder->word_limit))
        return true;
    decoder->ran_out = true;
    cursor_fail(&cursor->bytes);
    return false;
}

/* As jfr_read_field(), with the commonest fields decoded in line. */
HOT_INLINE uint64_t read_field(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                               const struct jfr_field *field)
{
    if (field->shortcut == JFR_ONE_LONG)
        return jfr_number(cursor, JFR_LONG_BYTES);
    if (field->shortcut == JFR_ONE_KEY)
        return jfr_resolve(decoder, field, jfr_number(cursor, JFR_LONG_BYTES));
    return jfr_read_field(decoder, cursor, field);
}

static uint64_t read_member(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                            const struct jfr_field *field)
{
    decoder->depth++;
    uint64_t value = read_field(decoder, cursor, field);
    decoder->depth--;
    return field->is_array ? value : jfr_convert(&decoder->chunk->header, field->ticks, value);
}

/* Whoever asks for it has seen that it is new, so a text in it needs no looking for. */
static uint64_t read_simple(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                            const struct jfr_field *field)
{
    bool is_text = field->type->encoding == JFR_STRING && !field->is_pooled && !field->is_array;
    return is_text ? read_string(decoder, cursor, field) : read_member(decoder, cursor, field);
}

static uint64_t read_struct(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                            const struct jfr_type *type)
{
    if (!has_room(decoder, cursor, type->field_count))
        return 0;
    if (type->is_simple)
        return read_simple(decoder, cursor, type->fields);
    size_t start = batch_begin_record(decoder->batch, type->field_count);
    for (unsigned i = 0; i < type->field_count; i++)
        set_word(decoder, start + i, read_member(decoder, cursor, &type->fields[i]));
    return batch_end_record(decoder->batch, type->index, start, type->field_count);
}

static uint64_t read_inline(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                            const struct jfr_field *field)
{
    switch (field->type->encoding) {
    case JFR_BOOLEAN:
        return cursor_big_endian(&cursor->bytes, 1) != 0;
    case JFR_BYTE:
        return jfr_narrow(cursor_big_endian(&cursor->bytes, 1), 1, field->is_unsigned);
    case JFR_FLOAT:
        return cursor_big_endian(&cursor->bytes, sizeof(float));
    case JFR_DOUBLE:
        return cursor_big_endian(&cursor->bytes, sizeof(double));
    case JFR_CHAR:
        return (uint16_t)jfr_number(cursor, JFR_SHORT_BYTES);
    case JFR_SHORT:
        return jfr_narrow(jfr_number(cursor, JFR_SHORT_BYTES), JFR_SHORT_BYTES, field->is_unsigned);
    case JFR_INT:
        return jfr_narrow(jfr_number(cursor, JFR_INT_BYTES), JFR_INT_BYTES, field->is_unsigned);
    case JFR_LONG:
        return jfr_number(cursor, JFR_LONG_BYTES);
    case JFR_STRING:
        return read_string(decoder, cursor, field);
    case JFR_STRUCT:
        return read_struct(decoder, cursor, field->type);
    case JFR_UNKNOWN:
        break;
    }
    cursor_fail(&cursor->bytes);
    return 0;
}

/*
 * Within a chunk equal bytes are an equal value, so a stack frame or a string that is stored in
 * place is decoded once, however often it repeats. Skipping it first also proves it sound.
 */
HOT_INLINE uint64_t read_repeating(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                                   const struct jfr_field *field)
{
    const uint8_t *start = cursor->bytes.at;
    if (field->type->is_all_varints && !cursor->fixed_width)
        cursor_skip_varints(&cursor->bytes, field->type->field_count);
    else if (field->type->encoding == JFR_STRING)
        jfr_skip_string(cursor);
    else
        jfr_skip_inline(cursor, field->type, 0);
    if (jfr_failed(cursor))
        return 0;
    uint64_t hash = XXH3_64bits(start, (size_t)(cursor->bytes.at - start));
    uint32_t known = id_table_get(&decoder->constant_by_hash, hash, field->type->index);
    if (known)
        return known - 1;
    struct jfr_cursor value = {{start, cursor->bytes.at}, cursor->fixed_width};
    uint64_t constant = read_inline(decoder, &value, field);
    if (decoder->constant_by_hash.count < REMEMBERED_VALUES &&
        yields_constant(decoder, field->type))
        id_table_set(&decoder->constant_by_hash, hash, field->type->index, (uint32_t)constant + 1);
    return constant;
}

HOT_INLINE uint64_t read_text(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                              const struct jfr_field *field)
{
    unsigned *new_texts = &decoder->new_texts[field->column % JFR_WATCHED_COLUMNS];
    unsigned first_new = decoder->batch->constants->len;
    uint64_t constant = *new_texts < UNIQUE_TEXTS || *new_texts % SAMPLED_TEXTS == 0
                            ? read_repeating(decoder, cursor, field)
                            : read_string(decoder, cursor, field);
    *new_texts = constant >= first_new ? *new_texts + 1 : 0;
    return constant;
}

HOT_INLINE uint64_t read_item(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                              const struct jfr_field *field)
{
    if (field->is_pooled)
        return jfr_resolve(decoder, field, jfr_number(cursor, JFR_LONG_BYTES));
    if (field->type->encoding == JFR_STRING)
        return read_text(decoder, cursor, field);
    if (field->type->encoding == JFR_STRUCT)
        return read_repeating(decoder, cursor, field);
    return read_inline(decoder, cursor, field);
}

uint64_t jfr_read_field(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                        const struct jfr_field *field)
{
    if (!field->is_array)
        return read_item(decoder, cursor, field);
    uint32_t count = jfr_count(cursor);
    if (!has_room(decoder, cursor, count))
        return 0;
    size_t start = batch_begin_record(decoder->batch, count);
    for (uint32_t i = 0; i < count; i++)
        set_word(
            decoder, start + i,
            jfr_convert(&decoder->chunk->header, field->ticks, read_item(decoder, cursor, field)));
    return batch_end_record(decoder->batch, field->array_layout, start, count);
}
