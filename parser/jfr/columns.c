#include "parser/jfr/columns.h"

#include "parser/jfr/provenance.h"

enum {
    /* A table of pool keys with more slots than this is not in the nearer caches. */
    NEAR_SLOTS = 1 << 14
};

/* A cursor per event, as places in the window. That of a failed event is at its end + 1. */
struct cursors {
    const uint8_t *bytes;
    uint32_t count;
    int64_t at[JFR_SLICE_EVENTS], end[JFR_SLICE_EVENTS];
};

/* `words` are the first eight bytes of each number. */
static void add_ninth_bytes(struct cursors *restrict cursors, const uint64_t *words,
                            uint64_t *restrict values)
{
    for (uint32_t row = 0; row < cursors->count; row++) {
        uint64_t has_ninth = (words[row] & VARINT_MORE_BITS) == VARINT_MORE_BITS;
        values[row] |= cursors->bytes[cursors->at[row]] * has_ninth << 56;
        cursors->at[row] += (int64_t)has_ninth & (cursors->at[row] <= cursors->end[row]);
    }
}

/* As cursor_varint(), in steps that have vector instructions. */
VECTORIZED static void read_varints(struct cursors *restrict cursors, uint64_t *restrict values)
{
    const uint32_t count = cursors->count;
    uint64_t words[JFR_SLICE_EVENTS];
    for (uint32_t row = 0; row < count; row++)
        words[row] = load_little_endian(cursors->bytes + cursors->at[row]);
    uint64_t all_own = 0;
    for (uint32_t row = 0; row < count; row++) {
        uint64_t stops = ~words[row] & VARINT_MORE_BITS;
        uint64_t own = stops ^ (stops - 1);
        uint64_t length = own & VARINT_MORE_BITS >> 7;
        length += length >> 32;
        length += length >> 16;
        length += length >> 8;
        int64_t at = cursors->at[row] + (int64_t)(length & 0xff);
        int64_t failed = cursors->end[row] + 1;
        cursors->at[row] = MIN(at, failed);
        values[row] = varint_join_groups(words[row] & own);
        all_own |= words[row] & own;
    }
    if (all_own >> 63)
        add_ninth_bytes(cursors, words, values);
}

static void read_flags(struct cursors *restrict cursors, uint64_t *restrict values)
{
    for (uint32_t row = 0; row < cursors->count; row++) {
        values[row] = cursors->bytes[cursors->at[row]] != 0;
        cursors->at[row] += cursors->at[row] <= cursors->end[row];
    }
}

VECTORIZED static void narrow_ints(uint64_t *values, uint32_t count, bool is_unsigned)
{
    for (uint32_t row = 0; row < count; row++)
        values[row] = jfr_narrow(values[row], JFR_INT_BYTES, is_unsigned);
}

/* A thread writes its events in runs, so a key is often that of the event before. */
static void resolve_keys(struct jfr_decoder *decoder, const struct jfr_field *field,
                         uint64_t *values, uint32_t count)
{
    const struct id_table *entries = &decoder->chunk->pools.entry_by_key;
    if (memcmp(values, values + 1, (count - 1) * sizeof *values) == 0) {
        uint64_t value = jfr_resolve(decoder, field, values[0]);
        for (uint32_t row = 0; row < count; row++)
            values[row] = value;
        return;
    }
    for (uint32_t row = 0; entries->capacity > NEAR_SLOTS && row < count; row++)
        id_table_prefetch(entries, values[row], field->type->index);
    for (uint32_t row = 0; row < count; row++)
        values[row] = jfr_resolve(decoder, field, values[row]);
}

static void read_composites(struct jfr_decoder *decoder, struct cursors *cursors,
                            const struct jfr_field *field, uint64_t *values)
{
    for (uint32_t row = 0; row < cursors->count; row++) {
        struct jfr_cursor cursor = {
            {cursors->bytes + cursors->at[row], cursors->bytes + cursors->end[row]},
            decoder->chunk->header.fixed_width};
        values[row] = jfr_read_field(decoder, &cursor, field);
        cursors->at[row] = MIN(cursor.bytes.at - cursors->bytes, cursors->end[row] + 1);
    }
}

static void read_column(struct jfr_decoder *decoder, struct cursors *cursors,
                        const struct jfr_field *field, uint64_t *values)
{
    if (field->shortcut == JFR_NO_SHORTCUT || decoder->chunk->header.fixed_width) {
        read_composites(decoder, cursors, field, values);
    } else if (field->shortcut == JFR_ONE_FLAG) {
        read_flags(cursors, values);
    } else {
        read_varints(cursors, values);
        if (field->shortcut == JFR_ONE_INT)
            narrow_ints(values, cursors->count, field->is_unsigned);
        else if (field->shortcut == JFR_ONE_KEY)
            resolve_keys(decoder, field, values, cursors->count);
    }
}

VECTORIZED static bool has_failures(const struct cursors *cursors)
{
    int64_t signs = 0;
    for (uint32_t row = 0; row < cursors->count; row++)
        signs |= cursors->end[row] - cursors->at[row];
    return signs < 0;
}

/* Closes the gaps that failed events leave in the new rows, and returns how many are left. */
static uint32_t drop_failures(const struct jfr_slice *slice, const struct cursors *cursors,
                              const struct event_block *block, unsigned column_count,
                              struct jfr_faults *undecodable)
{
    uint32_t kept = 0;
    for (uint32_t row = 0; row < cursors->count; row++) {
        if (cursors->at[row] > cursors->end[row]) {
            jfr_count_fault(undecodable, slice->window->offset + slice->events[row].start);
            continue;
        }
        for (unsigned column = 0; column < column_count; column++) {
            uint64_t *values = event_block_column(block, column) + block->rows;
            values[kept] = values[row];
        }
        kept++;
    }
    return kept;
}

static void note_threads(struct jfr_decoder *decoder, const struct jfr_type *type, uint32_t count)
{
    const struct event_block *block = &decoder->batch->blocks[type->index];
    for (unsigned i = 0; i < type->field_count; i++)
        if (type->fields[i].is_thread)
            jfr_mentions_add(&decoder->mentions, decoder->batch, i,
                             event_block_column(block, type->fields[i].column) + block->rows,
                             event_block_column(block, COLUMN_ORDINAL) + block->rows, count);
}

static void do_duty(struct jfr_decoder *decoder, const struct jfr_type *type, uint32_t row)
{
    if (type->duty == JFR_NAMES_JVM)
        jfr_note_jvm(decoder->batch, &decoder->batch->blocks[type->index], row,
                     !decoder->chunk->metadata->profiler);
    else if (type->duty == JFR_NAMES_SETTING)
        jfr_note_setting(decoder, type, row);
}

/* The block has room for the whole slice. */
static void decode_rows(struct jfr_decoder *decoder, const struct jfr_slice *slice,
                        struct jfr_faults *undecodable)
{
    const struct jfr_type *type = slice->type;
    struct event_block *block = &decoder->batch->blocks[type->index];
    uint64_t *ordinals = event_block_column(block, COLUMN_ORDINAL) + block->rows;
    struct cursors cursors;
    cursors.bytes = slice->window->bytes;
    cursors.count = slice->count;
    for (uint32_t row = 0; row < cursors.count; row++) {
        cursors.at[row] = slice->events[row].body;
        cursors.end[row] = slice->events[row].end;
        ordinals[row] = slice->events[row].ordinal;
    }
    for (unsigned i = 0; i < type->field_count; i++)
        read_column(decoder, &cursors, &type->fields[i],
                    event_block_column(block, type->fields[i].column) + block->rows);
    unsigned column_count = jfr_layout(decoder->chunk->metadata, type)->column_count;
    uint32_t kept = cursors.count;
    if (has_failures(&cursors))
        kept = drop_failures(slice, &cursors, block, column_count, undecodable);
    note_threads(decoder, type, kept);
    for (uint32_t row = 0; type->duty != JFR_NO_DUTY && row < kept; row++)
        do_duty(decoder, type, block->rows + row);
    block->rows += kept;
    block->total += kept;
}

void jfr_decode_slice(struct jfr_decoder *decoder, struct jfr_slice slice,
                      struct jfr_faults *undecodable)
{
    struct batch *batch = decoder->batch;
    jfr_decoder_look_back(decoder, slice.type->duty == JFR_LOOKS_BACK);
    for (uint32_t left = slice.count; left > 0; left -= slice.count, slice.events += slice.count) {
        slice.count = batch_begin_events(batch, &batch->blocks[slice.type->index], left);
        decode_rows(decoder, &slice, undecodable);
    }
}
