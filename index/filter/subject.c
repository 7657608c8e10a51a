#include "index/filter/subject.h"

#define THREAD_MEMBER_PREFIX "thread."

static const struct built_in {
    const char *name;
    const char *sql_name; /* taken too, if it differs */
    unsigned column;
} built_ins[] = {
    [SUBJECT_TYPE] = {.name = "type", .sql_name = "event_type"},
    [SUBJECT_TS] = {.name = "ts", .column = COLUMN_TS},
    [SUBJECT_DUR] = {.name = "dur", .column = COLUMN_DUR},
    [SUBJECT_THREAD] = {.name = "thread", .sql_name = "thread_name", .column = COLUMN_THREAD},
    [SUBJECT_STACK] = {.name = "stack", .column = COLUMN_STACK},
};

enum subject_kind subject_kind_named(const char *name)
{
    for (enum subject_kind kind = SUBJECT_TYPE; kind <= SUBJECT_STACK; kind++)
        if (strcmp(name, built_ins[kind].name) == 0 ||
            g_strcmp0(name, built_ins[kind].sql_name) == 0)
            return kind;
    return g_str_has_prefix(name, THREAD_MEMBER_PREFIX) ? SUBJECT_THREAD : SUBJECT_FIELD;
}

struct subject subject_from_token(const struct token *token)
{
    char *name = g_string_free(token_text(token), false);
    return (struct subject){token->quote ? SUBJECT_FIELD : subject_kind_named(name), name};
}

bool subject_resolve(const struct subject *subject, const struct snapshot *snapshot,
                     const struct layout *layout, struct attribute *attribute)
{
    static const struct field ts = {
        .name = "ts", .unit = UNIT_EPOCH_NANOSECONDS, .column = COLUMN_TS};
    if (subject->kind == SUBJECT_FIELD)
        return attribute_resolve(snapshot, layout, subject->name, attribute);
    if (subject->kind == SUBJECT_TYPE || subject->kind == SUBJECT_ANY_TEXT)
        return false;
    unsigned column = built_ins[subject->kind].column;
    const struct field *field = column == COLUMN_TS ? &ts : layout_field_at(layout, column);
    const char *members = strchr(subject->name, '.');
    if (field && members) {
        g_autofree char *path = g_strconcat(field->name, members, NULL);
        return attribute_resolve(snapshot, layout, path, attribute);
    }
    *attribute = (struct attribute){.field = field, .leaf = field};
    return field != NULL;
}

void subject_append_field(GString *out, const char *name)
{
    if (subject_kind_named(name) == SUBJECT_FIELD)
        token_append(out, TOKEN_WORD, name, strlen(name));
    else
        token_append_quoted(out, name, strlen(name));
}

static void add_once(GPtrArray *names, GHashTable *seen, char *name)
{
    if (g_hash_table_contains(seen, name)) {
        g_free(name);
        return;
    }
    g_hash_table_add(seen, name);
    g_ptr_array_add(names, name);
}

static void add_fields(GPtrArray *names, GHashTable *seen, const GArray *attributes)
{
    for (unsigned i = 0; i < attributes->len; i++) {
        const struct attribute_name *entry = &g_array_index(attributes, struct attribute_name, i);
        GString *name = g_string_new(NULL);
        subject_append_field(name, entry->name);
        add_once(names, seen, g_string_free(name, false));
        if (entry->field->column == COLUMN_THREAD && entry->depth > 0)
            add_once(names, seen,
                     g_strconcat("thread", entry->name + strlen(entry->field->name), NULL));
    }
}

GPtrArray *subject_names(const struct snapshot *snapshot, const struct type_mask *types,
                         const char *typed)
{
    unsigned depth = 0;
    for (; *typed; typed++)
        depth += *typed == '.';
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (enum subject_kind kind = SUBJECT_TYPE; kind <= SUBJECT_STACK; kind++)
        add_once(names, seen, g_strdup(built_ins[kind].name));
    for (int wants_events = 1; wants_events >= 0; wants_events--) {
        for (unsigned i = 0; i < snapshot->types->len; i++) {
            const struct event_type *type = snapshot->types->pdata[i];
            if ((type->count > 0) != wants_events || !type_mask_has(types, type->name))
                continue;
            g_autoptr(GArray) attributes = attribute_names(snapshot, type, depth);
            add_fields(names, seen, attributes);
        }
    }
    return names;
}
