#include "index/store/interner.h"

#include <xxhash.h>

enum {
    REMEMBERED_CONSTANTS = 1 << 20, /* 32 MiB of table */
    PAGE_BYTES = 28 * 1024
};

void interner_init(struct interner *interner, struct catalog *catalog, struct store *store)
{
    *interner = (struct interner){.catalog = catalog,
                                  .store = store,
                                  .first_unwritten = 1,
                                  .page = g_byte_array_new(),
                                  .record = g_byte_array_new()};
    roll_init(&interner->roll, catalog);
}

void interner_clear(struct interner *interner)
{
    id_table_clear(&interner->id_by_hash);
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
    id_table_clear(&interner->id_by_hash);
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
    if (!parcel || bytes->len >= PAGE_BYTES)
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

static uint32_t intern(struct interner *interner, const uint8_t *record, size_t length)
{
    XXH128_hash_t hash = XXH3_128bits(record, length);
    uint32_t id = id_table_get(&interner->id_by_hash, hash.low64, (uint32_t)hash.high64);
    if (id)
        return id;
    if (interner->id_by_hash.count == REMEMBERED_CONSTANTS)
        id_table_clear(&interner->id_by_hash);
    id_table_set(&interner->id_by_hash, hash.low64, (uint32_t)hash.high64, ++interner->count);
    uint8_t prefix[VARINT_MAX_BYTES];
    g_byte_array_append(interner->page, prefix, (unsigned)(varint_write(prefix, length) - prefix));
    g_byte_array_append(interner->page, record, (unsigned)length);
    return interner->count;
}

/* The buffer, with room for the constant in its stored form. */
static uint8_t *make_room(struct interner *interner, const struct constant *constant)
{
    size_t item_bytes = constant->layout == CONSTANT_TEXT ? 1 : VARINT_MAX_BYTES;
    size_t size = constant->length * item_bytes + 2 * (size_t)VARINT_MAX_BYTES;
    if (size > interner->record->len)
        g_byte_array_set_size(interner->record, (unsigned)size);
    return interner->record->data;
}

uint32_t *interner_add(struct interner *interner, const struct batch *batch,
                       const uint32_t *layout_ids, uint32_t jvm, GError **error)
{
    g_autofree uint32_t *ids = g_new0(uint32_t, batch->constants->len);
    for (uint32_t i = 1; i < batch->constants->len; i++) {
        const struct constant *constant = &g_array_index(batch->constants, struct constant, i);
        uint8_t *start = make_room(interner, constant);
        uint8_t *end;
        if (constant->layout == CONSTANT_TEXT) {
            end = mempcpy(varint_write(start, 0), batch->text->str + constant->offset,
                          constant->length);
        } else {
            const struct layout *layout = batch->layouts->pdata[constant->layout];
            end = varint_write(start, layout_ids[constant->layout] + 1);
            end = encode_values(end, batch, constant, ids);
            if (layout->shape == SHAPE_THREAD)
                end =
                    varint_write(end, 1 + identify_feedlet(&interner->roll, jvm, batch, constant));
        }
        ids[i] = intern(interner, start, (size_t)(end - start));
        if (interner->page->len >= PAGE_BYTES && !flush_page(interner, error))
            return NULL;
    }
    return flush_page(interner, error) ? g_steal_pointer(&ids) : NULL;
}
