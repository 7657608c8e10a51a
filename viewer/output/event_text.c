#include "viewer/output/event_text.h"

#include "index/model/describe.h"
#include "viewer/output/safe_text.h"

#define NO_VALUE "N/A"

enum {
    INDENT = 2
};

static void append_value(struct printer *printer, struct value value, unsigned depth);

static void begin_line(struct printer *printer, unsigned depth)
{
    append_string(printer->out, "\n");
    append_spaces(printer->out, (size_t)depth * INDENT);
}

static void append_line(struct printer *printer, unsigned depth, const char *text)
{
    begin_line(printer, depth);
    append_string(printer->out, text);
}

static void append_readable(struct printer *printer, struct value value)
{
    append_readable_value(printer->out, &printer->time_style, printer->constants, value);
}

static struct value member_of(struct printer *printer, struct value value, const char *name)
{
    return value_member(printer->constants, value, name);
}

/* Appends nothing at all if the value is null. */
static void append_between(struct printer *printer, const char *before, struct value value,
                           const char *after)
{
    if (value_is_null(value))
        return;
    append_string(printer->out, before);
    append_readable(printer, value);
    append_string(printer->out, after);
}

static void append_thread(struct printer *printer, struct value thread)
{
    struct value java_id = member_of(printer, thread, "javaThreadId");
    append_between(printer, "\"", thread, "\"");
    if (java_id.bits == 0)
        append_between(printer, " (osThreadId = ", member_of(printer, thread, "osThreadId"), ")");
    else
        append_between(printer, " (javaThreadId = ", java_id,
                       member_of(printer, thread, "virtual").bits ? ", virtual)" : ")");
}

static void append_class(struct printer *printer, struct value class)
{
    struct value loader = member_of(printer, class, "classLoader");
    struct value loader_name = member_of(printer, loader, "name");
    append_readable(printer, class);
    append_between(printer, " (classLoader = ", value_is_null(loader_name) ? loader : loader_name,
                   ")");
}

static void append_frame(struct printer *printer, struct value frame)
{
    struct value method = member_of(printer, frame, "method");
    struct value line = member_of(printer, frame, "lineNumber");
    append_string(printer->out, value_is_null(method) ? "(unknown)" : "");
    append_readable(printer, method);
    if ((int64_t)line.bits > 0)
        append_between(printer, " line: ", line, "");
}

/* Returns whether some were left for lack of room or past the stack depth. */
static bool append_items(struct printer *printer, struct record *items, unsigned depth)
{
    unsigned limit = printer_item_limit(printer, items);
    for (struct value item; record_next(items, &item);) {
        if (items->place > limit || !printer_has_room(printer, depth))
            return true;
        begin_line(printer, depth);
        append_value(printer, item, depth);
    }
    return false;
}

static void append_list(struct printer *printer, struct record *items, bool is_truncated,
                        unsigned depth)
{
    append_string(printer->out, "[");
    if (append_items(printer, items, depth + 1) || is_truncated)
        append_line(printer, depth + 1, "...");
    append_line(printer, depth, "]");
}

static void append_stack(struct printer *printer, uint64_t stack, unsigned depth)
{
    struct record frames;
    if (stack_frames(printer->constants, stack, &frames))
        append_list(printer, &frames, stack_is_truncated(printer->constants, stack), depth);
    else
        append_string(printer->out, NO_VALUE);
}

/* One link of a chain: "table : java.util.HashMap Size: 317", or "[4] : Node[16]". */
static void append_holder(struct printer *printer, struct value reference, struct value holder)
{
    struct value array = member_of(printer, reference, "array");
    struct value field = member_of(printer, reference, "field");
    append_between(printer, "[", member_of(printer, array, "index"), "] : ");
    append_between(printer, "", member_of(printer, field, "name"), " : ");
    size_t start = printer->out->len;
    append_readable(printer, holder);
    if (!value_is_null(array) && g_str_has_suffix(printer->out->str + start, "[]")) {
        g_string_truncate(printer->out, printer->out->len - 1);
        append_between(printer, "", member_of(printer, array, "size"), "");
        append_string(printer->out, "]");
    }
    append_between(printer, " ", member_of(printer, holder, "description"), "");
}

/* The object, and then what holds it, up to the root. */
static void append_old_object(struct printer *printer, struct value object, unsigned depth)
{
    append_string(printer->out, "[");
    for (struct value reference = {0}; !value_is_null(object) && printer_has_room(printer, depth);
         object = member_of(printer, reference, "object")) {
        struct value skipped = member_of(printer, reference, "skip");
        if ((int64_t)skipped.bits > 0) {
            begin_line(printer, depth + 1);
            append_between(printer, "... ", skipped, " more");
        }
        begin_line(printer, depth + 1);
        append_holder(printer, reference, object);
        reference = member_of(printer, object, "referrer");
    }
    append_line(printer, depth, "]");
}

static void append_member(struct printer *printer, struct value member, unsigned depth)
{
    if (member.field->is_derived)
        return;
    begin_line(printer, depth);
    append_safe_text(printer->out, member.field->name, strlen(member.field->name));
    append_string(printer->out, " = ");
    append_value(printer, member, depth);
}

static void append_struct(struct printer *printer, struct record *record, unsigned depth)
{
    append_string(printer->out, "{");
    for (struct value member; record_next(record, &member);)
        append_member(printer, member, depth + 1);
    append_line(printer, depth, "}");
}

static void append_record(struct printer *printer, struct value value, struct record *record,
                          unsigned depth)
{
    switch (record->layout->shape) {
    case SHAPE_THREAD:
        append_thread(printer, value);
        break;
    case SHAPE_STACK:
        append_stack(printer, value.bits, depth);
        break;
    case SHAPE_FRAME:
        append_frame(printer, value);
        break;
    case SHAPE_CLASS:
        append_class(printer, value);
        break;
    case SHAPE_METHOD:
    case SHAPE_CLASS_LOADER:
        append_readable(printer, value);
        break;
    case SHAPE_OLD_OBJECT:
        append_old_object(printer, value, depth);
        break;
    case SHAPE_ARRAY:
        append_list(printer, record, false, depth);
        break;
    case SHAPE_EVENT:
    case SHAPE_STRUCT:
        append_struct(printer, record, depth);
    }
}

static void append_constant(struct printer *printer, struct value value, unsigned depth)
{
    struct record record;
    if (constants_record(printer->constants, value.bits, &record))
        append_record(printer, value, &record, depth);
    else
        append_between(printer, "\"", value, "\"");
}

static void append_value(struct printer *printer, struct value value, unsigned depth)
{
    const struct time_style *style = &printer->time_style;
    if (value_is_null(value) && !value_is_forever(value))
        append_string(printer->out, NO_VALUE);
    else if (unit_is_moment(value.field->unit))
        append_string(printer->out, spell_date_time(style, value_integer(value), 3).text);
    else if (!field_is_constant(value.field))
        append_readable(printer, value);
    else if (!printer_append_constant(printer, value, depth, append_constant))
        append_string(printer->out, "...");
}

static bool comes_last(const struct field *field)
{
    return field->column == COLUMN_THREAD || field->column == COLUMN_STACK;
}

void event_append_text(struct printer *printer, const struct event *event)
{
    const struct layout *layout = event->ref->layout;
    printer_begin_event(printer, event);
    append_safe_text(printer->out, layout->name, strlen(layout->name));
    append_string(printer->out, " {");
    for (unsigned i = 0; i < layout->field_count; i++)
        if (!comes_last(&layout->fields[i]))
            append_member(printer, event_value(event, &layout->fields[i]), 1);
    for (unsigned column = COLUMN_THREAD; column <= COLUMN_STACK; column++) {
        const struct field *field = layout_field_at(layout, column);
        if (field)
            append_member(printer, event_value(event, field), 1);
    }
    append_string(printer->out, "\n}\n\n");
}
