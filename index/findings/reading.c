#include "index/findings/reading.h"

#include "index/model/attribute.h"

#include <math.h>

struct open_field {
    const char *name;
    bool exists;
    struct attribute attribute;
    struct column_view view;
};

struct open_reading {
    struct reading reading;
    struct scan *scan;
    bool takes_overlaps;
    unsigned next_block;
    uint32_t next_place, row;

    /* Of the current block. */
    struct column_view leading[COLUMN_STACK + 1];
    bool is_open[COLUMN_STACK + 1];
    uint32_t *feedlet_of_code;
    GArray *fields; /* struct open_field */
};

static void open_field_clear(struct open_field *field)
{
    column_close(&field->view);
}

static struct open_reading *open_selection(struct context *context, const char *type_name,
                                           const struct selection *selection)
{
    struct open_reading *open = g_new0(struct open_reading, 1);
    open->reading.context = context;
    open->reading.type = context_type(context, type_name);
    open->reading.least_dur = INT64_MIN;
    open->scan = open->reading.type ? scan_new(context->snapshot, selection) : NULL;
    open->fields = g_array_new(false, true, sizeof(struct open_field));
    g_array_set_clear_func(open->fields, (GDestroyNotify)open_field_clear);
    return open;
}

struct reading *reading_open(struct context *context, const char *type_name, enum scope scope)
{
    struct selection selection = SELECT_ALL;
    if (scope == SCOPE_SELECTED)
        selection = context->selection;
    else if (scope == SCOPE_RANGE)
        selection = (struct selection){context->selection.from, context->selection.to, 0, 0, 0};
    return &open_selection(context, type_name, &selection)->reading;
}

struct reading *reading_open_during(struct context *context, const char *type_name, int64_t from,
                                    int64_t to)
{
    struct open_reading *open =
        open_selection(context, type_name, &(struct selection){.from = from, .to = to});
    open->takes_overlaps = true;
    return &open->reading;
}

static void close_block(struct open_reading *open)
{
    for (unsigned column = 0; column <= COLUMN_STACK; column++) {
        column_close(&open->leading[column]);
        open->is_open[column] = false;
    }
    g_clear_pointer(&open->feedlet_of_code, g_free);
    g_array_set_size(open->fields, 0);
}

void reading_free(struct reading *reading)
{
    struct open_reading *open = (struct open_reading *)reading;
    close_block(open);
    g_clear_pointer(&open->scan, scan_free);
    g_array_unref(open->fields);
    g_free(open);
}

static const struct column_view *leading_column(struct open_reading *open, unsigned column)
{
    if (!open->is_open[column])
        open->leading[column] = column_open(open->scan->ref, open->scan->ref->block, column);
    open->is_open[column] = true;
    return &open->leading[column];
}

static bool select_rows(struct open_reading *open, const struct block_ref *ref)
{
    const struct selection *selection = &open->scan->selection;
    int64_t longest = ref->block->columns[COLUMN_DUR].values.greatest;
    if (ref->jvm_id != open->reading.context->jvm_id || longest < open->reading.least_dur)
        return false;
    int64_t reach = open->takes_overlaps ? MAX(longest, 0) : 0;
    return scan_block_between(open->scan, ref, saturating_add(selection->from, -reach),
                              selection->to);
}

static bool next_block(struct open_reading *open)
{
    const struct context *context = open->reading.context;
    const GPtrArray *blocks = open->reading.type->blocks;
    close_block(open);
    open->next_place = 0;
    while (open->next_block < blocks->len && !progress_is_cancelled(context->progress))
        if (select_rows(open, blocks->pdata[open->next_block++])) {
            constants_trim(context->constants);
            return true;
        }
    open->scan->rows.count = 0;
    return false;
}

bool reading_next(struct reading *reading)
{
    struct open_reading *open = (struct open_reading *)reading;
    struct scan *scan = open->scan;
    while (scan && (open->next_place < scan->rows.count || next_block(open))) {
        open->row = rows_at(&scan->rows, open->next_place++);
        reading->dur = (int64_t)column_get(leading_column(open, COLUMN_DUR), open->row);
        if (reading->dur < reading->least_dur)
            continue;
        reading->dur = MAX(reading->dur, 0);
        reading->ts = (int64_t)column_get(leading_column(open, COLUMN_TS), open->row);
        if (reading->ts + reading->dur >= scan->selection.from)
            return true;
    }
    return false;
}

uint32_t reading_feedlet(struct reading *reading)
{
    struct open_reading *open = (struct open_reading *)reading;
    const struct column_view *threads = leading_column(open, COLUMN_THREAD);
    if (threads->dictionary_size == 0)
        return 0;
    if (!open->feedlet_of_code) {
        open->feedlet_of_code = g_new(uint32_t, threads->dictionary_size);
        for (uint32_t code = 0; code < threads->dictionary_size; code++)
            open->feedlet_of_code[code] =
                constants_feedlet(reading->context->constants, column_entry(threads, code));
    }
    return open->feedlet_of_code[unpack(&threads->values, open->row)];
}

uint64_t reading_stack(struct reading *reading)
{
    struct open_reading *open = (struct open_reading *)reading;
    return column_get(leading_column(open, COLUMN_STACK), open->row);
}

static const struct open_field *find_field(struct open_reading *open, const char *name)
{
    for (unsigned i = 0; i < open->fields->len; i++)
        if (g_array_index(open->fields, struct open_field, i).name == name)
            return &g_array_index(open->fields, struct open_field, i);
    const struct block_ref *ref = open->scan->ref;
    struct open_field field = {.name = name};
    field.exists = attribute_resolve(open->scan->snapshot, ref->layout, name, &field.attribute);
    if (field.exists)
        field.view = column_open(ref, ref->block, field.attribute.field->column);
    g_array_append_val(open->fields, field);
    return &g_array_index(open->fields, struct open_field, open->fields->len - 1);
}

struct value reading_value(struct reading *reading, const char *name)
{
    struct open_reading *open = (struct open_reading *)reading;
    const struct open_field *field = find_field(open, name);
    if (!field->exists)
        return (struct value){0};
    return attribute_read(reading->context->constants, &field->attribute,
                          column_get(&field->view, open->row));
}

static bool is_number(struct value value)
{
    return value.field && !value_is_null(value) && !field_is_textual(value.field);
}

int64_t reading_integer(struct reading *reading, const char *name, int64_t fallback)
{
    struct value value = reading_value(reading, name);
    return is_number(value) && !field_is_real(value.field) ? value_integer(value) : fallback;
}

double reading_real(struct reading *reading, const char *name)
{
    struct value value = reading_value(reading, name);
    return is_number(value) ? value_real(value) : NAN;
}

uint32_t reading_thread_field(struct reading *reading, const char *name)
{
    struct value value = reading_value(reading, name);
    bool is_struct = value.field && value.field->kind == FIELD_STRUCT;
    return is_struct ? constants_feedlet(reading->context->constants, value.bits) : 0;
}

int64_t context_last_integer(struct context *context, const char *type_name, const char *name)
{
    int64_t last = 0;
    g_autoptr(Reading) reading = reading_open(context, type_name, SCOPE_ALL);
    while (reading_next(reading))
        last = reading_integer(reading, name, last);
    return last;
}

void reading_add_needed_types(const char *const *type_names, struct type_mask *mask)
{
    for (; type_names && *type_names; type_names++)
        type_mask_add(mask, *type_names);
}
