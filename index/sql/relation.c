#include "index/sql/relation.h"

static struct reading own_reading(const struct block_ref *ref, enum event_column column)
{
    static const struct field thread = {.kind = FIELD_STRUCT};
    static const struct reading readings[] = {
        [EVENT_ID] = {ORIGIN_EVENT_ID, COLUMN_ORDINAL, FORM_INTEGER, .is_plain = true},
        [EVENT_TS] = {ORIGIN_STORED, COLUMN_TS, FORM_INTEGER, .is_plain = true},
        [EVENT_DUR] = {ORIGIN_STORED, COLUMN_DUR, FORM_INTEGER, .is_plain = true},
        [EVENT_TYPE] = {ORIGIN_TYPE, .form = FORM_KEPT_TEXT},
        [EVENT_THREAD_NAME] = {ORIGIN_STORED, COLUMN_THREAD, FORM_ATTRIBUTE,
                               .attribute = {.field = &thread}},
        [EVENT_FEEDLET_ID] = {ORIGIN_STORED, COLUMN_THREAD, .form = FORM_FEEDLET},
        [EVENT_STACK_ID] = {ORIGIN_STORED, COLUMN_STACK, .form = FORM_ID},
        [EVENT_TRACE_ID] = {ORIGIN_TRACE, .form = FORM_INTEGER, .is_plain = true},
        [EVENT_JVM_ID] = {ORIGIN_JVM, .form = FORM_INTEGER, .is_plain = true},
        [EVENT_COLUMNS] = {ORIGIN_END, COLUMN_TS, .form = FORM_INTEGER},
    };
    if ((column == EVENT_DUR || column == EVENT_COLUMNS) &&
        !layout_field_at(ref->layout, COLUMN_DUR))
        return (struct reading){0};
    if ((column == EVENT_TS || column == EVENT_COLUMNS) && ref->trace->clock == CLOCK_NONE)
        return (struct reading){0};
    return readings[column];
}

static struct reading field_reading(const struct snapshot *snapshot, const struct layout *layout,
                                    const char *name)
{
    struct reading reading = {ORIGIN_STORED, .form = FORM_ATTRIBUTE};
    if (!attribute_resolve(snapshot, layout, name, &reading.attribute))
        return (struct reading){0};
    const struct field *field = reading.attribute.field;
    reading.source = field->column;
    reading.is_plain = !field_is_textual(field) && !field_is_real(field) &&
                       value_integer((struct value){field, 1}) == 1;
    if (reading.is_plain && !field->has_none && !unit_is_span(field->unit))
        reading.form = FORM_INTEGER;
    return reading;
}

static const struct reading *block_readings(struct relation *relation, const struct block_ref *ref)
{
    const struct layout *layout = ref->layout;
    struct reading *readings = g_hash_table_lookup(relation->readings, layout);
    if (readings)
        return readings;
    readings = g_new(struct reading, relation->binding->columns->len);
    for (unsigned i = 0; i < relation->binding->columns->len; i++) {
        const char *field = binding_column(relation->binding, i)->field;
        readings[i] = field ? field_reading(relation->session->subject.snapshot, layout, field)
                            : own_reading(ref, MIN(i, EVENT_COLUMNS));
    }
    g_hash_table_insert(relation->readings, (gpointer)layout, readings);
    return readings;
}

void relation_add_part(struct relation *relation, const struct block_ref *ref,
                       const struct reading *readings)
{
    struct part part = {.ref = ref, .readings = readings};
    GArray *parts = relation->parts;
    if (relation->time_column != NO_COLUMN)
        part.latest_ts =
            MAX(part_bounds(relation, &part, relation->time_column).values.greatest,
                parts->len > 0 ? relation_part(relation, parts->len - 1)->latest_ts : INT64_MIN);
    g_array_append_val(parts, part);
    relation->row_count += ref->block->rows;
}

static int compare_first_ts(gconstpointer left, gconstpointer right)
{
    int64_t one = block_first_ts((*(const struct block_ref *const *)left)->block);
    int64_t other = block_first_ts((*(const struct block_ref *const *)right)->block);
    return (one > other) - (one < other);
}

static bool holds_type(const struct binding *binding, const struct block_ref *ref)
{
    if (binding->table && !binding->table->type)
        return !ref->layout->is_derived;
    if (binding->later_name)
        return strcmp(current_type_name(ref->type->name), binding->later_name) == 0;
    return binding->table && binding->table->type == ref->type;
}

static void add_event_parts(struct relation *relation)
{
    const struct snapshot *snapshot = relation->session->subject.snapshot;
    g_autoptr(GPtrArray) refs = g_ptr_array_new();
    for (struct block_ref *ref = snapshot->blocks; ref < snapshot->blocks + snapshot->block_count;
         ref++)
        if (holds_type(relation->binding, ref) && scan_may_match(relation->session->scan, ref))
            g_ptr_array_add(refs, ref);
    g_ptr_array_sort(refs, compare_first_ts);
    relation->time_column = EVENT_TS;
    for (unsigned i = EVENT_COLUMNS; i < relation->binding->columns->len; i++)
        if (!binding_column(relation->binding, i)->field)
            relation->end_column = i;
    for (unsigned i = 0; i < refs->len; i++) {
        const struct block_ref *ref = refs->pdata[i];
        relation_add_part(relation, ref, block_readings(relation, ref));
        relation->longest = MAX(relation->longest, ref->block->columns[COLUMN_DUR].values.greatest);
    }
}

static void part_clear(struct part *part)
{
    g_free(part->selected);
}

struct relation *relation_new(const struct binding *binding)
{
    struct relation *relation = g_new(struct relation, 1);
    *relation = (struct relation){.session = binding->session,
                                  .binding = binding,
                                  .parts = g_array_new(false, false, sizeof(struct part)),
                                  .time_column = NO_COLUMN,
                                  .end_column = NO_COLUMN,
                                  .readings = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_array_set_clear_func(relation->parts, (GDestroyNotify)part_clear);
    if (!relation_is_computed(relation))
        add_event_parts(relation);
    return relation;
}

void relation_free(struct relation *relation)
{
    g_array_unref(relation->parts);
    g_hash_table_unref(relation->readings);
    g_clear_pointer(&relation->computed, computed_rows_free);
    g_free(relation);
}

const uint64_t *part_selected(struct relation *relation, struct part *part)
{
    struct scan *scan = relation->session->scan;
    if (part->selected || relation->computed || !selection_tests_rows(&scan->selection))
        return part->selected;
    part->selected = g_new0(uint64_t, part->ref->block->rows / 64 + 1);
    scan_block(scan, part->ref);
    for (uint32_t place = 0; place < scan->rows.count; place++) {
        uint32_t row = rows_at(&scan->rows, place);
        part->selected[row / 64] |= UINT64_C(1) << row % 64;
    }
    return part->selected;
}

static struct column uniform(int64_t word)
{
    return (struct column){.values = {.least = word, .greatest = word}};
}

struct column part_bounds(const struct relation *relation, const struct part *part, unsigned column)
{
    const struct block_ref *ref = part->ref;
    struct column stored = ref->block->columns[part->readings[column].source];
    switch (part->readings[column].origin) {
    case ORIGIN_NONE:
        return uniform(0);
    case ORIGIN_TYPE:
        return uniform(texts_keep(&relation->session->texts, sql_string(ref->type->name).text));
    case ORIGIN_TRACE:
        return uniform(ref->trace->index + 1);
    case ORIGIN_JVM:
        return uniform(ref->jvm_id);
    case ORIGIN_EVENT_ID:
        stored.values.least += block_event_id(ref, 0);
        stored.values.greatest += block_event_id(ref, 0);
        break;
    case ORIGIN_END:
        stored.values.least += ref->block->columns[COLUMN_DUR].values.least;
        stored.values.greatest += ref->block->columns[COLUMN_DUR].values.greatest;
        break;
    case ORIGIN_STORED:
        break;
    }
    return stored;
}

void vector_open(struct vector *vector, const struct relation *relation, const struct part *part,
                 unsigned column)
{
    const struct block_ref *ref = part->ref;
    const struct reading *reading = &part->readings[column];
    *vector = (struct vector){.part = part, .reading = reading};
    if (reading->origin == ORIGIN_NONE || reading->origin >= ORIGIN_TYPE) {
        struct column bounds = part_bounds(relation, part, column);
        vector->view.values = unpacker_over(&bounds.values, NULL);
        return;
    }
    vector->view = column_open(ref, ref->block, reading->source);
    if (reading->origin == ORIGIN_EVENT_ID)
        vector->view.values.least += (uint64_t)block_event_id(ref, 0);
    if (reading->origin == ORIGIN_END)
        vector->durations = column_open(ref, ref->block, COLUMN_DUR);
}

void vector_close(struct vector *vector)
{
    column_close(&vector->view);
    column_close(&vector->durations);
    vector->part = NULL;
}

struct sql_cell reading_decode(struct sql_session *session, const struct reading *reading,
                               uint64_t word)
{
    if (reading->form == FORM_KEPT_TEXT)
        return sql_text(texts_get(&session->texts, word));
    if (reading->form == FORM_ATTRIBUTE && reading->attribute.depth == 0)
        return session_cell(session, (struct value){reading->attribute.field, word});
    if (reading->form == FORM_NULL || reading->form == FORM_COMPUTED_INTEGER || word == 0)
        return sql_null();
    if (reading->form == FORM_ID)
        return sql_integer((int64_t)word);
    constants_trim(session->constants);
    if (reading->form == FORM_ATTRIBUTE)
        return session_cell(session, attribute_read(session->constants, &reading->attribute, word));
    uint32_t feedlet = constants_feedlet(session->constants, word);
    return feedlet ? sql_integer(feedlet) : sql_null();
}
