#include "index/query/spans.h"

#include "index/model/describe.h"
#include "index/query/excerpt.h"

static const struct field *field_of_kind(const struct block_ref *ref, const char *name,
                                         enum field_kind kind)
{
    const struct field *field = name ? layout_field(ref->layout, name) : NULL;
    return field && field->kind == kind ? field : NULL;
}

/* Where rows are read from: the block, one of its stored summaries, or a level of an excerpt. */
struct origin {
    const struct block_ref *ref;
    const struct block *block; /* NULL if it is a level */
    const struct level *level;
    GBytes *excerpt;
};

static void origin_clear(struct origin *origin)
{
    g_clear_pointer(&origin->excerpt, g_bytes_unref);
}

typedef struct origin Origin;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Origin, origin_clear)

/* It lasts until the next is asked for. */
static struct column_view origin_column(const struct origin *origin, struct scan *scan,
                                        unsigned column)
{
    return origin->level ? (struct column_view){.values = level_column(origin->level, column)}
                         : scan_column(scan, origin->ref, origin->block, column);
}

/* Moves to the coarsest rows that will do. False if none passes the filter. */
static bool coarsen(struct origin *origin, struct scan *scan, int64_t from, int64_t grain)
{
    const struct block_ref *ref = origin->ref;
    uint32_t passing =
        scan_goes_by_thread(scan, ref) ? ref->block->rows : scan_count_passing(scan, ref);
    if (passing == ref->block->rows)
        while (origin->block->summary &&
               grain_suits(origin->block->summary->grain, ref->block, from, grain))
            origin->block = origin->block->summary;
    else if (passing > 0 &&
             (origin->level = excerpt_level(scan, ref, from, grain, &origin->excerpt)))
        origin->block = NULL;
    return passing > 0;
}

static const struct packed *origin_bounds(const struct origin *origin, unsigned column)
{
    return origin->level ? &origin->level->columns[column] : &origin->block->columns[column].values;
}

static void gather(const struct origin *origin, struct scan *scan, const struct rows *rows,
                   unsigned column, int64_t *out)
{
    const struct column_view view = origin_column(origin, scan, column);
    rows_gather(rows, &view, (uint64_t *)out);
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

static struct rows rows_reaching(const struct origin *origin, struct scan *scan, int64_t from,
                                 int64_t to)
{
    from = saturating_add(from, -MAX(origin_bounds(origin, COLUMN_DUR)->greatest, 0));
    if (origin->block == origin->ref->block) {
        scan_block_between(scan, origin->ref, from, to);
        return scan->rows;
    }
    const struct packed *bounds = origin_bounds(origin, COLUMN_TS);
    const struct column_view ts = origin_column(origin, scan, COLUMN_TS);
    uint32_t count = origin->level ? origin->level->rows : origin->block->rows;
    uint32_t first = bounds->least >= from ? 0 : column_seek(&ts, count, from);
    uint32_t end = bounds->greatest < to ? count : column_seek(&ts, count, to);
    return (struct rows){.first = first, .count = MAX(end, first) - first};
}

bool spans_load(struct spans *spans, struct scan *scan, const struct block_ref *ref, int64_t from,
                int64_t to, int64_t grain)
{
    const struct block *block = ref->block;
    if (block->last_end < from || block_first_ts(block) >= to)
        return false;
    const struct field *state = field_of_kind(ref, ref->type->meaning->state_field, FIELD_TEXT);
    bool states_differ = state && block->columns[state->column].dictionary_size > 1;
    g_auto(Origin) origin = {ref, .block = block};
    if (grain > 0 && !states_differ && !coarsen(&origin, scan, from, grain))
        return false;
    const struct rows rows = rows_reaching(&origin, scan, from, to);
    spans->count = rows.count;
    spans->code_count = block->columns[COLUMN_THREAD].dictionary_size;
    if (rows.count == 0 || scan_feedlets(scan, ref, spans->feedlet_of_code) == 0)
        return false;
    spans->is_summary = (origin.level ? origin.level->grain : origin.block->grain) > 0;
    gather(&origin, scan, &rows, COLUMN_TS, spans->ts);
    gather(&origin, scan, &rows, COLUMN_DUR, spans->dur);
    gather(&origin, scan, &rows, COLUMN_THREAD, (int64_t *)spans->thread_code);
    if (spans->is_summary) {
        gather(&origin, scan, &rows, SUMMARY_COUNT, spans->events);
        gather(&origin, scan, &rows, SUMMARY_BUSY, spans->busy);
        gather(&origin, scan, &rows, SUMMARY_LONGEST, spans->longest);
    }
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
