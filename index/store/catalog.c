#include "index/store/catalog.h"

#include "index/store/parcel.h"
#include "index/store/roster.h"

struct catalog *catalog_new(const struct catalog *sibling)
{
    struct catalog *catalog = g_new0(struct catalog, 1);
    g_mutex_init(&catalog->lock);
    catalog->strings = g_string_chunk_new(4096);
    catalog->layouts = g_ptr_array_new_with_free_func((GDestroyNotify)layout_unref);
    catalog->shared_layouts = sibling ? g_hash_table_ref(sibling->shared_layouts)
                                      : g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
                                                              (GDestroyNotify)layout_unref);
    catalog->event_counts = g_array_new(false, true, sizeof(uint64_t));
    catalog->tallies = g_array_new(false, false, sizeof(struct chunk_tally));
    catalog->jvms = g_array_new(false, false, sizeof(struct jvm));
    catalog->chunks = g_array_new(false, true, sizeof(struct chunk));
    catalog->feedlets = g_array_new(false, false, sizeof(struct feedlet));
    catalog->pages = g_array_new(false, false, sizeof(struct page));
    catalog->properties = g_array_new(false, false, sizeof(struct property));
    catalog->damage = g_ptr_array_new();
    catalog->blocks = g_ptr_array_new_with_free_func((GDestroyNotify)block_free);
    catalog->parcels = g_ptr_array_new_with_free_func((GDestroyNotify)parcel_unref);
    return catalog;
}

void catalog_free(struct catalog *catalog)
{
    GArray *arrays[] = {catalog->event_counts, catalog->jvms,  catalog->chunks,
                        catalog->feedlets,     catalog->pages, catalog->properties,
                        catalog->tallies};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_ptr_array_unref(catalog->layouts);
    g_hash_table_unref(catalog->shared_layouts);
    g_ptr_array_unref(catalog->damage);
    g_ptr_array_unref(catalog->blocks);
    g_ptr_array_unref(catalog->parcels);
    g_string_chunk_free(catalog->strings);
    g_mutex_clear(&catalog->lock);
    g_free(catalog);
}

char *catalog_keep(struct catalog *catalog, const char *text)
{
    return text ? g_string_chunk_insert_const(catalog->strings, text) : NULL;
}

void catalog_add_layout(struct catalog *catalog, struct layout *layout)
{
    struct layout *shared = g_hash_table_lookup(catalog->shared_layouts, &layout->hash);
    if (!shared)
        g_hash_table_insert(catalog->shared_layouts, &layout->hash, layout_ref(layout));
    g_ptr_array_add(catalog->layouts, layout_ref(shared ? shared : layout));
    g_array_set_size(catalog->event_counts, catalog->layouts->len);
}

static void add_tally(struct catalog *catalog, struct chunk_tally tally)
{
    if (tally.count > 0 && g_array_index(catalog->chunks, struct chunk, tally.chunk).print)
        g_array_append_val(catalog->tallies, tally);
}

void catalog_count(struct catalog *catalog, struct chunk_tally tally)
{
    g_array_index(catalog->event_counts, uint64_t, tally.layout) += tally.count;
    add_tally(catalog, tally);
}

/* The members of a struct are its table's columns. One list makes, saves and loads the table. */
enum member_type {
    MEMBER_END,
    MEMBER_TEXT,
    MEMBER_FLAG,
    MEMBER_32,
    MEMBER_64
};

struct member {
    enum member_type type;
    size_t offset;
    const char *name;
};

#define MEMBER(owner, name)                                         \
    {                                                               \
        _Generic(((struct owner *)0)->name, char *: MEMBER_TEXT,  \
                 const char *: MEMBER_TEXT, bool: MEMBER_FLAG,    \
                 int32_t: MEMBER_32, uint32_t: MEMBER_32,         \
                 int64_t: MEMBER_64, uint64_t: MEMBER_64),        \
            offsetof(struct owner, name), #name \
    }

enum {
    MOST_MEMBERS = 16,
    FEEDLET_ROWS = 4096 /* the others are packed */
};

struct table {
    const char *name;
    struct member members[MOST_MEMBERS];
};

struct text_row {
    const char *text;
};

struct layout_row {
    struct layout layout;
    uint64_t count;
};

struct field_row {
    uint32_t layout;
    struct field field;
};

static const struct table traces_table = {"traces", {MEMBER(text_row, text)}};
static const struct table damage_table = {"damage", {MEMBER(text_row, text)}};
static const struct table layouts_table = {
    "layouts",
    {MEMBER(layout_row, layout.name), MEMBER(layout_row, layout.label),
     MEMBER(layout_row, layout.description), MEMBER(layout_row, layout.category),
     MEMBER(layout_row, layout.shape), MEMBER(layout_row, count),
     MEMBER(layout_row, layout.is_derived)}};
static const struct table fields_table = {
    "fields",
    {MEMBER(field_row, layout), MEMBER(field_row, field.name), MEMBER(field_row, field.label),
     MEMBER(field_row, field.description), MEMBER(field_row, field.type_name),
     MEMBER(field_row, field.kind), MEMBER(field_row, field.unit), MEMBER(field_row, field.column),
     MEMBER(field_row, field.has_none), MEMBER(field_row, field.none),
     MEMBER(field_row, field.is_none_recorded), MEMBER(field_row, field.is_derived)}};
static const struct table jvms_table = {
    "jvms",
    {MEMBER(jvm, pid), MEMBER(jvm, start_ts), MEMBER(jvm, clock_origin), MEMBER(jvm, version),
     MEMBER(jvm, first_ts), MEMBER(jvm, last_ts), MEMBER(jvm, is_from_agent), MEMBER(jvm, name),
     MEMBER(jvm, clock), MEMBER(jvm, log.series), MEMBER(jvm, log.previous_pause_ts),
     MEMBER(jvm, log.last_pause_ts), MEMBER(jvm, log.has_banner), MEMBER(jvm, log.is_supplement)}};
static const struct table chunks_table = {
    "chunks",
    {MEMBER(chunk, start_ts), MEMBER(chunk, end_ts), MEMBER(chunk, zone_offset),
     MEMBER(chunk, clock), MEMBER(chunk, jvm), MEMBER(chunk, producer), MEMBER(chunk, print)}};
static const struct table feedlets_table = {"feedlets",
                                            {MEMBER(feedlet, name), MEMBER(feedlet, pool),
                                             MEMBER(feedlet, os_id), MEMBER(feedlet, java_id),
                                             MEMBER(feedlet, is_virtual), MEMBER(feedlet, jvm)}};
static const struct table properties_table = {"properties",
                                              {MEMBER(property, key), MEMBER(property, value)}};
static const struct table pages_table = {"pages", {MEMBER(page, first_id), MEMBER(page, blob)}};

static void bind_member(sqlite3_stmt *insert, int place, enum member_type type, const void *member)
{
    if (type == MEMBER_TEXT)
        sqlite3_bind_text(insert, place, *(const char *const *)member, -1, SQLITE_STATIC);
    else if (type == MEMBER_FLAG)
        sqlite3_bind_int(insert, place, *(const bool *)member);
    else if (type == MEMBER_32)
        sqlite3_bind_int(insert, place, *(const int32_t *)member);
    else
        sqlite3_bind_int64(insert, place, *(const int64_t *)member);
}

static void read_member(GStringChunk *strings, sqlite3_stmt *row, int place, enum member_type type,
                        void *member)
{
    if (type == MEMBER_TEXT) {
        const char *text = (const char *)sqlite3_column_text(row, place);
        *(const char **)member = text ? g_string_chunk_insert(strings, text) : NULL;
    } else if (type == MEMBER_FLAG) {
        *(bool *)member = sqlite3_column_int(row, place);
    } else if (type == MEMBER_32) {
        *(int32_t *)member = sqlite3_column_int(row, place);
    } else {
        *(int64_t *)member = sqlite3_column_int64(row, place);
    }
}

static sqlite3_stmt *prepare(struct store *store, const char *text)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(store->database, text, -1, &statement, NULL);
    return statement;
}

/* Returns the statement that inserts a row. NULL, which fails when stepped, if it was not made. */
static sqlite3_stmt *create_table(struct store *store, const struct table *table)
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
    return prepare(store, insert);
}

static bool save_rows(struct store *store, const struct table *table, GArray *rows)
{
    g_autoptr(sqlite3_stmt) insert = create_table(store, table);
    for (size_t i = 0; i < rows->len; i++) {
        const char *row = rows->data + i * g_array_get_element_size(rows);
        for (int place = 0; table->members[place].type; place++)
            bind_member(insert, place + 1, table->members[place].type,
                        row + table->members[place].offset);
        if (sqlite3_step(insert) != SQLITE_DONE)
            return false;
        sqlite3_reset(insert);
    }
    return insert != NULL;
}

static void load_rows(GStringChunk *strings, struct store *store, const struct table *table,
                      GArray *rows)
{
    g_autofree char *text = g_strconcat("SELECT * FROM ", table->name, NULL);
    g_autoptr(sqlite3_stmt) select = prepare(store, text);
    for (size_t i = 0; sqlite3_step(select) == SQLITE_ROW; i++) {
        char *row =
            g_array_set_size(rows, rows->len + 1)->data + i * g_array_get_element_size(rows);
        for (int place = 0; table->members[place].type; place++)
            read_member(strings, select, place, table->members[place].type,
                        row + table->members[place].offset);
    }
}

static bool save_layouts(const struct catalog *catalog, struct store *store)
{
    g_autoptr(GArray) layouts = g_array_new(false, false, sizeof(struct layout_row));
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(struct field_row));
    for (uint32_t i = 0; i < catalog->layouts->len; i++) {
        const struct layout *layout = catalog->layouts->pdata[i];
        struct layout_row row = {*layout, g_array_index(catalog->event_counts, uint64_t, i)};
        g_array_append_val(layouts, row);
        for (unsigned place = 0; place < layout->field_count; place++) {
            struct field_row field = {i, layout->fields[place]};
            g_array_append_val(fields, field);
        }
    }
    return save_rows(store, &layouts_table, layouts) && save_rows(store, &fields_table, fields);
}

static struct layout *layout_of_row(const struct layout_row *row)
{
    struct layout *layout = layout_new(row->layout.name, row->layout.shape);
    layout->label = layout_keep(layout, row->layout.label);
    layout->description = layout_keep(layout, row->layout.description);
    layout->category = layout_keep(layout, row->layout.category);
    layout->is_derived = row->layout.is_derived;
    return layout;
}

static void load_layouts(struct catalog *catalog, struct store *store)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) layouts = g_array_new(false, true, sizeof(struct layout_row));
    g_autoptr(GArray) fields = g_array_new(false, true, sizeof(struct field_row));
    load_rows(strings, store, &layouts_table, layouts);
    load_rows(strings, store, &fields_table, fields);
    for (unsigned i = 0, next = 0; i < layouts->len; i++) {
        const struct layout_row *row = &g_array_index(layouts, struct layout_row, i);
        struct layout *layout = layout_of_row(row);
        while (next < fields->len && g_array_index(fields, struct field_row, next).layout == i) {
            const struct field *field = &g_array_index(fields, struct field_row, next++).field;
            layout_add_field_at(layout, field, field->column);
        }
        layout_finish(layout);
        catalog_add_layout(catalog, layout);
        layout_unref(layout);
        g_array_index(catalog->event_counts, uint64_t, i) = row->count;
    }
}

static bool save_texts(struct store *store, const struct table *table, const void *texts,
                       unsigned count)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(struct text_row));
    return save_rows(store, table, g_array_append_vals(rows, texts, count));
}

static void load_texts(struct catalog *catalog, struct store *store)
{
    g_autoptr(GArray) format = g_array_new(false, true, sizeof(struct text_row));
    g_autoptr(GArray) damage = g_array_new(false, true, sizeof(struct text_row));
    load_rows(catalog->strings, store, &traces_table, format);
    load_rows(catalog->strings, store, &damage_table, damage);
    catalog->format = g_array_index(format, struct text_row, 0).text;
    for (unsigned i = 0; i < damage->len; i++)
        g_ptr_array_add(catalog->damage,
                        catalog_keep(catalog, g_array_index(damage, struct text_row, i).text));
}

/* Takes the bytes. */
static bool insert_bytes(sqlite3_stmt *insert, GBytes *taken)
{
    g_autoptr(GBytes) bytes = taken;
    sqlite3_bind_blob64(insert, 1, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                        SQLITE_STATIC);
    return sqlite3_step(insert) == SQLITE_DONE && sqlite3_reset(insert) == SQLITE_OK;
}

/* Over a copy of the row's blob, which is kept in `buffer`. */
static struct cursor row_cursor(sqlite3_stmt *row, GByteArray *buffer)
{
    unsigned size = (unsigned)sqlite3_column_bytes(row, 0);
    g_byte_array_set_size(buffer, size + CURSOR_SLACK);
    memcpy(buffer->data, sqlite3_column_blob(row, 0), size);
    return cursor_over(buffer->data, size);
}

static bool save_feedlets(const struct catalog *catalog, struct store *store)
{
    const GArray *all = catalog->feedlets;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(struct feedlet));
    g_array_append_vals(rows, all->data, MIN(all->len, FEEDLET_ROWS));
    if (!save_rows(store, &feedlets_table, rows))
        return false;
    if (rows->len == all->len)
        return true;
    sqlite3_exec(store->database, "CREATE TABLE roster(feedlets)", NULL, NULL, NULL);
    g_autoptr(sqlite3_stmt) insert = prepare(store, "INSERT INTO roster VALUES (?)");
    return insert_bytes(insert, roster_serialize(all, rows->len));
}

static void load_feedlets(struct catalog *catalog, struct store *store)
{
    load_rows(catalog->strings, store, &feedlets_table, catalog->feedlets);
    g_autoptr(sqlite3_stmt) select = prepare(store, "SELECT * FROM roster");
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (sqlite3_step(select) == SQLITE_ROW) {
        struct cursor cursor = row_cursor(select, bytes);
        roster_deserialize(catalog, &cursor);
    }
}

static bool save_blocks(const struct catalog *catalog, struct store *store)
{
    sqlite3_exec(store->database, "CREATE TABLE blocks(description)", NULL, NULL, NULL);
    g_autoptr(sqlite3_stmt) insert = prepare(store, "INSERT INTO blocks VALUES (?)");
    for (unsigned i = 0; i < catalog->blocks->len; i++)
        if (!insert_bytes(insert, block_serialize(catalog->blocks->pdata[i])))
            return false;
    return insert != NULL;
}

static void load_blocks(struct catalog *catalog, struct store *store)
{
    g_autoptr(sqlite3_stmt) select = prepare(store, "SELECT * FROM blocks");
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    while (sqlite3_step(select) == SQLITE_ROW) {
        struct cursor cursor = row_cursor(select, bytes);
        struct block *block = block_deserialize(&cursor);
        g_ptr_array_add(catalog->blocks, block);
        add_tally(catalog, (struct chunk_tally){block->chunk, block->layout, block->rows});
    }
}

bool catalog_save(const struct catalog *catalog, struct store *store, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    return (save_texts(store, &traces_table, &catalog->format, 1) &&
            save_texts(store, &damage_table, catalog->damage->pdata, catalog->damage->len) &&
            save_layouts(catalog, store) && save_rows(store, &jvms_table, catalog->jvms) &&
            save_rows(store, &chunks_table, catalog->chunks) && save_feedlets(catalog, store) &&
            save_rows(store, &properties_table, catalog->properties) &&
            save_rows(store, &pages_table, catalog->pages) && save_blocks(catalog, store)) ||
           store_fail(store, error);
}

void catalog_load(struct catalog *catalog, struct store *store)
{
    load_texts(catalog, store);
    load_layouts(catalog, store);
    load_rows(catalog->strings, store, &jvms_table, catalog->jvms);
    load_rows(catalog->strings, store, &chunks_table, catalog->chunks);
    load_feedlets(catalog, store);
    load_rows(catalog->strings, store, &properties_table, catalog->properties);
    load_rows(catalog->strings, store, &pages_table, catalog->pages);
    load_blocks(catalog, store);
}
