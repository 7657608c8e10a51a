#include "index/sql/walk.h"

#include "index/sql/key_index.h"

/* Costs, in rows tested. */
enum {
    COST_OF_A_PART = 16,
    COST_OF_INDEXING_A_ROW = 16,
    COST_OF_A_PROBE = 32
};

struct walk *walk_new(struct relation *relation)
{
    struct walk *walk =
        g_malloc0(sizeof *walk + relation->binding->columns->len * sizeof(struct vector));
    walk->relation = relation;
    walk->list = g_new(uint16_t, BLOCK_ROWS);
    return walk;
}

static void clear_conditions(struct walk *walk)
{
    while (walk->condition_count > 0)
        condition_clear(&walk->conditions[--walk->condition_count]);
}

void walk_free(struct walk *walk)
{
    for (unsigned i = 0; i < walk->relation->binding->columns->len; i++)
        if (walk->vectors[i].part)
            vector_close(&walk->vectors[i]);
    clear_conditions(walk);
    g_free(walk->list);
    g_free(walk);
}

static bool is_time_range(const struct walk *walk, const struct condition *condition)
{
    return condition->kind == CONDITION_RANGE && condition->column == walk->relation->time_column;
}

/* False if no row can pass. */
static bool add_condition(struct walk *walk, const struct term *term, sqlite3_value *value)
{
    const struct relation *relation = walk->relation;
    struct condition *condition = &walk->conditions[walk->condition_count++];
    *condition =
        condition_make(term, binding_column(relation->binding, term->column)->column.type, value);
    if (is_time_range(walk, condition)) {
        walk->first_ts = MAX(walk->first_ts, condition->least);
        walk->last_ts = MIN(walk->last_ts, condition->greatest);
    } else if (condition->column == relation->end_column) {
        walk->least_end = MAX(walk->least_end, condition->least);
        walk->first_ts = MAX(walk->first_ts, saturating_add(condition->least, -relation->longest));
    }
    return condition->kind != CONDITION_NEVER;
}

static bool ends_too_early(const struct walk *walk, const struct part *part)
{
    return part->latest_ts < walk->first_ts;
}

static bool starts_in_time(const struct walk *walk, const struct part *part)
{
    return part_bounds(walk->relation, part, walk->relation->time_column).values.least <=
           walk->last_ts;
}

/* The number of leading parts for which the test holds. */
static unsigned count_parts(const struct walk *walk,
                            bool (*test)(const struct walk *, const struct part *))
{
    unsigned low = 0;
    for (unsigned high = walk->relation->parts->len; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if (test(walk, relation_part(walk->relation, middle)))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void consult_index(struct walk *walk)
{
    struct plan *plan = walk->plan;
    plan->wasted_rows -= MIN(plan->wasted_rows, COST_OF_A_PROBE);
    if (!plan->index && plan->wasted_rows > walk->relation->row_count * COST_OF_INDEXING_A_ROW)
        plan->index = key_index_new(walk->relation, plan);
    if (plan->index)
        walk->entries = key_index_find(plan->index, walk->conditions);
}

void walk_start(struct walk *walk, struct plan *plan, sqlite3_value **values)
{
    const struct relation *relation = walk->relation;
    struct selection selection =
        relation_is_computed(relation) ? SELECT_ALL : relation->session->subject.selection;
    clear_conditions(walk);
    walk->plan = plan;
    walk->first_ts = selection.from;
    walk->last_ts = selection.to == INT64_MAX ? INT64_MAX : saturating_add(selection.to, -1);
    walk->least_end = INT64_MIN;
    walk->entries = (struct entry_range){0};
    bool is_possible = true;
    for (unsigned i = 0; i < plan->term_count; i++)
        is_possible &= add_condition(walk, &plan->terms[i], values[i]);
    bool is_timed = relation->time_column != NO_COLUMN;
    walk->first_part = is_timed ? count_parts(walk, ends_too_early) : 0;
    walk->end_part = is_timed ? count_parts(walk, starts_in_time) : relation->parts->len;
    if (!is_possible || walk->first_ts > walk->last_ts)
        walk->end_part = 0;
    else if (plan->index_terms)
        consult_index(walk);
    walk_rewind(walk);
}

void walk_rewind(struct walk *walk)
{
    walk->next_part = walk->first_part;
}

static bool bounds_allow_part(const struct walk *walk)
{
    for (unsigned i = 0; i < walk->condition_count; i++) {
        const struct condition *condition = &walk->conditions[i];
        const struct reading *reading = &walk->part->readings[condition->column];
        if (condition->kind != CONDITION_RANGE || !reading->is_plain)
            continue;
        struct packed bounds = part_bounds(walk->relation, walk->part, condition->column).values;
        if (MAX(bounds.least, condition->least) > MIN(bounds.greatest, condition->greatest))
            return false;
    }
    return true;
}

static struct rows rows_in_time(struct walk *walk)
{
    const struct block *block = walk->part->ref->block;
    unsigned column = walk->relation->time_column;
    if (column == NO_COLUMN)
        return (struct rows){.count = block->rows};
    int64_t first_ts = walk->first_ts;
    if (walk->least_end > INT64_MIN)
        first_ts = MAX(
            first_ts, saturating_add(walk->least_end, -block->columns[COLUMN_DUR].values.greatest));
    struct packed bounds = part_bounds(walk->relation, walk->part, column).values;
    if (MAX(bounds.least, first_ts) > MIN(bounds.greatest, walk->last_ts))
        return (struct rows){0};
    uint32_t end = block->rows;
    if (bounds.greatest > walk->last_ts)
        end = column_seek(&walk_vector(walk, column)->view, end, walk->last_ts + 1);
    uint32_t first =
        bounds.least < first_ts ? column_seek(&walk_vector(walk, column)->view, end, first_ts) : 0;
    return (struct rows){.first = first, .count = end - first};
}

static bool take_next_part(struct walk *walk)
{
    if (walk->next_part >= walk->end_part)
        return false;
    walk->part = relation_part(walk->relation, walk->next_part++);
    walk->rows = bounds_allow_part(walk) ? rows_in_time(walk) : (struct rows){0};
    return true;
}

/* Takes the leading entries that are in the next part and in time. */
static bool take_next_entries(struct walk *walk)
{
    const struct key_index *index = walk->plan->index;
    struct entry_range *entries = &walk->entries;
    key_index_skip(index, entries, row_address(walk->next_part, 0));
    if (entries->at == entries->end)
        return false;
    unsigned part_index = (unsigned)(key_index_address(index, *entries->at) / BLOCK_ROWS);
    if (index->is_hashed && part_index >= walk->end_part)
        return false;
    walk->part = relation_part(walk->relation, part_index);
    struct rows span = rows_in_time(walk);
    uint64_t first = row_address(part_index, span.first);
    key_index_skip(index, entries, first);
    walk->rows = (struct rows){.list = walk->list};
    for (; entries->at < entries->end; entries->at++) {
        uint64_t address = key_index_address(index, *entries->at);
        if (address - first < span.count)
            walk->list[walk->rows.count++] = (uint16_t)(address % BLOCK_ROWS);
        else if (index->is_hashed || address / BLOCK_ROWS != part_index)
            break;
    }
    walk->next_part = part_index + 1;
    return true;
}

static void keep_selected(struct walk *walk)
{
    const uint64_t *selected = part_selected(walk->relation, walk->part);
    if (!selected)
        return;
    uint32_t count = 0;
    for (uint32_t place = 0; place < walk->rows.count; place++) {
        uint32_t row = rows_at(&walk->rows, place);
        walk->list[count] = (uint16_t)row;
        count += selected[row / 64] >> row % 64 & 1;
    }
    walk->rows = (struct rows){.count = count, .list = walk->list};
}

static void narrow(struct walk *walk)
{
    uint32_t candidates = walk->rows.count;
    for (unsigned i = 0; i < walk->condition_count && walk->rows.count > 0; i++) {
        const struct condition *condition = &walk->conditions[i];
        if (condition->kind == CONDITION_ALWAYS || is_time_range(walk, condition))
            continue;
        const struct vector *vector = walk_vector(walk, condition->column);
        condition_narrow(condition, walk->relation->session, vector, &walk->rows, walk->list);
        if (walk->rows.count == 0 && vector_is_uniform(vector))
            candidates = 0; /* one test refused them all */
    }
    walk->plan->wasted_rows += COST_OF_A_PART + candidates - walk->rows.count;
    if (walk->rows.count > 0)
        keep_selected(walk);
}

bool walk_step(struct walk *walk)
{
    while (!progress_is_cancelled(walk->relation->session->subject.progress) &&
           (walk->entries.at ? take_next_entries(walk) : take_next_part(walk))) {
        narrow(walk);
        if (walk->rows.count > 0)
            return true;
    }
    return false;
}
