#include "parser/jfr/dictionary.h"

enum {
    METADATA_SIZE_LIMIT = 64 << 20,
    /* The index keeps each distinct layout of a file in memory. */
    FILE_LAYOUT_LIMIT = 1 << 17,
    FILE_FIELD_LIMIT = 1 << 20
};

static void forget_latest(struct jfr_dictionary *dictionary)
{
    g_clear_pointer(&dictionary->metadata, jfr_metadata_unref);
    g_clear_pointer(&dictionary->bytes, g_bytes_unref);
    dictionary->version++;
}

/* Counts the latest metadata's layouts that are new. False if there is no room for one. */
static bool admit_layouts(struct jfr_dictionary *dictionary)
{
    const GPtrArray *layouts = dictionary->metadata->layouts;
    for (unsigned i = 0; i < layouts->len; i++) {
        const struct layout *layout = layouts->pdata[i];
        if (id_table_get(&dictionary->known_layouts, layout->hash, 0))
            continue;
        if (dictionary->known_layouts.count == FILE_LAYOUT_LIMIT ||
            dictionary->field_count + layout->field_count > FILE_FIELD_LIMIT) {
            dictionary->passed_limit = "131,072 types or 1,048,576 fields in a file";
            return false;
        }
        id_table_set(&dictionary->known_layouts, layout->hash, 0, true);
        dictionary->field_count += layout->field_count;
    }
    return true;
}

static bool read_body(struct jfr_dictionary *dictionary, struct jfr_cursor *cursor)
{
    for (int i = 0; i < 3; i++)
        jfr_number(cursor, JFR_LONG_BYTES); /* start, duration, and an id that proves nothing */
    const struct cursor start = cursor->bytes;
    g_autoptr(GBytes) body = g_bytes_new_static(start.at, cursor_left(&start));
    if (dictionary->metadata && g_bytes_equal(body, dictionary->bytes))
        return true;
    forget_latest(dictionary);
    dictionary->metadata = jfr_metadata_read(cursor, &dictionary->passed_limit);
    dictionary->bytes = g_bytes_new(start.at, cursor_left(&start));
    if (dictionary->metadata && !admit_layouts(dictionary))
        forget_latest(dictionary);
    return dictionary->metadata != NULL;
}

bool jfr_dictionary_load(struct jfr_dictionary *dictionary, const struct source *source,
                         uint64_t start, const struct jfr_header *header)
{
    g_auto(Window) window = {.source = source};
    uint64_t offset = start + header->metadata_offset;
    uint64_t end = start + header->size;
    struct jfr_record record;
    dictionary->passed_limit = NULL;
    if (!jfr_record_at(&window, offset, end, header->fixed_width, &record) ||
        record.type != JFR_METADATA_RECORD)
        return false;
    if (record.size > METADATA_SIZE_LIMIT) {
        dictionary->passed_limit = "64 MiB";
        return false;
    }
    /* A bad record is tried twice. More than that means that many headers point to one. */
    if (dictionary->refused_bytes > 2 * start + METADATA_SIZE_LIMIT)
        return false;
    const uint8_t *bytes = window_at(&window, offset, record.size, end);
    if (!bytes)
        return false;
    struct jfr_cursor cursor = {cursor_over(bytes + record.body, record.size - record.body),
                                header->fixed_width};
    bool is_read = read_body(dictionary, &cursor);
    dictionary->refused_bytes += is_read ? 0 : record.size;
    return is_read;
}

char *jfr_dictionary_fault(const struct jfr_dictionary *dictionary)
{
    return dictionary->passed_limit ? g_strconcat("the chunk's metadata passes the limit of ",
                                                  dictionary->passed_limit, NULL)
                                    : g_strdup("the chunk's metadata is damaged");
}

void jfr_dictionary_clear(struct jfr_dictionary *dictionary)
{
    forget_latest(dictionary);
    id_table_clear(&dictionary->known_layouts);
}
