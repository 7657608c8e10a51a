#include "parser/jfr_legacy/events.h"

#include "parser/jfr/provenance.h"
#include "parser/jfr_legacy/derived.h"

#include <inttypes.h>

struct events_task {
    struct task task;
    struct legacy_chunk *chunk;
    uint64_t start, end;
    const struct type_mask *mask;
};

struct scan {
    struct legacy_decoder decoder;
    struct window window;
    bool *is_wanted; /* per layout */
    uint64_t unread_count, first_unread;
    int64_t last_end;
};

static bool decode_event(struct scan *scan, const struct legacy_type *type, struct cursor body)
{
    struct legacy_decoder *decoder = &scan->decoder;
    struct event_block *block = &decoder->batch->blocks[type->layout];
    uint64_t *row = batch_begin_event(decoder->batch, block);
    size_t stride = block->capacity;
    decoder->ticks = legacy_i64(&body);
    int64_t end = legacy_moment(decoder->chunk, decoder->ticks);
    int64_t start = type->has_start ? legacy_moment(decoder->chunk, legacy_i64(&body)) : end;
    row[COLUMN_TS] = (uint64_t)start;
    row[COLUMN_DUR * stride] = (uint64_t)CLAMP(end - start, -DUR_GREATEST, DUR_GREATEST);
    for (unsigned i = 0; i < type->fields->len && !cursor_failed(&body); i++) {
        const struct legacy_field *field = legacy_type_field(type, i);
        row[field->column * stride] = legacy_read_field(decoder, &body, field);
    }
    if (cursor_failed(&body))
        return false;
    if (type->role == LEGACY_JVM_INFORMATION)
        jfr_note_jvm(decoder->batch, block, block->rows, true);
    if (type->derived_count > 0)
        legacy_derive(decoder, type);
    batch_end_event(decoder->batch, block);
    scan->last_end = MAX(scan->last_end, end);
    return true;
}

static bool read_record(struct scan *scan, uint64_t offset, uint64_t end,
                        const struct legacy_record *record)
{
    const struct legacy_types *types = &scan->decoder.chunk->types;
    bool is_loss = record->type == LEGACY_LOSS_RECORD;
    const struct legacy_type *type =
        is_loss ? NULL : legacy_type_by_id(types, &types->event_by_id, record->type);
    if (type && !scan->is_wanted[type->layout]) {
        batch_skip_event(scan->decoder.batch, &scan->decoder.batch->blocks[type->layout]);
        return true;
    }
    const uint8_t *bytes =
        type || is_loss ? window_at(&scan->window, offset, record->size, end) : NULL;
    if (!bytes)
        return false;
    struct cursor body = legacy_record_body(bytes, record);
    return type ? decode_event(scan, type, body) : legacy_derive_loss(&scan->decoder, body);
}

/* Returns where it stopped, which is before the task's end only if a record's size is wrong. */
static uint64_t scan_records(struct scan *scan, const struct events_task *task)
{
    uint64_t offset = task->start;
    for (struct legacy_record record; legacy_record_at(&scan->window, offset, task->end, &record);
         offset += record.size)
        if (record.type > LEGACY_CHECKPOINT_RECORD &&
            !read_record(scan, offset, task->end, &record) && scan->unread_count++ == 0)
            scan->first_unread = offset;
    return offset;
}

static void report_faults(const struct scan *scan, const struct events_task *task, uint64_t stop)
{
    const struct source *source = task->chunk->source;
    struct batch *batch = scan->decoder.batch;
    if (scan->unread_count > 0)
        source_damage(source, batch, scan->first_unread,
                      "an event is cut short or of an undeclared type; %" PRIu64 " such were lost",
                      scan->unread_count);
    if (scan->decoder.went_too_deep)
        source_damage(source, batch, task->start,
                      "constants are nested too deeply; the innermost are lost");
    if (stop < task->end)
        source_damage(source, batch, stop,
                      "a record has an impossible size; %" PRIu64 " bytes could not be read",
                      task->end - stop);
}

/* A chunk without an end gets it from its events, so then all are needed. */
static bool *choose_types(const struct events_task *task)
{
    const struct legacy_types *types = &task->chunk->types;
    const struct type_mask *mask = task->chunk->clock.duration > 0 ? task->mask : NULL;
    bool *is_wanted = g_new0(bool, types->layouts->len);
    for (unsigned i = 0; i < types->all->len; i++) {
        const struct legacy_type *type = types->all->pdata[i];
        is_wanted[type->layout] = type->role == LEGACY_JVM_INFORMATION || type->derived_count > 0 ||
                                  type_mask_has(mask, legacy_layout(types, type)->name);
    }
    return is_wanted;
}

static void decode_events(struct task *base, struct batch *batch)
{
    struct events_task *task = (struct events_task *)base;
    struct scan scan = {.window = {.source = task->chunk->source, .read_ahead = LEGACY_READ_AHEAD},
                        .is_wanted = choose_types(task),
                        .last_end = batch->chunk.end_ts};
    legacy_load_pools(task->chunk, batch);
    legacy_decoder_init(&scan.decoder, task->chunk, batch);
    report_faults(&scan, task, scan_records(&scan, task));
    batch_flush(batch);
    if (task->chunk->clock.duration == 0)
        batch->chunk.end_ts = scan.last_end;
    legacy_decoder_clear(&scan.decoder);
    window_clear(&scan.window);
    g_free(scan.is_wanted);
}

static void free_task(struct task *base)
{
    legacy_chunk_unref(((struct events_task *)base)->chunk);
    g_free(base);
}

struct task *legacy_events_task(struct legacy_chunk *chunk, uint64_t start, uint64_t end,
                                const struct type_mask *mask)
{
    struct events_task *task = g_new(struct events_task, 1);
    *task = (struct events_task){
        {.decode = decode_events, .free = free_task}, legacy_chunk_ref(chunk), start, end, mask};
    return &task->task;
}
