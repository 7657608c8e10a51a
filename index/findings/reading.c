#include "index/findings/reading.h"

#include <math.h>

static bool choose_rows(struct row_cursor *cursor, const struct block_ref *ref)
{
    const struct reading *reading = (const struct reading *)cursor;
    const struct selection *selection = &cursor->scan->selection;
    int64_t longest = ref->block->columns[COLUMN_DUR].values.greatest;
    if (ref->jvm_id != reading->context->jvm_id || longest < reading->least_dur)
        return false;
    int64_t reach = reading->takes_overlaps ? MAX(longest, 0) : 0;
    return scan_block_between(cursor->scan, ref, saturating_add(selection->from, -reach),
                              selection->to);
}

static struct reading *open_selection(struct context *context, const char *type_name,
                                      const struct selection *selection)
{
    struct reading *reading = g_new(struct reading, 1);
    *reading = (struct reading){
        .context = context, .type = context_type(context, type_name), .least_dur = INT64_MIN};
    if (reading->type)
        reading->cursor = (struct row_cursor){choose_rows, scan_new(context->snapshot, selection),
                                              context->progress, reading->type->blocks,
                                              .constants = context->constants};
    return reading;
}

struct reading *reading_open(struct context *context, const char *type_name, enum scope scope)
{
    struct selection selection = SELECT_ALL;
    if (scope == SCOPE_SELECTED)
        selection = context->selection;
    else if (scope == SCOPE_RANGE)
        selection =
            (struct selection){.from = context->selection.from, .to = context->selection.to};
    return open_selection(context, type_name, &selection);
}

struct reading *reading_open_during(struct context *context, const char *type_name, int64_t from,
                                    int64_t to)
{
    struct reading *reading =
        open_selection(context, type_name, &(struct selection){.from = from, .to = to});
    reading->takes_overlaps = true;
    return reading;
}

void reading_free(struct reading *reading)
{
    row_cursor_clear(&reading->cursor);
    g_free(reading);
}

bool reading_next(struct reading *reading)
{
    struct row_cursor *cursor = &reading->cursor;
    while (reading->type && row_cursor_next(cursor)) {
        int64_t dur = (int64_t)row_cursor_leading(cursor, COLUMN_DUR);
        if (dur < reading->least_dur)
            continue;
        reading->dur = MAX(dur, 0);
        reading->ts = (int64_t)row_cursor_leading(cursor, COLUMN_TS);
        if (reading->ts + reading->dur >= cursor->scan->selection.from)
            return true;
    }
    return false;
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
