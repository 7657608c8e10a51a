#include "tests/support/transcript.h"

#include "index/model/column.h"
#include "index/model/constants.h"

#include <inttypes.h>

void transcribe_text(const char *bytes, size_t length, GString *out)
{
    g_string_append_c(out, '"');
    for (size_t i = 0; i < length; i++) {
        if (g_ascii_isprint(bytes[i]))
            g_string_append_c(out, bytes[i]);
        else
            g_string_append_printf(out, "\\x%02x", (uint8_t)bytes[i]);
    }
    g_string_append_c(out, '"');
}

static void transcribe_value(struct constants *constants, struct value value, GString *out);

static void transcribe_member(struct constants *constants, struct value value, bool is_first,
                              GString *out)
{
    g_string_append(out, is_first ? "" : ",");
    g_string_append_c(g_string_append(out, value.field->name), '=');
    transcribe_value(constants, value, out);
}

static void transcribe_record(struct constants *constants, struct value value, GString *out)
{
    struct record record;
    g_assert_true(constants_record(constants, value.bits, &record));
    bool is_array = value.field->kind == FIELD_ARRAY;
    g_assert_cmpint(record.layout->shape == SHAPE_ARRAY, ==, is_array);
    g_string_append_c(out, is_array ? '[' : '{');
    for (struct value member; record_next(&record, &member);) {
        if (is_array)
            transcribe_value(constants, member, g_string_append(out, record.place > 1 ? "," : ""));
        else
            transcribe_member(constants, member, record.place == 1, out);
    }
    g_string_append_c(out, is_array ? ']' : '}');
}

static void transcribe_value(struct constants *constants, struct value value, GString *out)
{
    if (field_is_real(value.field)) {
        g_string_append_printf(out, "0x%" PRIx64, value.bits);
    } else if (value.field->kind == FIELD_UNSIGNED) {
        g_string_append_printf(out, "%" PRIu64 "u", value.bits);
    } else if (!field_is_constant(value.field)) {
        g_string_append_printf(out, "%" PRId64, (int64_t)value.bits);
    } else if (value.bits == 0) {
        g_string_append(out, "null");
    } else if (value.field->kind == FIELD_TEXT) {
        struct text text = constants_text(constants, value.bits);
        g_assert_nonnull(text.bytes);
        transcribe_text(text.bytes, text.length, out);
    } else {
        transcribe_record(constants, value, out);
    }
}

static void check_order(const struct column_view *views, uint32_t row)
{
    int64_t earlier = (int64_t)column_get(&views[COLUMN_TS], row - 1);
    int64_t later = (int64_t)column_get(&views[COLUMN_TS], row);
    g_assert_cmpint(earlier, <=, later);
    if (earlier == later)
        g_assert_cmpuint(column_get(&views[COLUMN_ORDINAL], row - 1), <,
                         column_get(&views[COLUMN_ORDINAL], row));
}

static char *transcribe_event(struct constants *constants, const struct layout *layout,
                              const struct column_view *views, uint32_t row)
{
    GString *line = g_string_append_c(g_string_new(layout->name), '{');
    for (unsigned i = 0; i < layout->field_count; i++) {
        const struct field *field = &layout->fields[i];
        struct value value = {field, column_get(&views[field->column], row)};
        transcribe_member(constants, value, i == 0, line);
    }
    return g_string_free(g_string_append_c(line, '}'), false);
}

static void transcribe_block(struct constants *constants, const struct block_ref *ref,
                             GPtrArray *lines)
{
    g_autofree struct column_view *views = g_new0(struct column_view, ref->block->column_count);
    for (unsigned i = 0; i < ref->block->column_count; i++)
        views[i] = column_open(ref, ref->block, i);
    for (uint32_t row = 0; row < ref->block->rows; row++) {
        int64_t id = block_event_id(ref, column_get(&views[COLUMN_ORDINAL], row));
        g_assert_cmpint(id, >=, 1);
        g_ptr_array_set_size(lines, (int)MAX(lines->len, id));
        g_assert_null(lines->pdata[id - 1]);
        lines->pdata[id - 1] = transcribe_event(constants, ref->layout, views, row);
        if (row > 0)
            check_order(views, row);
    }
    for (unsigned i = 0; i < ref->block->column_count; i++)
        column_close(&views[i]);
}

GPtrArray *transcribe(const struct snapshot *snapshot)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(lines, (int)snapshot->event_count);
    g_autoptr(Constants) constants = constants_new(snapshot);
    for (unsigned i = 0; i < snapshot->block_count; i++)
        transcribe_block(constants, &snapshot->blocks[i], lines);
    /* An event that does not fit its type keeps its id, and is not counted. */
    for (unsigned i = lines->len; snapshot->damage->len > 0 && i-- > 0;)
        if (!lines->pdata[i] && lines->len > snapshot->event_count)
            g_ptr_array_remove_index(lines, i);
    g_assert_cmpuint(lines->len, ==, snapshot->event_count);
    return lines;
}

void assert_same_lines(const GPtrArray *actual, const GPtrArray *expected)
{
    for (unsigned i = 0; i < MIN(actual->len, expected->len); i++)
        g_assert_cmpstr(actual->pdata[i], ==, expected->pdata[i]);
    g_assert_cmpuint(actual->len, ==, expected->len);
}
