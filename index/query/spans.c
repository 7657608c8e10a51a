#include "index/query/spans.h"

#include "index/model/describe.h"

static const struct field *field_of_kind(const struct block_ref *ref, const char *name,
                                         enum field_kind kind)
{
    const struct field *field = name ? layout_field(ref->layout, name) : NULL;
    return field && field->kind == kind ? field : NULL;
}

/* A summary's rows reach less than two grains on, so one that lies wholly earlier is exact too. */
static const struct block *choose_level(const struct block *block, int64_t from, int64_t grain)
{
    const struct block *level = block;
    while (level->summary && (level->summary->grain <= grain ||
                              block_last_ts(block) + 2 * level->summary->grain <= from))
        level = level->summary;
    return level;
}

static int64_t earliest_reaching(const struct block *block, int64_t from)
{
    return saturating_add(from, -MAX(block->columns[COLUMN_DUR].values.greatest, 0));
}

static void gather(const struct block_ref *ref, const struct block *level, const struct rows *rows,
                   unsigned column, int64_t *out)
{
    g_auto(ColumnView) view = column_open(ref, level, column);
    rows_gather(rows, &view, (uint64_t *)out);
}

static void load_threads(struct spans *spans, struct scan *scan, const struct block_ref *ref,
                         const struct block *level, const struct rows *rows)
{
    g_auto(ColumnView) threads = column_open(ref, level, COLUMN_THREAD);
    rows_gather(rows, &threads, spans->thread_code);
    spans->code_count = threads.dictionary_size;
    for (uint32_t code = 0; code < threads.dictionary_size; code++) {
        uint32_t feedlet = constants_feedlet(scan->constants, column_entry(&threads, code));
        spans->feedlet_of_code[code] =
            selection_has_feedlet(&scan->selection, feedlet) ? feedlet : FEEDLET_NOT_SELECTED;
    }
}

static void load_states(struct spans *spans, struct scan *scan, const struct block_ref *ref,
                        const struct field *field, const struct rows *rows)
{
    const struct meaning *meaning = ref->type->meaning;
    if (!field) {
        memset(spans->state, (int)meaning->state, rows->count);
        return;
    }
    g_auto(ColumnView) names = column_open(ref, ref->block, field->column);
    g_autofree uint8_t *state_of_code = g_malloc(names.dictionary_size);
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t code = 0; code < names.dictionary_size; code++) {
        describe_value(scan->constants, (struct value){field, column_entry(&names, code)},
                       g_string_truncate(name, 0));
        state_of_code[code] = (uint8_t)meaning_state_named(meaning, name->str);
    }
    for (uint32_t place = 0; place < rows->count; place++)
        spans->state[place] = state_of_code[unpack(&names.values, rows_at(rows, place))];
}

static struct rows summary_rows(const struct block_ref *ref, const struct block *level,
                                int64_t from, int64_t to)
{
    g_auto(ColumnView) ts = column_open(ref, level, COLUMN_TS);
    uint32_t first = column_seek(&ts, level->rows, earliest_reaching(level, from));
    uint32_t end = column_seek(&ts, level->rows, to);
    return (struct rows){.first = first, .count = MAX(end, first) - first};
}

bool spans_load(struct spans *spans, struct scan *scan, const struct block_ref *ref, int64_t from,
                int64_t to, int64_t grain)
{
    const struct block *level = ref->block;
    if (level->last_end < from || block_first_ts(level) >= to)
        return false;
    const struct field *state = field_of_kind(ref, ref->type->meaning->state_field, FIELD_TEXT);
    bool states_differ = state && level->columns[state->column].dictionary_size > 1;
    if (grain > 0 && !scan->selection.filter && !states_differ)
        level = choose_level(level, from, grain);
    spans->is_summary = level != ref->block;
    if (!spans->is_summary)
        scan_block_between(scan, ref, earliest_reaching(level, from), to);
    const struct rows rows = spans->is_summary ? summary_rows(ref, level, from, to) : scan->rows;
    spans->count = rows.count;
    if (rows.count == 0)
        return false;
    gather(ref, level, &rows, COLUMN_TS, spans->ts);
    gather(ref, level, &rows, COLUMN_DUR, spans->dur);
    if (spans->is_summary) {
        gather(ref, level, &rows, SUMMARY_COUNT, spans->events);
        gather(ref, level, &rows, SUMMARY_BUSY, spans->busy);
        gather(ref, level, &rows, SUMMARY_LONGEST, spans->longest);
    }
    load_threads(spans, scan, ref, level, &rows);
    load_states(spans, scan, ref, state, &rows);
    return true;
}

bool spans_load_pauses(struct spans *spans, struct scan *scan, const struct block_ref *ref,
                       int64_t from, int64_t to, int64_t grain)
{
    const struct meaning *meaning = ref->type->meaning;
    const struct field *flag = field_of_kind(ref, meaning->pause_field, FIELD_BOOLEAN);
    if (!meaning->is_pause || !spans_load(spans, scan, ref, from, to, flag ? 0 : grain))
        return false;
    if (!flag)
        return true;
    g_auto(ColumnView) flags = column_open(ref, ref->block, flag->column);
    for (uint32_t place = 0; place < spans->count; place++)
        if (!column_get(&flags, rows_at(&scan->rows, place)))
            spans->state[place] = STATE_NONE;
    return true;
}
