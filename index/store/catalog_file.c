#include "index/store/catalog_file.h"

#include "index/store/directory.h"
#include "index/store/tables.h"

#define ALL_ROWS G_MAXUINT

enum {
    FEEDLET_ROWS = 4096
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

static const struct stored_table traces_table = {"traces", ALL_ROWS, {MEMBER(text_row, text)}};
static const struct stored_table damage_table = {"damage", ALL_ROWS, {MEMBER(text_row, text)}};
static const struct stored_table layouts_table = {
    "layouts",
    ALL_ROWS,
    {MEMBER(layout_row, layout.name), MEMBER(layout_row, layout.label),
     MEMBER(layout_row, layout.description), MEMBER(layout_row, layout.category),
     MEMBER(layout_row, layout.shape), MEMBER(layout_row, count),
     MEMBER(layout_row, layout.is_derived)}};
static const struct stored_table fields_table = {
    "fields",
    0,
    {MEMBER(field_row, layout), MEMBER(field_row, field.name), MEMBER(field_row, field.label),
     MEMBER(field_row, field.description), MEMBER(field_row, field.type_name),
     MEMBER(field_row, field.kind), MEMBER(field_row, field.unit), MEMBER(field_row, field.column),
     MEMBER(field_row, field.has_none), MEMBER(field_row, field.none),
     MEMBER(field_row, field.is_none_recorded), MEMBER(field_row, field.is_derived)}};
static const struct stored_table jvms_table = {
    "jvms",
    ALL_ROWS,
    {MEMBER(jvm, pid), MEMBER(jvm, start_ts), MEMBER(jvm, clock_origin), MEMBER(jvm, version),
     MEMBER(jvm, first_ts), MEMBER(jvm, last_ts), MEMBER(jvm, is_from_agent), MEMBER(jvm, name),
     MEMBER(jvm, clock), MEMBER(jvm, log.series), MEMBER(jvm, log.previous_pause_ts),
     MEMBER(jvm, log.last_pause_ts), MEMBER(jvm, log.has_banner), MEMBER(jvm, log.is_supplement)}};
static const struct stored_table chunks_table = {
    "chunks",
    0,
    {MEMBER(chunk, start_ts), MEMBER(chunk, end_ts), MEMBER(chunk, zone_offset),
     MEMBER(chunk, clock), MEMBER(chunk, jvm), MEMBER(chunk, producer), MEMBER(chunk, print)}};
static const struct stored_table feedlets_table = {
    "feedlets",
    FEEDLET_ROWS,
    {MEMBER(feedlet, name), MEMBER(feedlet, pool), MEMBER(feedlet, os_id), MEMBER(feedlet, java_id),
     MEMBER(feedlet, is_virtual), MEMBER(feedlet, jvm)}};
static const struct stored_table properties_table = {
    "properties", ALL_ROWS, {MEMBER(property, key), MEMBER(property, value)}};
static const struct stored_table pages_table = {
    "pages", 0, {MEMBER(page, first_id), MEMBER(page, blob)}};
static const struct stored_table tallies_table = {
    "tallies",
    0,
    {MEMBER(chunk_tally, chunk), MEMBER(chunk_tally, layout), MEMBER(chunk_tally, count)}};
static const struct stored_table sheets_table = {
    "sheets", 0, {MEMBER(directory_sheet, layout), MEMBER(directory_sheet, blob)}};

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
    return stored_table_save(store, &layouts_table, layouts) &&
           stored_table_save(store, &fields_table, fields);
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

static bool load_layouts(struct catalog *catalog, struct store *store)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) layouts = g_array_new(false, true, sizeof(struct layout_row));
    g_autoptr(GArray) fields = g_array_new(false, true, sizeof(struct field_row));
    if (!stored_table_load(store, &layouts_table, layouts, strings) ||
        !stored_table_load(store, &fields_table, fields, strings))
        return false;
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
    return true;
}

static bool save_texts(struct store *store, const struct stored_table *table, const void *texts,
                       unsigned count)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(struct text_row));
    return stored_table_save(store, table, g_array_append_vals(rows, texts, count));
}

static void load_texts(struct catalog *catalog, struct store *store)
{
    g_autoptr(GArray) format = g_array_new(false, true, sizeof(struct text_row));
    g_autoptr(GArray) damage = g_array_new(false, true, sizeof(struct text_row));
    stored_table_load(store, &traces_table, format, catalog->strings);
    stored_table_load(store, &damage_table, damage, catalog->strings);
    catalog->format = g_array_index(format, struct text_row, 0).text;
    for (unsigned i = 0; i < damage->len; i++)
        g_ptr_array_add(catalog->damage,
                        catalog_keep(catalog, g_array_index(damage, struct text_row, i).text));
}

/* The arrays that are stored as they are. */
struct part {
    const struct stored_table *table;
    size_t offset; /* of its GArray * in a catalog */
};

static const struct part parts[] = {
    {&jvms_table, offsetof(struct catalog, jvms)},
    {&chunks_table, offsetof(struct catalog, chunks)},
    {&feedlets_table, offsetof(struct catalog, feedlets)},
    {&properties_table, offsetof(struct catalog, properties)},
    {&pages_table, offsetof(struct catalog, pages)},
    {&tallies_table, offsetof(struct catalog, tallies)},
    {&sheets_table, offsetof(struct catalog, sheets)},
};

bool catalog_save(const struct catalog *catalog, struct store *store)
{
    for (const struct part *part = parts; part < parts + G_N_ELEMENTS(parts); part++)
        if (!stored_table_save(store, part->table,
                               G_STRUCT_MEMBER(GArray *, catalog, part->offset)))
            return false;
    return save_texts(store, &traces_table, &catalog->format, 1) &&
           save_texts(store, &damage_table, catalog->damage->pdata, catalog->damage->len) &&
           save_layouts(catalog, store);
}

bool catalog_load(struct catalog *catalog, struct store *store, const struct type_mask *types)
{
    for (const struct part *part = parts; part < parts + G_N_ELEMENTS(parts); part++)
        if (!stored_table_load(store, part->table, G_STRUCT_MEMBER(GArray *, catalog, part->offset),
                               catalog->strings))
            return false;
    load_texts(catalog, store);
    return load_layouts(catalog, store) && directory_load(catalog, store, types);
}
