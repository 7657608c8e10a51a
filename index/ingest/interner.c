#include "index/ingest/interner.h"

#include "index/ingest/digest.h"

enum {
    REMEMBERED_CONSTANTS = 1 << 20, /* 32 MiB of table */
    PAGE_BYTES = 32700,             /* with its row, this just fills a page of the store */
    PREFETCHED_CONSTANTS = 16
};

void interner_init(struct interner *interner, struct catalog *catalog, struct store *store)
{
    *interner = (struct interner){.catalog = catalog,
                                  .store = store,
                                  .id_by_digest.is_dense = true,
                                  .first_unwritten = 1,
                                  .page = g_byte_array_new(),
                                  .record = g_byte_array_new()};
    roll_init(&interner->roll, catalog);
}

void interner_clear(struct interner *interner)
{
    id_table_clear(&interner->id_by_digest);
    roll_clear(&interner->roll);
    g_byte_array_unref(interner->page);
    g_byte_array_unref(interner->record);
}

static void end_page(struct interner *interner)
{
    interner->first_unwritten = interner->count + 1;
    interner->last_page = NULL;
    g_byte_array_set_size(interner->page, 0);
}

void interner_start_afresh(struct interner *interner)
{
    id_table_clear(&interner->id_by_digest);
    end_page(interner);
}

/* Takes the parcel, which may be NULL. */
static void publish_page(struct interner *interner, struct page page, struct parcel *parcel)
{
    struct catalog *catalog = interner->catalog;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    if (interner->last_page) {
        g_array_set_size(catalog->pages, catalog->pages->len - 1);
        g_ptr_array_remove_fast(catalog->parcels, interner->last_page);
    }
    g_array_append_val(catalog->pages, page);
    if (parcel)
        g_ptr_array_add(catalog->parcels, parcel_seal(parcel));
    interner->last_page = parcel;
}

static bool flush_page(struct interner *interner, GError **error)
{
    const GByteArray *bytes = interner->page;
    if (bytes->len == (interner->last_page ? interner->stored_bytes : 0))
        return true;
    struct parcel *parcel =
        interner->is_followed ? parcel_new(interner->store, interner->roll.era) : NULL;
    struct page page = {interner->first_unwritten, store_reserve_blob(interner->store)};
    if (!store_put_blob(interner->store, page.blob, bytes->data, bytes->len, error)) {
        g_clear_pointer(&parcel, parcel_unref);
        return false;
    }
    publish_page(interner, page, parcel);
    interner->stored_bytes = bytes->len;
    if (!parcel)
        end_page(interner);
    return true;
}

static uint8_t *encode_values(uint8_t *out, const struct batch *batch,
                              const struct constant *constant, const uint32_t *ids)
{
    const struct layout *layout = batch->layouts->pdata[constant->layout];
    const size_t step = layout->shape != SHAPE_ARRAY;
    const struct field *field = layout->fields;
    for (uint32_t i = 0; i < constant->length; i++, field += step) {
        uint64_t word = g_array_index(batch->words, uint64_t, constant->offset + i);
        out = varint_write(out, field_is_constant(field) ? ids[word] : zigzag(word));
    }
    return out;
}

/* The stored form with its length in front, in interner->record until the next call. */
static struct cursor encode(struct interner *interner, const struct arrival *arrival,
                            const struct constant *constant, const uint32_t *ids,
                            uint32_t feedlet_number)
{
    const struct batch *batch = arrival->batch;
    size_t item_bytes = constant->layout == CONSTANT_TEXT ? 1 : VARINT_MAX_BYTES;
    size_t room = constant->length * item_bytes + 3 * (size_t)VARINT_MAX_BYTES;
    if (room > interner->record->len)
        g_byte_array_set_size(interner->record, (unsigned)room);
    uint8_t *start = interner->record->data + VARINT_MAX_BYTES;
    uint8_t *end;
    if (constant->layout == CONSTANT_TEXT) {
        end =
            mempcpy(varint_write(start, 0), batch->text->str + constant->offset, constant->length);
    } else {
        end = varint_write(start, arrival->layout_ids[constant->layout] + 1);
        end = encode_values(end, batch, constant, ids);
    }
    end = feedlet_number ? varint_write(end, feedlet_number) : end;
    size_t length = (size_t)(end - start);
    start -= (g_bit_storage(length) + 6) / 7;
    varint_write(start, length);
    return (struct cursor){start, end};
}

/* Gives the record the next id. */
static bool append_record(struct interner *interner, struct cursor record, GError **error)
{
    if (interner->page->len + cursor_left(&record) > PAGE_BYTES) {
        if (!flush_page(interner, error))
            return false;
        end_page(interner);
    }
    g_byte_array_append(interner->page, record.at, (unsigned)cursor_left(&record));
    interner->count++;
    return true;
}

static const struct constant *constant_at(const struct arrival *arrival, uint32_t id)
{
    return &g_array_index(arrival->batch->constants, struct constant, id);
}

static uint32_t tag_of(const struct arrival *arrival, uint32_t id)
{
    return arrival->digests[id] & DIGEST_HOLDS_THREAD ? arrival->jvm : 0;
}

/* These set ids[id]. `feedlet_number` is the feedlet's index + 1 for a thread, and else 0. */
static bool store_anew(struct interner *interner, const struct arrival *arrival, uint32_t id,
                       uint32_t feedlet_number, uint32_t *ids, GError **error)
{
    struct cursor record = encode(interner, arrival, constant_at(arrival, id), ids, feedlet_number);
    if (!append_record(interner, record, error))
        return false;
    ids[id] = interner->count;
    return true;
}

static bool intern(struct interner *interner, const struct arrival *arrival, uint32_t id,
                   uint32_t feedlet_number, uint32_t *ids, GError **error)
{
    struct id_table *known = &interner->id_by_digest;
    ids[id] = id_table_get(known, arrival->digests[id], tag_of(arrival, id));
    if (ids[id])
        return true;
    if (!store_anew(interner, arrival, id, feedlet_number, ids, error))
        return false;
    if (known->count == REMEMBERED_CONSTANTS)
        id_table_empty(known);
    id_table_set(known, arrival->digests[id], tag_of(arrival, id), ids[id]);
    return true;
}

static uint32_t number_feedlet(struct interner *interner, const struct arrival *arrival,
                               uint32_t id)
{
    return 1 +
           roll_identify(&interner->roll, arrival->jvm, arrival->batch, constant_at(arrival, id));
}

/* Leaves the feedlets' numbers in `ids`, for intern_thread(). */
static void meet_threads(struct interner *interner, const struct arrival *arrival, uint32_t *ids)
{
    const GArray *order = arrival->batch->thread_order;
    for (unsigned i = 0; order && i < order->len; i++) {
        uint32_t id = g_array_index(order, uint32_t, i);
        uint32_t later =
            g_array_index(order, uint32_t, MIN(i + PREFETCHED_CONSTANTS, order->len - 1));
        roll_prefetch(&interner->roll, arrival->jvm, arrival->batch, constant_at(arrival, later));
        ids[id] = number_feedlet(interner, arrival, id);
    }
}

/* Its feedlet is known, so a thread that never changes needs no second search. */
static bool intern_thread(struct interner *interner, const struct arrival *arrival, uint32_t id,
                          uint32_t *ids, GError **error)
{
    uint32_t index = (ids[id] ? ids[id] : number_feedlet(interner, arrival, id)) - 1;
    struct roll_entry *entry = roll_entry_at(&interner->roll, index);
    if (!entry->constant) {
        if (!store_anew(interner, arrival, id, index + 1, ids, error))
            return false;
        entry->constant = ids[id];
        entry->digest = arrival->digests[id];
    }
    ids[id] = entry->constant;
    return entry->digest == arrival->digests[id] ||
           intern(interner, arrival, id, index + 1, ids, error);
}

uint32_t *interner_add(struct interner *interner, const struct arrival *arrival, GError **error)
{
    uint32_t count = arrival->batch->constants->len;
    g_autofree uint32_t *ids = g_new0(uint32_t, count);
    meet_threads(interner, arrival, ids);
    for (uint32_t id = 1; id < count; id++) {
        uint32_t later = MIN(id + PREFETCHED_CONSTANTS, count - 1);
        id_table_prefetch(&interner->id_by_digest, arrival->digests[later], tag_of(arrival, later));
        if (!(batch_is_thread(arrival->batch, id) ? intern_thread(interner, arrival, id, ids, error)
                                                  : intern(interner, arrival, id, 0, ids, error)))
            return NULL;
    }
    return flush_page(interner, error) ? g_steal_pointer(&ids) : NULL;
}
