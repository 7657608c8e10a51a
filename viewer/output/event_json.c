#include "viewer/output/event_json.h"

#include "index/text/json.h"
#include "parser/java_text.h"

enum {
    EVENT_DEPTH = 2,
    INDENT = 2
};

static void append_value(struct printer *printer, struct value value, unsigned depth);

static void break_line(struct printer *printer, unsigned depth)
{
    if (printer->is_one_line)
        return;
    char *line = append_room(printer->out, 1 + (size_t)depth * INDENT);
    line[0] = '\n';
    memset(line + 1, ' ', (size_t)depth * INDENT);
}

static void append_key(struct printer *printer, const char *name, bool is_first, unsigned depth)
{
    if (!is_first)
        append_bytes(printer->out, ", ", printer->is_one_line ? 2 : 1);
    break_line(printer, depth);
    json_append_text(printer->out, name, strlen(name));
    append_string(printer->out, ": ");
}

static void close_object(struct printer *printer, unsigned depth)
{
    break_line(printer, depth);
    append_string(printer->out, "}");
}

static void append_struct(struct printer *printer, struct record *record, unsigned depth)
{
    append_string(printer->out, "{");
    bool is_first = true;
    for (struct value member; record_next(record, &member);) {
        if (member.field->is_derived)
            continue;
        append_key(printer, member.field->name, is_first, depth + 1);
        append_value(printer, member, depth + 1);
        is_first = false;
    }
    close_object(printer, depth);
}

/* The items are indented as the array is; but one that is an array counts as deeper. */
static void append_array(struct printer *printer, struct record *items, unsigned depth)
{
    unsigned limit = printer_item_limit(printer, items);
    append_string(printer->out, "[");
    for (struct value item; items->place < limit && record_next(items, &item);) {
        if (!printer_has_room(printer, depth))
            break;
        if (items->place > 1)
            append_string(printer->out, ", ");
        append_value(printer, item, depth + (item.field->kind == FIELD_ARRAY));
    }
    append_string(printer->out, "]");
}

static void append_constant(struct printer *printer, struct value value, unsigned depth)
{
    struct text text = constants_text(printer->constants, value.bits);
    struct record record;
    if (text.bytes)
        json_append_text(printer->out, text.bytes, text.length);
    else if (!constants_record(printer->constants, value.bits, &record))
        append_string(printer->out, "null");
    else if (record.layout->shape == SHAPE_ARRAY)
        append_array(printer, &record, depth);
    else
        append_struct(printer, &record, depth);
}

static void append_signed(struct printer *printer, struct value value)
{
    enum unit unit = value.field->unit;
    bool is_dated = unit_is_moment(unit) && printer->time_style.clock != CLOCK_BYTES;
    if (!unit_is_span(unit) && !is_dated) {
        append_integer(printer->out, (int64_t)value.bits);
        return;
    }
    append_string(printer->out, "\"");
    if (unit_is_span(unit))
        append_iso_span(printer->out, value);
    else
        append_iso_moment(printer->out, value, &printer->time_style, &printer->minute);
    append_string(printer->out, "\"");
}

static void append_character(GString *out, uint16_t unit)
{
    g_autoptr(GString) text = g_string_new(NULL);
    java_text_append_unit(text, 0, unit);
    json_append_text(out, text->str, text->len);
}

static void append_value(struct printer *printer, struct value value, unsigned depth)
{
    const struct field *field = value.field;
    if (field->has_none && !field->is_none_recorded && (int64_t)value.bits == field->none) {
        append_string(printer->out, "null");
        return;
    }
    switch (field->kind) {
    case FIELD_INTEGER:
        append_signed(printer, value);
        break;
    case FIELD_UNSIGNED:
        append_digits(printer->out, value.bits, 1);
        break;
    case FIELD_BOOLEAN:
        append_string(printer->out, value.bits ? "true" : "false");
        break;
    case FIELD_CHARACTER:
        append_character(printer->out, (uint16_t)value.bits);
        break;
    case FIELD_FLOAT:
    case FIELD_DOUBLE:
        json_append_real(printer->out, value_real(value), value.field->kind == FIELD_FLOAT);
        break;
    case FIELD_TEXT:
    case FIELD_STRUCT:
    case FIELD_ARRAY:
        if (!value.bits || !printer_append_constant(printer, value, depth, append_constant))
            append_string(printer->out, "null");
    }
}

/* Cuts off what has been appended since `start`, and returns it. */
static char *take_since(GString *out, size_t start)
{
    char *text = g_strdup(out->str + start);
    g_string_truncate(out, start);
    return text;
}

/* What comes before the first field, and then before each field's value. */
static char **spell_openings(struct printer *printer, const struct layout *layout)
{
    char **openings = g_new0(char *, layout->field_count + 2);
    size_t start = printer->out->len;
    append_string(printer->out, "{");
    append_key(printer, "type", true, EVENT_DEPTH + 1);
    json_append_text(printer->out, layout->name, strlen(layout->name));
    append_key(printer, "values", false, EVENT_DEPTH + 1);
    append_string(printer->out, "{");
    openings[0] = take_since(printer->out, start);
    bool is_first = true;
    for (unsigned i = 0; i < layout->field_count; i++) {
        append_key(printer, layout->fields[i].name, is_first, EVENT_DEPTH + 2);
        openings[i + 1] = take_since(printer->out, start);
        is_first &= layout->fields[i].is_derived;
    }
    return openings;
}

void event_append_json(struct printer *printer, const struct event *event)
{
    const struct layout *layout = event->ref->layout;
    printer_begin_event(printer, event);
    char **openings = g_hash_table_lookup(printer->openings_by_layout, layout);
    if (!openings) {
        openings = spell_openings(printer, layout);
        g_hash_table_insert(printer->openings_by_layout, (gpointer)layout, openings);
    }
    append_string(printer->out, openings[0]);
    for (unsigned i = 0; i < layout->field_count; i++) {
        if (layout->fields[i].is_derived)
            continue;
        append_string(printer->out, openings[i + 1]);
        append_value(printer, event_value(event, &layout->fields[i]), EVENT_DEPTH + 2);
    }
    close_object(printer, EVENT_DEPTH + 1);
    close_object(printer, EVENT_DEPTH);
}
