#include "index/sql/sweep.h"

#include "index/sql/key_index.h"

/* Costs, in rows tested. */
enum {
    COST_OF_A_PART = 16,
    COST_OF_INDEXING_A_ROW = 16,
    COST_OF_A_PROBE = 32
};

struct sweep *sweep_new(struct relation *relation)
{
    struct sweep *sweep =
        g_malloc0(sizeof *sweep + relation->binding->columns->len * sizeof(struct vector));
    sweep->relation = relation;
    sweep->list = g_new(uint16_t, BLOCK_ROWS);
    return sweep;
}

static void clear_conditions(struct sweep *sweep)
{
    while (sweep->condition_count > 0)
        condition_clear(&sweep->conditions[--sweep->condition_count]);
}

void sweep_free(struct sweep *sweep)
{
    for (unsigned i = 0; i < sweep->relation->binding->columns->len; i++)
        if (sweep->vectors[i].part)
            vector_close(&sweep->vectors[i]);
    clear_conditions(sweep);
    g_free(sweep->list);
    g_free(sweep);
}

static bool is_time_range(const struct sweep *sweep, const struct condition *condition)
{
    return condition->kind == CONDITION_RANGE && condition->column == sweep->relation->time_column;
}

/* False if no row can pass. */
static bool add_condition(struct sweep *sweep, const struct term *term, sqlite3_value *value)
{
    const struct relation *relation = sweep->relation;
    struct condition *condition = &sweep->conditions[sweep->condition_count++];
    *condition =
        condition_make(term, binding_column(relation->binding, term->column)->column.type, value);
    if (is_time_range(sweep, condition)) {
        sweep->first_ts = MAX(sweep->first_ts, condition->least);
        sweep->last_ts = MIN(sweep->last_ts, condition->greatest);
    } else if (condition->column == relation->end_column) {
        sweep->least_end = MAX(sweep->least_end, condition->least);
        sweep->first_ts =
            MAX(sweep->first_ts, saturating_add(condition->least, -relation->longest));
    }
    return condition->kind != CONDITION_NEVER;
}

static bool ends_too_early(const struct sweep *sweep, const struct part *part)
{
    return part->latest_ts < sweep->first_ts;
}

static bool starts_in_time(const struct sweep *sweep, const struct part *part)
{
    return part_bounds(sweep->relation, part, sweep->relation->time_column).values.least <=
           sweep->last_ts;
}

/* The number of leading parts for which the test holds. */
static unsigned count_parts(const struct sweep *sweep,
                            bool (*test)(const struct sweep *, const struct part *))
{
    unsigned low = 0;
    for (unsigned high = sweep->relation->parts->len; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if (test(sweep, relation_part(sweep->relation, middle)))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void consult_index(struct sweep *sweep)
{
    struct plan *plan = sweep->plan;
    plan->wasted_rows -= MIN(plan->wasted_rows, COST_OF_A_PROBE);
    if (!plan->index && plan->wasted_rows > sweep->relation->row_count * COST_OF_INDEXING_A_ROW)
        plan->index = key_index_new(sweep->relation, plan);
    if (plan->index)
        sweep->entries = key_index_find(plan->index, sweep->conditions);
}

void sweep_start(struct sweep *sweep, struct plan *plan, sqlite3_value **values)
{
    const struct relation *relation = sweep->relation;
    struct selection selection =
        relation_is_computed(relation) ? SELECT_ALL : relation->session->subject.selection;
    clear_conditions(sweep);
    sweep->plan = plan;
    sweep->first_ts = selection.from;
    sweep->last_ts = selection.to == INT64_MAX ? INT64_MAX : saturating_add(selection.to, -1);
    sweep->least_end = INT64_MIN;
    sweep->is_possible = true;
    for (unsigned i = 0; i < plan->term_count; i++)
        sweep->is_possible &= add_condition(sweep, &plan->terms[i], values[i]);
    sweep_between(sweep, sweep->first_ts, sweep->last_ts);
}

void sweep_between(struct sweep *sweep, int64_t first_ts, int64_t last_ts)
{
    bool is_timed = sweep->relation->time_column != NO_COLUMN;
    sweep->first_ts = first_ts;
    sweep->last_ts = last_ts;
    sweep->next_part = is_timed ? count_parts(sweep, ends_too_early) : 0;
    sweep->end_part = is_timed ? count_parts(sweep, starts_in_time) : sweep->relation->parts->len;
    sweep->entries = (struct entry_range){0};
    if (!sweep->is_possible || first_ts > last_ts)
        sweep->end_part = 0;
    else if (sweep->plan->index_terms)
        consult_index(sweep);
}

static bool bounds_allow_part(const struct sweep *sweep)
{
    for (unsigned i = 0; i < sweep->condition_count; i++) {
        const struct condition *condition = &sweep->conditions[i];
        const struct reading *reading = &sweep->part->readings[condition->column];
        if (condition->kind != CONDITION_RANGE || !reading->is_plain)
            continue;
        struct packed bounds = part_bounds(sweep->relation, sweep->part, condition->column).values;
        if (MAX(bounds.least, condition->least) > MIN(bounds.greatest, condition->greatest))
            return false;
    }
    return true;
}

static struct rows rows_in_time(struct sweep *sweep)
{
    const struct block *block = sweep->part->ref->block;
    unsigned column = sweep->relation->time_column;
    if (column == NO_COLUMN)
        return (struct rows){.count = block->rows};
    int64_t first_ts = sweep->first_ts;
    if (sweep->least_end > INT64_MIN && block->last_end < sweep->least_end)
        return (struct rows){0};
    if (sweep->least_end > INT64_MIN)
        first_ts = MAX(first_ts, saturating_add(sweep->least_end,
                                                -block->columns[COLUMN_DUR].values.greatest));
    struct packed bounds = part_bounds(sweep->relation, sweep->part, column).values;
    if (MAX(bounds.least, first_ts) > MIN(bounds.greatest, sweep->last_ts))
        return (struct rows){0};
    uint32_t end = block->rows;
    if (bounds.greatest > sweep->last_ts)
        end = column_seek(&sweep_vector(sweep, column)->view, end, sweep->last_ts + 1);
    uint32_t first = bounds.least < first_ts
                         ? column_seek(&sweep_vector(sweep, column)->view, end, first_ts)
                         : 0;
    return (struct rows){.first = first, .count = end - first};
}

static bool take_next_part(struct sweep *sweep)
{
    if (sweep->next_part >= sweep->end_part)
        return false;
    sweep->part = relation_part(sweep->relation, sweep->next_part++);
    sweep->rows = bounds_allow_part(sweep) ? rows_in_time(sweep) : (struct rows){0};
    return true;
}

/* Takes the leading entries that are in the next part and in time. */
static bool take_next_entries(struct sweep *sweep)
{
    const struct key_index *index = sweep->plan->index;
    struct entry_range *entries = &sweep->entries;
    key_index_skip(index, entries, row_address(sweep->next_part, 0));
    if (entries->at == entries->end)
        return false;
    unsigned part_index = (unsigned)(key_index_address(index, *entries->at) / BLOCK_ROWS);
    if (index->is_hashed && part_index >= sweep->end_part)
        return false;
    sweep->part = relation_part(sweep->relation, part_index);
    struct rows span = rows_in_time(sweep);
    uint64_t first = row_address(part_index, span.first);
    key_index_skip(index, entries, first);
    sweep->rows = (struct rows){.list = sweep->list};
    for (; entries->at < entries->end; entries->at++) {
        uint64_t address = key_index_address(index, *entries->at);
        if (address - first < span.count)
            sweep->list[sweep->rows.count++] = (uint16_t)(address % BLOCK_ROWS);
        else if (index->is_hashed || address / BLOCK_ROWS != part_index)
            break;
    }
    sweep->next_part = part_index + 1;
    return true;
}

static void keep_selected(struct sweep *sweep)
{
    const uint64_t *selected = part_selected(sweep->relation, sweep->part);
    if (!selected)
        return;
    uint32_t count = 0;
    for (uint32_t place = 0; place < sweep->rows.count; place++) {
        uint32_t row = rows_at(&sweep->rows, place);
        sweep->list[count] = (uint16_t)row;
        count += selected[row / 64] >> row % 64 & 1;
    }
    sweep->rows = (struct rows){.count = count, .list = sweep->list};
}

static void narrow(struct sweep *sweep)
{
    uint32_t candidates = sweep->rows.count;
    for (unsigned i = 0; i < sweep->condition_count && sweep->rows.count > 0; i++) {
        const struct condition *condition = &sweep->conditions[i];
        if (condition->kind == CONDITION_ALWAYS || is_time_range(sweep, condition))
            continue;
        const struct vector *vector = sweep_vector(sweep, condition->column);
        condition_narrow(condition, sweep->relation->session, vector, &sweep->rows, sweep->list);
        if (sweep->rows.count == 0 && vector_is_uniform(vector))
            candidates = 0; /* one test refused them all */
    }
    sweep->plan->wasted_rows += COST_OF_A_PART + candidates - sweep->rows.count;
    if (sweep->rows.count > 0)
        keep_selected(sweep);
}

bool sweep_step(struct sweep *sweep)
{
    while (!progress_is_cancelled(sweep->relation->session->subject.progress) &&
           (sweep->entries.at ? take_next_entries(sweep) : take_next_part(sweep))) {
        narrow(sweep);
        if (sweep->rows.count > 0)
            return true;
    }
    return false;
}
