#include "index/model/constants.h"

#include "index/store/blobs.h"
#include "parser/id_table.h"

enum {
    HELD_BYTES_LIMIT = 32 << 20
};

struct loaded_page {
    GBytes *bytes;
    uint64_t first_id;
    GArray *offsets; /* uint32_t */
};

struct constants {
    const struct snapshot *snapshot;
    GPtrArray *pages;             /* struct loaded_page */
    struct id_table page_by_blob; /* (blob, trace) to index + 1 */
    /* Neighbours are often asked for together, by turns with a member that they share. */
    const struct loaded_page *latest, *previous;
    size_t held_bytes;
    struct id_table feedlet_by_thread;
};

static void page_free(struct loaded_page *page)
{
    g_bytes_unref(page->bytes);
    g_array_unref(page->offsets);
    g_free(page);
}

struct constants *constants_new(const struct snapshot *snapshot)
{
    struct constants *constants = g_new0(struct constants, 1);
    constants->snapshot = snapshot;
    constants->pages = g_ptr_array_new_with_free_func((GDestroyNotify)page_free);
    return constants;
}

void constants_free(struct constants *constants)
{
    g_ptr_array_unref(constants->pages);
    id_table_clear(&constants->page_by_blob);
    id_table_clear(&constants->feedlet_by_thread);
    g_free(constants);
}

void constants_trim(struct constants *constants)
{
    if (constants->held_bytes < HELD_BYTES_LIMIT)
        return;
    g_ptr_array_set_size(constants->pages, 0);
    id_table_clear(&constants->page_by_blob);
    id_table_clear(&constants->feedlet_by_thread);
    constants->latest = constants->previous = NULL;
    constants->held_bytes = 0;
}

static struct cursor page_cursor(const struct loaded_page *page)
{
    return cursor_over(g_bytes_get_data(page->bytes, NULL), g_bytes_get_size(page->bytes));
}

static struct loaded_page *load_page(const struct trace_view *trace, const struct page *stored)
{
    GBytes *bytes = blobs_get(trace->trace->store, stored->blob);
    if (!bytes)
        return NULL;
    struct loaded_page *page = g_new(struct loaded_page, 1);
    *page = (struct loaded_page){.bytes = bytes,
                                 .first_id = constant_id(trace->index, stored->first_id),
                                 .offsets = g_array_new(false, false, sizeof(uint32_t))};
    struct cursor cursor = page_cursor(page);
    for (const uint8_t *start = cursor.at; cursor_left(&cursor) > 0;) {
        uint32_t offset = (uint32_t)(cursor.at - start);
        g_array_append_val(page->offsets, offset);
        cursor_take(&cursor, cursor_varint(&cursor));
    }
    return page;
}

/* The page that would hold the id, or NULL. */
static const struct loaded_page *find_page(struct constants *constants, uint64_t id)
{
    uint64_t trace_index = id >> CONSTANT_ID_TRACE_SHIFT;
    if (trace_index >= constants->snapshot->trace_count)
        return NULL;
    const struct trace_view *trace = &constants->snapshot->traces[trace_index];
    if (trace->pages->len == 0)
        return NULL;
    const struct page *stored = &g_array_index(trace->pages, struct page, 0);
    for (size_t count = trace->pages->len; count > 1; count -= count / 2)
        stored += stored[count / 2].first_id <= (uint32_t)id ? count / 2 : 0;
    uint32_t number = id_table_get(&constants->page_by_blob, stored->blob, trace->index);
    if (number)
        return constants->pages->pdata[number - 1];
    struct loaded_page *page = load_page(trace, stored);
    if (page) {
        g_ptr_array_add(constants->pages, page);
        id_table_set(&constants->page_by_blob, stored->blob, trace->index, constants->pages->len);
        constants->held_bytes +=
            g_bytes_get_size(page->bytes) + sizeof(uint32_t) * page->offsets->len;
    }
    return page;
}

static bool page_holds(const struct loaded_page *page, uint64_t id)
{
    return page && id - page->first_id < page->offsets->len;
}

/* Sets the cursor over the constant's payload, and `tag` to 0 for text or else its layout + 1. */
static bool locate(struct constants *constants, uint64_t id, struct cursor *payload, uint64_t *tag)
{
    if (id && !page_holds(constants->latest, id)) {
        const struct loaded_page *other = constants->previous;
        constants->previous = constants->latest;
        constants->latest = page_holds(other, id) ? other : find_page(constants, id);
    }
    const struct loaded_page *page = constants->latest;
    if (!id || !page_holds(page, id))
        return false;
    *payload = page_cursor(page);
    payload->at += g_array_index(page->offsets, uint32_t, id - page->first_id);
    uint64_t length = cursor_varint(payload);
    payload->end = payload->at + length;
    *tag = cursor_varint(payload);
    return true;
}

struct text constants_text(struct constants *constants, uint64_t id)
{
    struct cursor payload;
    uint64_t tag;
    if (!locate(constants, id, &payload, &tag) || tag != 0)
        return (struct text){0};
    return (struct text){(const char *)payload.at, cursor_left(&payload)};
}

bool constants_record(struct constants *constants, uint64_t id, struct record *record)
{
    uint64_t tag;
    if (!locate(constants, id, &record->cursor, &tag) || tag == 0)
        return false;
    record->trace_index = (unsigned)(id >> CONSTANT_ID_TRACE_SHIFT);
    record->layout = constants->snapshot->traces[record->trace_index].layouts->pdata[tag - 1];
    record->place = 0;
    return true;
}

bool record_next(struct record *record, struct value *value)
{
    bool is_array = record->layout->shape == SHAPE_ARRAY;
    if (is_array ? cursor_left(&record->cursor) == 0 : record->place == record->layout->field_count)
        return false;
    value->field = &record->layout->fields[is_array ? 0 : record->place];
    record->place++;
    uint64_t code = cursor_varint(&record->cursor);
    value->bits =
        field_is_constant(value->field) ? constant_id(record->trace_index, code) : unzigzag(code);
    return true;
}

struct value value_member(struct constants *constants, struct value value, const char *name)
{
    struct record record;
    if (value.field && value.field->kind == FIELD_STRUCT &&
        constants_record(constants, value.bits, &record))
        for (struct value member; record_next(&record, &member);)
            if (strcmp(member.field->name, name) == 0)
                return member;
    return (struct value){0};
}

struct value struct_value(uint64_t id)
{
    static const struct field any_struct = {.name = "", .kind = FIELD_STRUCT};
    return (struct value){&any_struct, id};
}

uint32_t constants_feedlet_once(struct constants *constants, uint64_t thread)
{
    struct record record;
    if (!constants_record(constants, thread, &record) || record.layout->shape != SHAPE_THREAD)
        return 0;
    cursor_skip_varints(&record.cursor, record.layout->field_count);
    return constants->snapshot->traces[record.trace_index].feedlets_before +
           (uint32_t)cursor_varint(&record.cursor);
}

uint32_t constants_feedlet(struct constants *constants, uint64_t thread)
{
    uint32_t id = id_table_get(&constants->feedlet_by_thread, thread, 0);
    if (id || !(id = constants_feedlet_once(constants, thread)))
        return id;
    id_table_set(&constants->feedlet_by_thread, thread, 0, id);
    constants->held_bytes += 4 * sizeof(struct id_slot);
    return id;
}

uint64_t constants_next(struct constants *constants, enum shape shape, uint64_t after)
{
    for (uint64_t id = after + 1;
         id >> CONSTANT_ID_TRACE_SHIFT < constants->snapshot->trace_count;) {
        struct record record;
        if (constants_record(constants, id, &record) && record.layout->shape == shape)
            return id;
        bool exists = page_holds(constants->latest, id);
        id = exists ? id + 1 : constant_id((unsigned)(id >> CONSTANT_ID_TRACE_SHIFT) + 1, 1);
    }
    return 0;
}
