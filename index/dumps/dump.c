#include "index/dumps/dump.h"

#include "index/model/column.h"
#include "index/model/constants.h"

static void list_block(GArray *places, const struct block_ref *ref, int64_t from, int64_t to)
{
    const struct field *result = layout_field(ref->layout, "result");
    if (!result || result->kind != FIELD_TEXT)
        return;
    g_auto(ColumnView) times = column_open(ref, ref->block, COLUMN_TS);
    g_auto(ColumnView) texts = column_open(ref, ref->block, result->column);
    for (uint32_t row = 0; row < ref->block->rows; row++) {
        struct dump_place place = {(int64_t)column_get(&times, row), ref->jvm_id,
                                   column_get(&texts, row)};
        if (place.ts >= from && place.ts < to && place.text_id)
            g_array_append_val(places, place);
    }
}

static int by_time(const void *left, const void *right)
{
    const struct dump_place *first = left;
    const struct dump_place *second = right;
    return (first->ts > second->ts) - (first->ts < second->ts);
}

GArray *dumps_list(const struct snapshot *snapshot, int64_t from, int64_t to)
{
    GArray *places = g_array_new(false, false, sizeof(struct dump_place));
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        bool has_dumps = strcmp(current_type_name(type->name), THREAD_DUMP_TYPE) == 0;
        for (unsigned place = 0; has_dumps && place < type->blocks->len; place++)
            list_block(places, type->blocks->pdata[place], from, to);
    }
    g_array_sort(places, by_time);
    return places;
}

struct thread_dump *dump_read(const struct snapshot *snapshot, const struct dump_place *place)
{
    g_autoptr(Constants) constants = constants_new(snapshot);
    struct text text = constants_text(constants, place->text_id);
    return dump_parse(text.bytes, text.length);
}

void dump_free(struct thread_dump *dump)
{
    g_ptr_array_unref(dump->threads);
    g_ptr_array_unref(dump->deadlocks);
    g_string_chunk_free(dump->strings);
    g_free(dump);
}

const struct dump_frame *dump_application_frame(const struct dump_thread *thread, unsigned depth)
{
    for (; depth < thread->frames->len; depth++)
        if (g_array_index(thread->frames, struct dump_frame, depth).is_application)
            return &g_array_index(thread->frames, struct dump_frame, depth);
    return NULL;
}

const struct dump_lock *dump_held_lock(const struct dump_thread *thread, uint64_t address)
{
    for (unsigned i = thread->locks->len; i-- > 0;) {
        const struct dump_lock *lock = &g_array_index(thread->locks, struct dump_lock, i);
        if (lock->relation == LOCK_HELD && lock->address == address)
            return lock;
    }
    return NULL;
}
