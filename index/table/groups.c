#include "index/table/groups.h"

#include "index/query/quantiles.h"
#include "index/table/classifier.h"
#include "index/workers.h"

#include <string.h>

/* What the workers share. */
struct grouping {
    const struct table *table;
    const struct event_type *type;
    struct table_column column, measure;
    struct quantiles *quantiles;
    bool is_first_pass;
    struct group_register *known;
    struct groups *groups;
};

struct sum {
    uint64_t unmeasured; /* the quantiles count the other rows */
    union {
        __int128 whole; /* of keys' numbers */
        double real;
    };
};

struct grouper {
    struct visitor visitor;
    struct grouping *grouping;
    unsigned worker;
    struct classifier *classifier;
    struct key_reader *measures;
    GArray *sums; /* struct sum, per group */
    uint32_t group_by_row[BLOCK_ROWS];
    uint16_t wanted_rows[BLOCK_ROWS];
};

static bool may_last_forever(struct key_reader *measures, const struct scan *scan)
{
    struct key_bounds bounds = key_reader_bounds(measures, scan->ref);
    return measures->column->unit == UNIT_NANOSECONDS &&
           (!bounds.is_known || bounds.greatest.number == SPAN_FOREVER);
}

/* Leaves out the rows whose measure is null or "forever", and returns how many are left. */
static uint32_t gather_measures(struct grouper *grouper, const struct scan *scan)
{
    struct key_reader *measures = grouper->measures;
    key_reader_open(measures, scan);
    key_reader_gather_numbers(measures);
    const bool has_forever = may_last_forever(measures, scan);
    if (!measures->has_nulls && !has_forever)
        return scan->rows.count;
    struct sum *sums = (struct sum *)grouper->sums->data;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scan->rows.count; i++) {
        int64_t number = measures->cells[kept] = measures->cells[i];
        uint32_t group = grouper->group_by_row[kept] = grouper->group_by_row[i];
        bool is_left_out = (measures->has_nulls && measures->is_null[i]) ||
                           (has_forever && number == SPAN_FOREVER);
        sums[group].unmeasured += is_left_out && grouper->grouping->is_first_pass;
        kept += !is_left_out;
    }
    return kept;
}

static void count_unmeasured(struct grouper *grouper, uint32_t count)
{
    struct sum *sums = (struct sum *)grouper->sums->data;
    for (uint32_t i = 0; i < count; i++)
        sums[grouper->group_by_row[i]].unmeasured++;
}

static void add_totals(struct grouper *grouper, uint32_t count)
{
    struct sum *sums = (struct sum *)grouper->sums->data;
    const int64_t *numbers = grouper->measures->cells;
    if (grouper->grouping->measure.domain == DOMAIN_REAL)
        for (uint32_t i = 0; i < count; i++)
            sums[grouper->group_by_row[i]].real += key_real(numbers[i]);
    else
        for (uint32_t i = 0; i < count; i++)
            sums[grouper->group_by_row[i]].whole += numbers[i];
}

static bool has_measure(const struct grouper *grouper, const struct block_ref *ref)
{
    return table_column_is_numeric(&grouper->grouping->measure) &&
           key_reader_attribute(grouper->measures, ref->layout)->field;
}

/* The passes after the first only look for percentiles. */
static bool is_needed(const struct grouper *grouper, const struct block_ref *ref)
{
    if (grouper->grouping->is_first_pass)
        return true;
    struct key_bounds bounds = key_reader_bounds(grouper->measures, ref);
    return has_measure(grouper, ref) &&
           (!bounds.is_known || quantiles_may_want(grouper->grouping->quantiles,
                                                   bounds.least.number, bounds.greatest.number));
}

/* Narrows the scan to the rows that a later pass may want, since those are usually few. */
static bool keep_wanted_rows(struct grouper *grouper, struct scan *scan)
{
    uint16_t *list = grouper->wanted_rows;
    key_reader_open(grouper->measures, scan);
    key_reader_gather_numbers(grouper->measures);
    uint32_t count = quantiles_sift(grouper->grouping->quantiles, grouper->measures->cells,
                                    scan->rows.count, list);
    if (count > scan->rows.count / 2)
        return true;
    for (uint32_t i = 0; i < count; i++)
        list[i] = (uint16_t)rows_at(&scan->rows, list[i]);
    scan->rows = (struct rows){.count = count, .list = list};
    return count > 0;
}

static void group_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct grouper *grouper = (struct grouper *)visitor;
    const struct grouping *grouping = grouper->grouping;
    if (!table_may_match(grouping->table, grouping->type, ref) || !is_needed(grouper, ref) ||
        !table_scan_block(grouping->table, scan, ref) ||
        !(grouping->is_first_pass || keep_wanted_rows(grouper, scan)))
        return;
    g_array_set_size(grouper->sums,
                     classify_rows(grouper->classifier, scan, grouper->group_by_row));
    if (!has_measure(grouper, ref)) {
        count_unmeasured(grouper, scan->rows.count);
        return;
    }
    uint32_t count = gather_measures(grouper, scan);
    if (grouping->is_first_pass)
        add_totals(grouper, count);
    quantiles_add(grouping->quantiles, grouper->worker, grouper->group_by_row,
                  grouper->measures->cells, count);
}

static struct value real_value(const struct field *field, double real)
{
    struct value value = {.field = field};
    float narrow = (float)real;
    uint32_t narrow_bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&value.bits, &real, sizeof real);
    value.bits = field->kind == FIELD_FLOAT ? narrow_bits : value.bits;
    return value;
}

static struct value measure_value(const struct grouping *grouping, int64_t number)
{
    const struct field *field = &grouping->groups->measure;
    if (field_is_real(field))
        return real_value(field, key_real(number));
    return (struct value){field, key_bits(&grouping->measure, number)};
}

/* It saturates. Moments and addresses have no total. */
static struct value total_value(const struct grouping *grouping, struct sum sum, uint64_t measured)
{
    const struct field *field = &grouping->groups->total;
    if (unit_is_moment(field->unit) || field->unit == UNIT_ADDRESS)
        return (struct value){0};
    if (field_is_real(field))
        return real_value(field, sum.real);
    if (field->kind == FIELD_INTEGER)
        return (struct value){field, (uint64_t)CLAMP(sum.whole, INT64_MIN, INT64_MAX)};
    __int128 total = sum.whole - (__int128)measured * INT64_MIN;
    return (struct value){field, (uint64_t)MIN(total, UINT64_MAX)};
}

static struct sum merge_sums(const struct grouper *groupers, uint32_t number, bool is_real)
{
    struct sum total = {0};
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        if (number >= groupers[i].sums->len)
            continue;
        const struct sum *sum = &g_array_index(groupers[i].sums, struct sum, number);
        total.unmeasured += sum->unmeasured;
        if (is_real)
            total.real += sum->real;
        else
            total.whole += sum->whole;
    }
    return total;
}

static void fill_figures(const struct grouping *grouping, const struct grouper *groupers)
{
    static const struct field count_field = {.name = "count", .kind = FIELD_INTEGER};
    GArray *list = grouping->groups->unsorted;
    for (uint32_t number = 0; number < list->len; number++) {
        struct group *group = &g_array_index(list, struct group, number);
        struct value *figures = group->figures;
        struct sum sum = merge_sums(groupers, number, grouping->measure.domain == DOMAIN_REAL);
        struct distribution distribution = quantiles_of(grouping->quantiles, number);
        figures[FIGURE_COUNT] = (struct value){&count_field, sum.unmeasured + distribution.count};
        if (figures[FIGURE_COUNT].bits > 0)
            g_ptr_array_add(grouping->groups->list, group);
        if (distribution.count == 0)
            continue;
        figures[FIGURE_TOTAL] = total_value(grouping, sum, distribution.count);
        figures[FIGURE_P50] = measure_value(grouping, distribution.p50);
        figures[FIGURE_P99] = measure_value(grouping, distribution.p99);
        figures[FIGURE_MAX] = measure_value(grouping, distribution.max);
    }
}

static struct groups *groups_new(const struct table_column *measure)
{
    struct groups *groups = g_new0(struct groups, 1);
    groups->list = g_ptr_array_new();
    groups->unsorted = g_array_new(false, false, sizeof(struct group));
    groups->texts = g_string_chunk_new(1 << 12);
    enum field_kind whole = measure->domain == DOMAIN_UNSIGNED ? FIELD_UNSIGNED : FIELD_INTEGER;
    groups->total = (struct field){.name = "",
                                   .kind = measure->domain == DOMAIN_REAL ? FIELD_DOUBLE : whole,
                                   .unit = measure->unit};
    groups->measure = groups->total;
    groups->measure.kind = measure->is_float ? FIELD_FLOAT : groups->total.kind;
    return groups;
}

void groups_free(struct groups *groups)
{
    g_ptr_array_unref(groups->list);
    g_array_unref(groups->unsorted);
    g_string_chunk_free(groups->texts);
    g_free(groups);
}

static void grouper_start(struct grouper *grouper, struct grouping *grouping, unsigned worker)
{
    grouper->visitor.visit = group_block;
    grouper->grouping = grouping;
    grouper->worker = worker;
    grouper->classifier = classifier_new(grouping->known, &grouping->column);
    grouper->measures = key_reader_new(grouping->table->snapshot, &grouping->measure);
    grouper->sums = g_array_new(false, true, sizeof(struct sum));
}

static void grouper_clear(struct grouper *grouper)
{
    classifier_free(grouper->classifier);
    key_reader_free(grouper->measures);
    g_array_unref(grouper->sums);
}

/* False if it was cancelled. */
static bool make_passes(struct grouping *grouping, struct progress *progress)
{
    g_autofree struct grouper *groupers = g_new0(struct grouper, MOST_WORKERS);
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        grouper_start(&groupers[i], grouping, i);
    const struct table *table = grouping->table;
    bool is_whole;
    do {
        is_whole =
            scan_in_parallel(table->snapshot, &table->selection, EACH_VISITOR(groupers), progress);
        grouping->is_first_pass = false;
    } while (is_whole && quantiles_next_pass(grouping->quantiles));
    if (is_whole)
        fill_figures(grouping, groupers);
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        grouper_clear(&groupers[i]);
    return is_whole;
}

struct groups *table_group(const struct table *table, const struct event_type *type,
                           const char *column, const char *measure, struct progress *progress)
{
    g_autoptr(Quantiles) quantiles = quantiles_new();
    struct grouping grouping = {.table = table,
                                .type = type,
                                .column = table_column_named(table->snapshot, type, column),
                                .measure = table_column_named(table->snapshot, type, measure),
                                .quantiles = quantiles,
                                .is_first_pass = true};
    g_autoptr(Groups) groups = grouping.groups = groups_new(&grouping.measure);
    g_autoptr(GroupRegister) known = grouping.known = group_register_new(table->snapshot, groups);
    if (!make_passes(&grouping, progress))
        return NULL;
    groups_sort(groups, FIGURE_COUNT, true);
    return g_steal_pointer(&groups);
}
