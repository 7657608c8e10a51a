#include "index/store/tables.h"

#include "parser/cursor.h"

/* A packed row is a varint with a bit for each member that differs from the row before, and then
 * those members: a number as the step from the last, a text as its size and bytes, NUL and all. */

static char *row_at(GArray *rows, size_t place)
{
    return rows->data + place * g_array_get_element_size(rows);
}

static const char *text_of(const char *row, const struct member *member)
{
    return *(const char *const *)(const void *)(row + member->offset);
}

static void set_text(char *row, const struct member *member, const char *text)
{
    *(const char **)(void *)(row + member->offset) = text;
}

static int64_t number_of(const char *row, const struct member *member)
{
    const void *place = row + member->offset;
    if (member->type == MEMBER_FLAG)
        return *(const bool *)place;
    return member->type == MEMBER_32 ? *(const int32_t *)place : *(const int64_t *)place;
}

static void set_number(char *row, const struct member *member, int64_t number)
{
    void *place = row + member->offset;
    if (member->type == MEMBER_FLAG)
        *(bool *)place = number;
    else if (member->type == MEMBER_32)
        *(int32_t *)place = (int32_t)number;
    else
        *(int64_t *)place = number;
}

/* Returns the statement that inserts a row. NULL, which fails when stepped, if it was not made. */
static sqlite3_stmt *create_table(struct store *store, const struct stored_table *table)
{
    g_autoptr(GString) columns = g_string_new(NULL);
    g_autoptr(GString) values = g_string_new(NULL);
    for (const struct member *member = table->members; member->type; member++) {
        g_string_append_printf(columns, ",\"%s\"", member->name);
        g_string_append(values, ",?");
    }
    g_autofree char *create = g_strdup_printf("CREATE TABLE %s(%s)", table->name, columns->str + 1);
    g_autofree char *insert =
        g_strdup_printf("INSERT INTO %s VALUES (%s)", table->name, values->str + 1);
    sqlite3_exec(store->database, create, NULL, NULL, NULL);
    return store_prepare(store, insert);
}

static bool save_plain_rows(struct store *store, const struct stored_table *table, GArray *rows)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    g_autoptr(sqlite3_stmt) insert = create_table(store, table);
    for (size_t i = 0; i < MIN(rows->len, table->plain_rows); i++) {
        for (int place = 0; table->members[place].type; place++) {
            const struct member *member = &table->members[place];
            if (member->type == MEMBER_TEXT)
                sqlite3_bind_text(insert, place + 1, text_of(row_at(rows, i), member), -1,
                                  SQLITE_STATIC);
            else
                sqlite3_bind_int64(insert, place + 1, number_of(row_at(rows, i), member));
        }
        if (sqlite3_step(insert) != SQLITE_DONE)
            return false;
        sqlite3_reset(insert);
    }
    return insert != NULL;
}

static void load_plain_rows(struct store *store, const struct stored_table *table, GArray *rows,
                            GStringChunk *strings)
{
    g_autofree char *query = g_strconcat("SELECT * FROM ", table->name, NULL);
    g_autoptr(sqlite3_stmt) select = store_prepare(store, query);
    while (sqlite3_step(select) == SQLITE_ROW) {
        g_array_set_size(rows, rows->len + 1);
        char *row = memset(row_at(rows, rows->len - 1), 0, g_array_get_element_size(rows));
        for (int place = 0; table->members[place].type; place++) {
            const struct member *member = &table->members[place];
            if (member->type != MEMBER_TEXT)
                set_number(row, member, sqlite3_column_int64(select, place));
            else if (sqlite3_column_type(select, place) != SQLITE_NULL)
                set_text(row, member,
                         g_string_chunk_insert(strings,
                                               (const char *)sqlite3_column_text(select, place)));
        }
    }
}

static bool differs(const char *row, const char *last, const struct member *member)
{
    if (member->type != MEMBER_TEXT)
        return number_of(row, member) != number_of(last, member);
    return text_of(row, member) != text_of(last, member) &&
           g_strcmp0(text_of(row, member), text_of(last, member)) != 0;
}

static void pack_row(GByteArray *out, const struct stored_table *table, const char *row,
                     const char *last)
{
    uint64_t changes = 0;
    for (unsigned place = 0; table->members[place].type; place++)
        changes |= (uint64_t)differs(row, last, &table->members[place]) << place;
    varint_append(out, changes);
    for (; changes; changes &= changes - 1) {
        const struct member *member = &table->members[__builtin_ctzll(changes)];
        if (member->type == MEMBER_TEXT) {
            const char *text = text_of(row, member);
            unsigned size = text ? (unsigned)strlen(text) + 1 : 0;
            varint_append(out, size);
            g_byte_array_append(out, (const uint8_t *)text, size);
        } else {
            varint_append(
                out, zigzag((uint64_t)number_of(row, member) - (uint64_t)number_of(last, member)));
        }
    }
}

/* `row` holds the one before. */
static void unpack_row(struct cursor *cursor, const struct stored_table *table, char *row,
                       GStringChunk *strings)
{
    for (uint64_t changes = cursor_varint(cursor); changes; changes &= changes - 1) {
        const struct member *member = &table->members[__builtin_ctzll(changes)];
        uint64_t code = cursor_varint(cursor);
        if (member->type != MEMBER_TEXT)
            set_number(row, member, (int64_t)((uint64_t)number_of(row, member) + unzigzag(code)));
        else if (code == 0)
            set_text(row, member, NULL);
        else
            set_text(row, member,
                     g_string_chunk_insert_len(strings, (const char *)cursor_take(cursor, code),
                                               (gssize)code - 1));
    }
}

bool stored_table_save(struct store *store, const struct stored_table *table, GArray *rows)
{
    if (table->plain_rows > 0 && !save_plain_rows(store, table, rows))
        return false;
    if (rows->len <= table->plain_rows)
        return true;
    g_autoptr(GByteArray) pack = g_byte_array_new();
    g_autofree char *blank = g_malloc0(g_array_get_element_size(rows));
    varint_append(pack, rows->len - table->plain_rows);
    for (size_t i = table->plain_rows; i < rows->len; i++)
        pack_row(pack, table, row_at(rows, i), i > table->plain_rows ? row_at(rows, i - 1) : blank);
    return store_put_pack(store, table->name, pack);
}

bool stored_table_load(struct store *store, const struct stored_table *table, GArray *rows,
                       GStringChunk *strings)
{
    if (table->plain_rows > 0)
        load_plain_rows(store, table, rows, strings);
    g_autoptr(GBytes) pack =
        rows->len == table->plain_rows ? store_read_pack(store, table->name) : NULL;
    if (!pack)
        return !store->is_damaged;
    struct cursor cursor = cursor_over(g_bytes_get_data(pack, NULL), g_bytes_get_size(pack));
    size_t size = g_array_get_element_size(rows);
    g_autofree char *row = g_malloc0(size);
    g_array_set_size(rows, rows->len + (unsigned)cursor_varint(&cursor));
    for (size_t i = table->plain_rows; i < rows->len; i++) {
        unpack_row(&cursor, table, row, strings);
        memcpy(rows->data + i * size, row, size);
    }
    return true;
}
