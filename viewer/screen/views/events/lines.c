#include "viewer/screen/views/events/lines.h"

#include "index/model/describe.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/views/events/cells.h"

static void line_clear(struct line *line)
{
    g_free(line->name);
    g_free(line->text);
    g_free(line->preview);
    g_free(line->note);
    g_free(line->method);
}

static char *field_note(const struct field *field, struct value value)
{
    GString *note = g_string_new(field->label);
    if (field->description)
        g_string_append_printf(note, "%s%s", note->len ? ": " : "", field->description);
    if (!value_is_null(value) && field->unit != UNIT_NONE && field->unit != UNIT_ADDRESS) {
        g_string_append(note, note->len ? ". Exactly " : "Exactly ");
        describe_value(NULL, value, note);
        bool is_time = unit_is_span(field->unit) || unit_is_moment(field->unit);
        g_string_append(note, is_time ? " ns" : "");
    }
    return g_string_free(note, false);
}

static void add_field(struct details_job *details, struct constants *constants,
                      const struct attribute_name *entry)
{
    const struct snapshot *snapshot = details->base.slice->snapshot;
    const struct time_style *style = &details->base.job.time_style;
    g_autofree char *name = table_column_name(entry);
    struct value value = table_row_value(snapshot, constants, &details->row, name);
    GString *text = g_string_new(NULL);
    if (!value_is_null(value) && unit_is_moment(value.field->unit))
        g_string_append(text, spell_date_time(style, value_integer(value), 9).text);
    else
        append_readable_value(text, style, constants, value);
    struct line line = {.name = g_steal_pointer(&name),
                        .text = g_string_free(text, false),
                        .note = field_note(entry->leaf, value)};
    if (value.field && value.field->kind == FIELD_TEXT) {
        struct cell_writer writer = {snapshot, style, constants, 0, details->shows_secrets};
        GString *preview = g_string_new(NULL);
        cells_append_masked(&writer, &details->row, value, preview);
        line.preview = g_string_free(preview, false);
    }
    g_array_append_val(details->lines, line);
}

static void add_fields(struct details_job *details, struct constants *constants)
{
    const struct block_ref *ref = details->row.ref;
    g_autoptr(GArray) attributes =
        attribute_names(details->base.slice->snapshot, ref->type, PRIMARY_DEPTH);
    for (unsigned i = 0; i < attributes->len; i++) {
        const struct attribute_name *entry = &g_array_index(attributes, struct attribute_name, i);
        if (entry->is_primary && entry->field->column != COLUMN_STACK &&
            layout_field(ref->layout, entry->field->name))
            add_field(details, constants, entry);
    }
    details->field_count = details->lines->len;
}

static void add_frame(struct details_job *details, struct constants *constants,
                      const struct frame *frame)
{
    GString *method = g_string_new(NULL);
    describe_method(constants, frame->method, false, method);
    g_autoptr(GString) text = g_string_new(NULL);
    describe_frame(constants, frame, text);
    GString *note = g_string_new(NULL);
    describe_method(constants, frame->method, true, note);
    g_string_append(note, "  ");
    describe_value(constants, frame->type, note);
    struct line line = {.text = safe_text(text->str),
                        .note = g_string_free(note, false),
                        .method = g_string_free(method, false),
                        .is_application = method_is_application(constants, frame->method)};
    g_array_append_val(details->lines, line);
}

void details_job_run(struct job *job)
{
    struct details_job *details = (struct details_job *)job;
    const struct snapshot *snapshot = details->base.slice->snapshot;
    const struct event_type *type = details->row.ref->type;
    g_autoptr(Constants) constants = constants_new(snapshot);
    details->title = g_strjoin(type->label ? "  " : "", type->name, type->label, NULL);
    details->lines = g_array_new(false, false, sizeof(struct line));
    g_array_set_clear_func(details->lines, (GDestroyNotify)line_clear);
    add_fields(details, constants);
    uint64_t stack = table_row_value(snapshot, constants, &details->row, "stack").bits;
    struct record frames;
    if (!stack_frames(constants, stack, &frames))
        return;
    for (struct frame frame; stack_next_frame(constants, &frames, &frame);)
        add_frame(details, constants, &frame);
    details->is_truncated = stack_is_truncated(constants, stack);
}

void details_job_clear(struct job *job)
{
    struct details_job *details = (struct details_job *)job;
    g_free(details->title);
    g_clear_pointer(&details->lines, g_array_unref);
    slice_job_clear(job);
}

char *line_whole_text(const struct details_job *details, const struct line *line)
{
    const struct snapshot *snapshot = details->base.slice->snapshot;
    g_autoptr(Constants) constants = constants_new(snapshot);
    struct value value = line->name
                             ? table_row_value(snapshot, constants, &details->row, line->name)
                             : (struct value){0};
    if (!value.field || value.field->kind != FIELD_TEXT)
        return g_strdup(line->text);
    struct text text = constants_text(constants, value.bits);
    GString *out = g_string_new(NULL);
    for (size_t start = 0, end = 0; end <= text.length && text.bytes; end++) {
        if (end < text.length && text.bytes[end] != '\n' && text.bytes[end] != '\t')
            continue;
        append_safe_text(out, text.bytes + start, end - start);
        if (end < text.length)
            g_string_append(out, text.bytes[end] == '\n' ? "\n" : "    ");
        start = end + 1;
    }
    return g_string_free(out, false);
}
