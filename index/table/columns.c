#include "index/table/columns.h"

#include <string.h>

#define TYPE_NAME "type"

static const char *const leading_names[] = {
    [COLUMN_TS] = "ts", [COLUMN_DUR] = "dur", [COLUMN_THREAD] = "thread", [COLUMN_STACK] = "stack"};

/* The leading column with this name, or COLUMN_FIELDS. */
static unsigned leading_column(const char *name)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(leading_names); i++)
        if (strcmp(name, leading_names[i]) == 0)
            return i;
    return COLUMN_FIELDS;
}

bool table_column_resolve(const struct snapshot *snapshot, const struct layout *layout,
                          const char *name, struct attribute *attribute)
{
    static const struct field ts = {
        .name = "ts", .kind = FIELD_INTEGER, .unit = UNIT_EPOCH_NANOSECONDS, .column = COLUMN_TS};
    unsigned column = leading_column(name);
    if (column == COLUMN_FIELDS)
        return strcmp(name, TYPE_NAME) != 0 &&
               attribute_resolve(snapshot, layout, name + (*name == '.'), attribute);
    const struct field *field = column == COLUMN_TS ? &ts : layout_field_at(layout, column);
    *attribute = (struct attribute){.field = field, .leaf = field};
    return field != NULL;
}

char *table_column_name(const struct attribute_name *attribute)
{
    const char *name = attribute->name;
    if (attribute->depth == 0 && attribute->field->column < G_N_ELEMENTS(leading_names))
        return g_strdup(leading_names[attribute->field->column]);
    bool clashes =
        leading_column(name) != COLUMN_FIELDS || strcmp(name, TYPE_NAME) == 0 || *name == '.';
    return g_strconcat(clashes ? "." : "", name, NULL);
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

static void admit(struct table_column *column, const struct field *field)
{
    enum domain domain = domain_of(field);
    bool is_first = column->domain == DOMAIN_NONE;
    column->unit = is_first || column->unit == unit_of(field) ? unit_of(field) : UNIT_NONE;
    column->is_float = field->kind == FIELD_FLOAT && (is_first || column->is_float);
    if (is_first || column->domain == domain)
        column->domain = domain;
    else
        column->domain = MAX(DOMAIN_REAL, MAX(column->domain, domain));
}

struct table_column table_column_named(const struct snapshot *snapshot,
                                       const struct event_type *type, const char *name)
{
    if (strcmp(name, TYPE_NAME) == 0)
        return (struct table_column){.name = name, .is_type = true, .domain = DOMAIN_TEXT};
    struct table_column column = {.name = name};
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *other = snapshot->types->pdata[i];
        if (type ? other != type : other->count == 0)
            continue;
        struct attribute attribute;
        for (unsigned j = 0; j < other->layouts->len; j++)
            if (table_column_resolve(snapshot, other->layouts->pdata[j], name, &attribute))
                admit(&column, attribute.leaf);
    }
    return column;
}
