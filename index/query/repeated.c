#include "index/query/repeated.h"

#include "index/model/describe.h"
#include "index/query/row_cursor.h"
#include "parser/id_table.h"

enum {
    MOST_FIELDS = 3
};

/* The last of the events that agree in some fields. */
struct statement {
    int64_t ts;
    uint64_t order; /* among those of one time */
    struct value values[MOST_FIELDS];
};

struct collector {
    struct row_cursor cursor;
    uint32_t jvm_id;
    GArray *statements;
    uint64_t seen;
};

static bool choose_of_jvm(struct row_cursor *cursor, const struct block_ref *ref)
{
    uint32_t jvm_id = ((const struct collector *)cursor)->jvm_id;
    return (!jvm_id || ref->jvm_id == jvm_id) && scan_block(cursor->scan, ref);
}

/* Each value leads from the number of those before it to a number for them and it. */
static uint32_t follow(struct id_table *numbers, uint32_t before, uint64_t bits, uint32_t fresh)
{
    uint32_t number = id_table_get(numbers, bits, before);
    if (!number)
        id_table_set(numbers, bits, before, number = fresh);
    return number;
}

static void note_event(struct collector *collector, const char *const *fields,
                       struct id_table *numbers)
{
    struct row_cursor *cursor = &collector->cursor;
    GArray *statements = collector->statements;
    uint32_t number = 0;
    for (unsigned i = 0; fields[i]; i++)
        number = follow(&numbers[i], number, row_cursor_value(cursor, fields[i]).bits,
                        fields[i + 1] ? (uint32_t)numbers[i].count + 1 : statements->len + 1);
    if (number > statements->len) {
        struct statement first = {.ts = INT64_MIN};
        for (unsigned i = 0; fields[i]; i++)
            first.values[i] = row_cursor_value(cursor, fields[i]);
        g_array_append_val(statements, first);
    }
    struct statement *statement = &g_array_index(statements, struct statement, number - 1);
    int64_t ts = (int64_t)row_cursor_leading(cursor, COLUMN_TS);
    if (ts >= statement->ts) {
        statement->ts = ts;
        statement->order = collector->seen++;
    }
}

static void collect(struct collector *collector, const struct snapshot *snapshot,
                    const struct event_type *type, const char *const *fields)
{
    struct id_table numbers[MOST_FIELDS] = {0};
    collector->cursor =
        (struct row_cursor){choose_of_jvm, scan_new(snapshot, &SELECT_ALL), .blocks = type->blocks};
    while (row_cursor_next(&collector->cursor))
        note_event(collector, fields, numbers);
    row_cursor_clear(&collector->cursor);
    for (unsigned i = 0; i < MOST_FIELDS; i++)
        id_table_clear(&numbers[i]);
}

static int compare_times(gconstpointer left, gconstpointer right)
{
    const struct statement *one = left;
    const struct statement *other = right;
    if (one->ts != other->ts)
        return one->ts < other->ts ? -1 : 1;
    return (one->order > other->order) - (one->order < other->order);
}

/* Types, and the fields that tell their events apart. */
struct source {
    const char *pattern;
    const char *fields[MOST_FIELDS + 1];
};

static const struct source setting_sources[] = {
    {"jdk.ActiveSetting", {"settingFor", "name", "value"}}, {0}};
static const struct source flag_sources[] = {
    {"jdk.*Flag", {"name", "value"}}, {"jdk.*FlagChanged", {"name", "newValue"}}, {0}};

/* struct statement, oldest first. Equal texts can have several ids, and so several statements. */
static GArray *read_statements(const struct snapshot *snapshot, uint32_t jvm_id,
                               const struct source *sources)
{
    struct collector collector = {
        .jvm_id = jvm_id, .statements = g_array_new(false, false, sizeof(struct statement))};
    for (const struct source *source = sources; source->pattern; source++) {
        for (unsigned i = 0; i < snapshot->types->len; i++) {
            const struct event_type *type = snapshot->types->pdata[i];
            if (type->blocks->len > 0 && type_pattern_matches(source->pattern, type->name))
                collect(&collector, snapshot, type, source->fields);
        }
    }
    g_array_sort(collector.statements, compare_times);
    return collector.statements;
}

static char *text_of(struct constants *constants, struct value value)
{
    GString *text = g_string_new(NULL);
    constants_trim(constants);
    describe_value(constants, value, text);
    return g_string_free(text, false);
}

static void setting_clear(struct recorded_setting *setting)
{
    g_free(setting->type);
    g_free(setting->name);
    g_free(setting->value);
}

GArray *recorded_settings(const struct snapshot *snapshot)
{
    GArray *settings = g_array_new(false, false, sizeof(struct recorded_setting));
    g_array_set_clear_func(settings, (GDestroyNotify)setting_clear);
    g_autoptr(Constants) constants = constants_new(snapshot);
    g_autoptr(GArray) statements = read_statements(snapshot, 0, setting_sources);
    for (unsigned i = 0; i < statements->len; i++) {
        const struct value *values = g_array_index(statements, struct statement, i).values;
        struct recorded_setting setting = {text_of(constants, values[0]),
                                           text_of(constants, values[1]),
                                           text_of(constants, values[2])};
        g_array_append_val(settings, setting);
    }
    return settings;
}

GHashTable *recorded_flags(const struct snapshot *snapshot, uint32_t jvm_id)
{
    GHashTable *flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(Constants) constants = constants_new(snapshot);
    g_autoptr(GArray) statements = read_statements(snapshot, jvm_id, flag_sources);
    for (unsigned i = 0; i < statements->len; i++) {
        const struct value *values = g_array_index(statements, struct statement, i).values;
        g_hash_table_insert(flags, text_of(constants, values[0]), text_of(constants, values[1]));
    }
    return flags;
}

void recorded_flags_add_needed_types(struct type_mask *mask)
{
    for (const struct source *source = flag_sources; source->pattern; source++)
        type_mask_add(mask, source->pattern);
}
