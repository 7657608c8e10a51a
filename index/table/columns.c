#include "index/table/columns.h"

#include "index/filter/filter.h"
#include "index/filter/subject.h"

#include <string.h>

static const char *const leading_names[] = {
    [COLUMN_TS] = "ts", [COLUMN_DUR] = "dur", [COLUMN_THREAD] = "thread", [COLUMN_STACK] = "stack"};

/* The caller frees subject.name. */
static struct subject subject_of(const char *name)
{
    struct token token = token_first(name);
    if (token.quote)
        return subject_from_token(&token);
    return (struct subject){subject_kind_named(name), g_strdup(name)};
}

bool table_column_resolve(const struct snapshot *snapshot, const struct layout *layout,
                          const char *name, struct attribute *attribute)
{
    struct subject subject = subject_of(name);
    bool exists = subject_resolve(&subject, snapshot, layout, attribute);
    g_free(subject.name);
    return exists;
}

char *table_column_name(const struct attribute_name *attribute)
{
    if (attribute->depth == 0 && attribute->field->column < G_N_ELEMENTS(leading_names))
        return g_strdup(leading_names[attribute->field->column]);
    GString *name = g_string_new(NULL);
    subject_append_field(name, attribute->name);
    return g_string_free(name, false);
}

char *table_column_spell(const struct table_column *column, struct constants *constants,
                         struct value value, const char *type_name, bool is_excluded)
{
    struct subject subject = subject_of(column->name);
    g_autofree char *bare = subject.name;
    if (column->is_type)
        return filter_spell_text(bare, (struct text){type_name, strlen(type_name)}, is_excluded);
    if (!value_is_null(value) || value_is_forever(value))
        return filter_spell_value(bare, constants, value, is_excluded);
    /* A table shows a field that an event lacks as null too, but `= null` would not select it. */
    if (!is_excluded && column->is_partial && !subject_is_built_in(&subject))
        return g_strdup_printf("not %s != null", column->name);
    return g_strdup_printf("%s %s null", column->name, is_excluded ? "!=" : "=");
}

static enum unit unit_of(const struct field *field)
{
    if (field_is_real(field))
        return field->unit;
    if (unit_is_span(field->unit))
        return UNIT_NANOSECONDS;
    return unit_is_moment(field->unit) ? UNIT_EPOCH_NANOSECONDS : field->unit;
}

enum domain domain_of(const struct field *field)
{
    if (field_is_textual(field) || field->kind == FIELD_BOOLEAN)
        return DOMAIN_TEXT;
    if (field_is_real(field))
        return DOMAIN_REAL;
    bool is_time = unit_is_span(field->unit) || unit_is_moment(field->unit);
    return field->kind == FIELD_UNSIGNED && !is_time ? DOMAIN_UNSIGNED : DOMAIN_INTEGER;
}

static bool names_code(const struct snapshot *snapshot, const struct field *field)
{
    const struct layout *layout =
        field->kind == FIELD_STRUCT ? snapshot_struct(snapshot, field->type_name) : NULL;
    return layout && layout->shape != SHAPE_STRUCT && layout->shape != SHAPE_THREAD;
}

static void admit(const struct snapshot *snapshot, struct table_column *column,
                  const struct field *field)
{
    enum domain domain = domain_of(field);
    bool is_first = column->domain == DOMAIN_NONE;
    column->unit = is_first || column->unit == unit_of(field) ? unit_of(field) : UNIT_NONE;
    column->is_float = field->kind == FIELD_FLOAT && (is_first || column->is_float);
    column->is_qualified |= names_code(snapshot, field);
    if (is_first || column->domain == domain)
        column->domain = domain;
    else
        column->domain = MAX(DOMAIN_REAL, MAX(column->domain, domain));
}

struct table_column table_column_named(const struct snapshot *snapshot,
                                       const struct event_type *type, const char *name)
{
    if (subject_kind_named(name) == SUBJECT_TYPE)
        return (struct table_column){.name = name, .is_type = true, .domain = DOMAIN_TEXT};
    struct table_column column = {.name = name};
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *other = snapshot->types->pdata[i];
        if (type ? other != type : other->count == 0)
            continue;
        struct attribute attribute;
        for (unsigned j = 0; j < other->layouts->len; j++)
            if (table_column_resolve(snapshot, other->layouts->pdata[j], name, &attribute))
                admit(snapshot, &column, attribute.leaf);
            else
                column.is_partial = true;
    }
    return column;
}
