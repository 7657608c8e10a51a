#include "index/sql/schema.h"

#include "index/model/attribute.h"
#include "index/objects/tables.h"
#include "index/pauses/tables.h"
#include "index/profile/tables.h"
#include "index/sql/tokens.h"

enum {
    LISTED_DEPTH = 3,           /* deeper paths work, but are not listed */
    VISIBLE_COLUMN_LIMIT = 1500 /* of SQLite's 2,000; the rest is for hidden ones */
};

static const struct sql_column event_columns[EVENT_COLUMNS] = {
    [EVENT_ID] = {"event_id", SQL_INTEGER, .description = "Its place in the file"},
    [EVENT_TS] = {"ts", SQL_INTEGER, UNIT_EPOCH_NANOSECONDS, .description = "When it began"},
    [EVENT_DUR] = {"dur", SQL_INTEGER, UNIT_NANOSECONDS, .description = "How long it took"},
    [EVENT_TYPE] = {"event_type", SQL_TEXT, .description = "Joins event_types.name"},
    [EVENT_THREAD_NAME] = {"thread_name", SQL_TEXT, .description = "Its thread's name"},
    [EVENT_FEEDLET_ID] = {"feedlet_id", SQL_INTEGER, .description = "Joins feedlets.id"},
    [EVENT_STACK_ID] = {"stack_id", SQL_INTEGER, .description = "Joins frames.stack_id"},
    [EVENT_TRACE_ID] = {"trace_id", SQL_INTEGER, .description = "Joins traces.id"},
    [EVENT_JVM_ID] = {"jvm_id", SQL_INTEGER, .description = "Joins jvms.id"},
};

static const struct sql_column_entry end_column = {
    {EVENT_END_TS, SQL_INTEGER, UNIT_EPOCH_NANOSECONDS, .description = "ts + dur"},
    .is_hidden = true};

const struct computed_table events_table = {.name = "events",
                                            .description = "Every event, without its fields",
                                            .columns = event_columns,
                                            .column_count = EVENT_COLUMNS};

static const struct computed_table *const fixed_tables[] = {
    &events_table,        &event_types_table,
    &feedlets_table,      &frames_table,
    &intervals_table,     &jvms_table,
    &properties_table,    &traces_table,
    &samples_table,       &cpu_samples_table,
    &alloc_samples_table, &call_edges_table,
    &compilations_table,  &safepoints_table,
    &gc_pauses_table,     &objects_table,
    &live_heap_table,     &heap_totals_table,
    &survival_table,      &lifetimes_table,
    &old_to_young_table,  &early_deaths_table,
    &pause_totals_table,  &pause_histogram_table,
    &pause_bursts_table,  &mutator_utilization_table,
    &pause_notices_table, &pause_threads_table,
};

const struct computed_table *schema_fixed_table(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_tables); i++)
        if (g_ascii_strcasecmp(fixed_tables[i]->name, name) == 0)
            return fixed_tables[i];
    return NULL;
}

bool sql_is_fixed_table(const char *name)
{
    return schema_fixed_table(name) != NULL;
}

/* SQL does not tell names apart by case, so a set of them holds each in lower case. */
static GHashTable *name_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool claim(GHashTable *taken, const char *name)
{
    return g_hash_table_add(taken, g_ascii_strdown(name, -1));
}

/* Gives a suffix to each of the names that is taken, once all the others have theirs. */
static void make_unique(struct sql_session *session, GHashTable *taken, const GPtrArray *names)
{
    g_autoptr(GPtrArray) clashing = g_ptr_array_new();
    for (unsigned i = 0; i < names->len; i++)
        if (!claim(taken, *(const char **)names->pdata[i]))
            g_ptr_array_add(clashing, names->pdata[i]);
    for (unsigned i = 0; i < clashing->len; i++) {
        const char **name = clashing->pdata[i];
        g_autoptr(GString) renamed = g_string_new("");
        unsigned suffix = 2;
        do
            g_string_printf(renamed, "%s_%u", *name, suffix++);
        while (!claim(taken, renamed->str));
        *name = g_string_chunk_insert(session->names, renamed->str);
    }
}

static GArray *list_tables(struct sql_session *session)
{
    static const char *const reserved[] = {"sqlite_master",      "sqlite_schema",
                                           "sqlite_temp_master", "sqlite_temp_schema",
                                           "json_each",          "json_tree"};
    const GPtrArray *types = session->subject.snapshot->types;
    GArray *tables = g_array_new(false, false, sizeof(struct sql_table_entry));
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_tables); i++) {
        struct sql_table_entry entry = {fixed_tables[i]->name, fixed_tables[i]->description, NULL};
        g_array_append_val(tables, entry);
    }
    for (unsigned i = 0; i < types->len; i++) {
        const struct event_type *type = types->pdata[i];
        struct sql_table_entry entry = {type->name, type->description ?: type->label, type};
        g_array_append_val(tables, entry);
    }
    g_autoptr(GHashTable) taken = name_set_new();
    for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++)
        claim(taken, reserved[i]);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < tables->len; i++)
        g_ptr_array_add(names, &g_array_index(tables, struct sql_table_entry, i).name);
    make_unique(session, taken, names);
    return tables;
}

const GArray *sql_tables(struct sql_session *session)
{
    if (!session->tables)
        session->tables = list_tables(session);
    return session->tables;
}

const struct sql_table_entry *sql_find_table(struct sql_session *session, const char *name)
{
    const GArray *tables = sql_tables(session);
    for (unsigned i = 0; i < tables->len; i++)
        if (g_ascii_strcasecmp(g_array_index(tables, struct sql_table_entry, i).name, name) == 0)
            return &g_array_index(tables, struct sql_table_entry, i);
    const struct sql_table_entry *by_later_name = NULL;
    const struct sql_table_entry *by_short_name = NULL;
    unsigned short_matches = 0;
    for (unsigned i = 0; i < tables->len; i++) {
        const struct sql_table_entry *table = &g_array_index(tables, struct sql_table_entry, i);
        if (!by_later_name && g_ascii_strcasecmp(current_type_name(table->name), name) == 0)
            by_later_name = table;
        if (g_ascii_strcasecmp(type_short_name(table->name), name) == 0) {
            by_short_name = table;
            short_matches++;
        }
    }
    return by_later_name ?: short_matches == 1 ? by_short_name : NULL;
}

/* Whether the name can only be that of a type spelled just so, as far as can be told unseen. */
static bool is_plain_type_name(const char *name)
{
    return g_ascii_islower(*name) && g_ascii_isupper(*type_short_name(name)) && !strchr(name, '_');
}

struct type_mask *sql_needed_types(const char *text)
{
    g_autoptr(TypeMask) mask = type_mask_new();
    g_autoptr(GPtrArray) names = sql_table_names(text);
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const struct computed_table *fixed = schema_fixed_table(name);
        if (fixed == &events_table || fixed == &event_types_table || fixed == &feedlets_table ||
            (fixed == &frames_table && names->len == 1) || (!fixed && !is_plain_type_name(name)))
            return NULL;
        if (fixed && fixed->add_needed_types)
            fixed->add_needed_types(mask);
        if (!fixed)
            type_mask_add(mask, name);
    }
    return g_steal_pointer(&mask);
}

static struct sql_column column_of_field(const struct field *leaf)
{
    struct sql_column column = {.type = SQL_INTEGER,
                                .unit = leaf->unit,
                                .is_flag = leaf->kind == FIELD_BOOLEAN,
                                .description = leaf->description ?: leaf->label};
    if (field_is_textual(leaf))
        return (struct sql_column){.type = SQL_TEXT, .description = column.description};
    if (field_is_real(leaf))
        column.type = SQL_REAL;
    else if (unit_is_span(leaf->unit))
        column.unit = UNIT_NANOSECONDS;
    else if (unit_is_moment(leaf->unit))
        column.unit = UNIT_EPOCH_NANOSECONDS;
    return column;
}

/* Chunks may disagree about a field. */
static void merge_column(struct sql_column *column, const struct sql_column *other)
{
    if (column->type != other->type)
        column->type = SQL_NULL;
    if (column->unit != other->unit)
        column->unit = UNIT_NONE;
    column->is_flag &= other->is_flag;
}

static void add_unsettled(GHashTable *names, const struct layout *layout,
                          const struct layout *fullest)
{
    for (unsigned i = 0; fullest && fullest->hash != layout->hash && i < layout->field_count; i++) {
        const struct field *field = &layout->fields[i];
        const struct field *other = layout_field(fullest, field->name);
        if (other && (other->kind != field->kind || g_strcmp0(other->type_name, field->type_name)))
            g_hash_table_add(names, (gpointer)field->name);
    }
}

/* Whether chunks disagree about a struct's member on the path, whose values may then be anything.
 */
static bool is_unsettled(struct sql_session *session, const struct attribute *attribute)
{
    const struct snapshot *snapshot = session->subject.snapshot;
    if (!session->unsettled_members) {
        session->unsettled_members = g_hash_table_new(g_str_hash, g_str_equal);
        for (unsigned i = 0; i < snapshot->trace_count; i++)
            for (unsigned j = 0; j < snapshot->traces[i].layouts->len; j++) {
                const struct layout *layout = snapshot->traces[i].layouts->pdata[j];
                if (layout->shape != SHAPE_EVENT && layout->shape != SHAPE_ARRAY)
                    add_unsettled(session->unsettled_members, layout,
                                  snapshot_struct(snapshot, layout->name));
            }
    }
    for (unsigned i = 0; i < attribute->depth; i++)
        if (g_hash_table_contains(session->unsettled_members, attribute->path[i]))
            return true;
    return false;
}

bool schema_field_column(struct sql_session *session, const struct event_type *type,
                         const char *field, struct sql_column_entry *entry)
{
    bool is_found = false;
    for (unsigned i = 0; i < type->layouts->len; i++) {
        struct attribute attribute;
        if (!attribute_resolve(session->subject.snapshot, type->layouts->pdata[i], field,
                               &attribute))
            continue;
        struct sql_column column = column_of_field(attribute.leaf);
        if (is_unsettled(session, &attribute))
            column = (struct sql_column){.description = column.description};
        if (is_found)
            merge_column(&entry->column, &column);
        else
            entry->column = column;
        is_found = true;
    }
    if (is_found)
        entry->field = entry->column.name = g_string_chunk_insert(session->names, field);
    return is_found;
}

static void add_field_columns(struct sql_session *session, const struct event_type *type,
                              GArray *columns, GArray *hidden)
{
    g_autoptr(GArray) names = attribute_names(session->subject.snapshot, type, LISTED_DEPTH);
    for (unsigned i = 0; i < names->len; i++) {
        const struct attribute_name *name = &g_array_index(names, struct attribute_name, i);
        struct sql_column_entry entry = {.is_hidden = !name->is_primary ||
                                                      columns->len >= VISIBLE_COLUMN_LIMIT};
        if (schema_field_column(session, type, name->name, &entry))
            g_array_append_val(entry.is_hidden ? hidden : columns, entry);
    }
}

static void make_fields_unique(struct sql_session *session, GArray *columns)
{
    g_autoptr(GHashTable) taken = name_set_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < columns->len; i++) {
        struct sql_column_entry *entry = &g_array_index(columns, struct sql_column_entry, i);
        if (entry->field)
            g_ptr_array_add(names, &entry->column.name);
        else
            claim(taken, entry->column.name);
    }
    make_unique(session, taken, names);
}

static GArray *list_columns(struct sql_session *session, const struct sql_table_entry *table)
{
    const struct computed_table *fixed =
        table->type ? &events_table : schema_fixed_table(table->name);
    GArray *columns = g_array_new(false, false, sizeof(struct sql_column_entry));
    for (unsigned i = 0; i < fixed->column_count; i++) {
        struct sql_column_entry entry = {.column = fixed->columns[i]};
        g_array_append_val(columns, entry);
    }
    g_autoptr(GArray) hidden = g_array_new(false, false, sizeof(struct sql_column_entry));
    if (fixed == &events_table)
        g_array_append_val(hidden, end_column);
    if (table->type)
        add_field_columns(session, table->type, columns, hidden);
    g_array_append_vals(columns, hidden->data, hidden->len);
    make_fields_unique(session, columns);
    return columns;
}

const GArray *sql_table_columns(struct sql_session *session, const struct sql_table_entry *table)
{
    GArray *columns = g_hash_table_lookup(session->table_columns, table->name);
    if (!columns) {
        columns = list_columns(session, table);
        g_hash_table_insert(session->table_columns, (gpointer)table->name, columns);
    }
    return columns;
}

const struct sql_column_entry *schema_find_column(const GArray *columns, const char *name)
{
    for (unsigned i = 0; i < columns->len; i++) {
        const struct sql_column_entry *entry = &g_array_index(columns, struct sql_column_entry, i);
        if (g_ascii_strcasecmp(entry->column.name, name) == 0)
            return entry;
    }
    return NULL;
}
