#include "index/store/roster.h"

/* A feedlet starts with a varint of these. Then come its Java id and the members that differ. */
enum {
    IS_VIRTUAL = 1,
    OTHER_OS_ID = 2,
    OTHER_JVM = 4,
    OTHER_NAME = 8,
    OTHER_POOL = 16
};

static void put_text(GByteArray *out, const char *text)
{
    varint_append(out, text ? strlen(text) + 1 : 0);
    if (text)
        g_byte_array_append(out, (const uint8_t *)text, (unsigned)strlen(text));
}

static const char *get_text(struct catalog *catalog, struct cursor *cursor)
{
    uint64_t size = cursor_varint(cursor);
    const char *text = size ? (const char *)cursor_take(cursor, size - 1) : NULL;
    return text ? g_string_chunk_insert_len(catalog->strings, text, (gssize)size - 1) : NULL;
}

static void put_step(GByteArray *out, int64_t from, int64_t to)
{
    varint_append(out, zigzag((uint64_t)to - (uint64_t)from));
}

static int64_t get_step(struct cursor *cursor, int64_t from)
{
    return (int64_t)((uint64_t)from + unzigzag(cursor_varint(cursor)));
}

static void put_feedlet(GByteArray *out, const struct feedlet *last, const struct feedlet *next)
{
    unsigned marks = (next->is_virtual ? IS_VIRTUAL : 0U) |
                     (next->os_id != last->os_id ? OTHER_OS_ID : 0U) |
                     (next->jvm != last->jvm ? OTHER_JVM : 0U) |
                     (g_strcmp0(next->name, last->name) != 0 ? OTHER_NAME : 0U) |
                     (g_strcmp0(next->pool, last->pool) != 0 ? OTHER_POOL : 0U);
    varint_append(out, marks);
    put_step(out, last->java_id, next->java_id);
    if (marks & OTHER_OS_ID)
        put_step(out, last->os_id, next->os_id);
    if (marks & OTHER_JVM)
        varint_append(out, next->jvm);
    if (marks & OTHER_NAME)
        put_text(out, next->name);
    if (marks & OTHER_POOL)
        put_text(out, next->pool);
}

GBytes *roster_serialize(const GArray *feedlets, unsigned first)
{
    GByteArray *out = g_byte_array_new();
    const struct feedlet *last = &(struct feedlet){0};
    for (unsigned i = first; i < feedlets->len; i++) {
        const struct feedlet *next = &g_array_index(feedlets, struct feedlet, i);
        put_feedlet(out, last, next);
        last = next;
    }
    return g_byte_array_free_to_bytes(out);
}

void roster_deserialize(struct catalog *catalog, struct cursor *cursor)
{
    for (struct feedlet feedlet = {0}; cursor_left(cursor) > 0;) {
        uint64_t marks = cursor_varint(cursor);
        feedlet.is_virtual = marks & IS_VIRTUAL;
        feedlet.java_id = get_step(cursor, feedlet.java_id);
        if (marks & OTHER_OS_ID)
            feedlet.os_id = get_step(cursor, feedlet.os_id);
        if (marks & OTHER_JVM)
            feedlet.jvm = (uint32_t)cursor_varint(cursor);
        if (marks & OTHER_NAME)
            feedlet.name = get_text(catalog, cursor);
        if (marks & OTHER_POOL)
            feedlet.pool = get_text(catalog, cursor);
        g_array_append_val(catalog->feedlets, feedlet);
    }
}
