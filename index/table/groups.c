#include "index/table/groups.h"

#include "index/query/quantiles.h"

#include <string.h>
#include <xxhash.h>

enum {
    KEY_BYTES_LIMIT = 24 << 20,
    REST = 0 /* the number of the group that takes the overflow */
};

/* What the workers share. Groups are numbered in the order in which they are met. */
struct grouping {
    const struct table *table;
    const struct event_type *type;
    struct table_column column, measure;
    struct quantiles *quantiles;
    bool is_first_pass;
    GMutex lock;
    GHashTable *number_by_key;
    size_t key_bytes;
    atomic_bool is_full; /* after which nothing here changes, and so needs no lock */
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
    struct key_reader *keys, *measures;
    struct id_table group_by_number; /* by a plain key and whether it is null */
    bool knows_all_numbers;
    GArray *sums; /* struct sum, per group */
    uint32_t group_by_code[BLOCK_ROWS];
    uint32_t group_by_row[BLOCK_ROWS];
};

static unsigned hash_key(gconstpointer pointer)
{
    const struct sort_key *key = pointer;
    return (unsigned)XXH3_64bits_withSeed(key->text.bytes, key->text.length, (uint64_t)key->number);
}

static gboolean equal_keys(gconstpointer one, gconstpointer other)
{
    return key_compare(one, other) == 0;
}

static uint32_t add_group(struct grouping *grouping, struct sort_key key, struct value value)
{
    struct groups *groups = grouping->groups;
    if (key.text.bytes)
        key.text.bytes =
            g_string_chunk_insert_len(groups->texts, key.text.bytes, (gssize)key.text.length);
    struct group group = {.key = key, .figures[FIGURE_KEY] = value};
    uint32_t number = g_array_append_val(groups->list, group)->len - 1;
    g_hash_table_insert(grouping->number_by_key, g_memdup2(&key, sizeof key),
                        GUINT_TO_POINTER(number));
    grouping->key_bytes += key.text.length;
    grouping->is_full = number == MOST_GROUPS || grouping->key_bytes > KEY_BYTES_LIMIT;
    return number;
}

/* The number of the group of the selected row at `place`. */
static uint32_t find_group(struct grouper *grouper, uint32_t place)
{
    struct grouping *grouping = grouper->grouping;
    struct sort_key key = key_reader_key(grouper->keys, place);
    g_autoptr(GMutexLocker) locker = grouping->is_full ? NULL : g_mutex_locker_new(&grouping->lock);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(grouping->number_by_key, &key));
    if (number == REST && !grouping->is_full)
        number = add_group(grouping, key, key_reader_value(grouper->keys, place));
    if (number >= grouper->sums->len)
        g_array_set_size(grouper->sums, number + 1);
    return number;
}

static uint32_t group_of_code(struct grouper *grouper, uint32_t code, uint32_t place)
{
    if (!key_reader_entry(grouper->keys, code)->note) {
        uint32_t number = find_group(grouper, place);
        key_reader_entry(grouper->keys, code)->note = number + 1;
    }
    return key_reader_entry(grouper->keys, code)->note - 1;
}

static void assign_codes(struct grouper *grouper, uint32_t count)
{
    const int64_t *codes = grouper->keys->cells;
    uint32_t *group_by_code = grouper->group_by_code;
    memset(group_by_code, 0xff, grouper->keys->code_count * sizeof *group_by_code);
    for (uint32_t i = 0; i < count; i++) {
        if (G_UNLIKELY(group_by_code[codes[i]] == UINT32_MAX))
            group_by_code[codes[i]] = group_of_code(grouper, (uint32_t)codes[i], i);
        grouper->group_by_row[i] = group_by_code[codes[i]];
    }
}

/* Once no group can be added, a worker that knows them all need not ask about other numbers. */
static void learn_all_numbers(struct grouper *grouper)
{
    const GArray *list = grouper->grouping->groups->list;
    for (uint32_t number = REST + 1; number < list->len; number++) {
        const struct sort_key *key = &g_array_index(list, struct group, number).key;
        id_table_set(&grouper->group_by_number, (uint64_t)key->number, key->is_null, number);
    }
    g_array_set_size(grouper->sums, list->len);
    grouper->knows_all_numbers = true;
}

static void assign_numbers(struct grouper *grouper, uint32_t count)
{
    const struct key_reader *keys = grouper->keys;
    if (grouper->grouping->is_full && !grouper->knows_all_numbers)
        learn_all_numbers(grouper);
    for (uint32_t i = 0; i < count; i++) {
        bool is_null = keys->has_nulls && keys->is_null[i];
        uint64_t key = is_null ? 0 : (uint64_t)keys->cells[i];
        uint32_t number = id_table_get(&grouper->group_by_number, key, is_null);
        if (!grouper->knows_all_numbers && number == REST &&
            (number = find_group(grouper, i)) != REST)
            id_table_set(&grouper->group_by_number, key, is_null, number);
        grouper->group_by_row[i] = number;
    }
}

static bool may_last_forever(const struct key_reader *measures, const struct scan *scan)
{
    struct key_bounds bounds = key_bounds_of(scan->snapshot, measures->column, scan->ref);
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

static bool has_measure(const struct grouping *grouping, const struct block_ref *ref)
{
    struct attribute attribute;
    return table_column_is_numeric(&grouping->measure) &&
           table_column_resolve(grouping->table->snapshot, ref->layout, grouping->measure.name,
                                &attribute);
}

static void group_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct grouper *grouper = (struct grouper *)visitor;
    const struct grouping *grouping = grouper->grouping;
    if (!table_may_match(grouping->table, grouping->type, ref) ||
        !(grouping->is_first_pass || has_measure(grouping, ref)) ||
        !table_scan_block(grouping->table, scan, ref))
        return;
    key_reader_open(grouper->keys, scan);
    key_reader_gather(grouper->keys);
    if (grouper->keys->is_coded)
        assign_codes(grouper, scan->rows.count);
    else
        assign_numbers(grouper, scan->rows.count);
    if (!has_measure(grouping, ref)) {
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
    GArray *list = grouping->groups->list;
    for (uint32_t number = 0; number < list->len; number++) {
        struct value *figures = g_array_index(list, struct group, number).figures;
        struct sum sum = merge_sums(groupers, number, grouping->measure.domain == DOMAIN_REAL);
        struct distribution distribution = quantiles_of(grouping->quantiles, number);
        figures[FIGURE_COUNT] = (struct value){&count_field, sum.unmeasured + distribution.count};
        if (distribution.count == 0)
            continue;
        figures[FIGURE_TOTAL] = total_value(grouping, sum, distribution.count);
        figures[FIGURE_P50] = measure_value(grouping, distribution.p50);
        figures[FIGURE_P99] = measure_value(grouping, distribution.p99);
        figures[FIGURE_MAX] = measure_value(grouping, distribution.max);
    }
    if (g_array_index(list, struct group, REST).figures[FIGURE_COUNT].bits == 0)
        g_array_remove_index(list, REST);
}

static struct groups *groups_new(const struct table_column *measure)
{
    struct groups *groups = g_new0(struct groups, 1);
    groups->list = g_array_new(false, false, sizeof(struct group));
    groups->texts = g_string_chunk_new(1 << 12);
    struct group rest = {.key.is_null = true, .is_rest = true};
    g_array_append_val(groups->list, rest);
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
    g_array_unref(groups->list);
    g_string_chunk_free(groups->texts);
    g_free(groups);
}

static void grouper_start(struct grouper *grouper, struct grouping *grouping, unsigned worker)
{
    grouper->visitor.visit = group_block;
    grouper->grouping = grouping;
    grouper->worker = worker;
    grouper->keys = key_reader_new(&grouping->column);
    grouper->measures = key_reader_new(&grouping->measure);
    grouper->sums = g_array_new(false, true, sizeof(struct sum));
}

static void grouper_clear(struct grouper *grouper)
{
    key_reader_free(grouper->keys);
    key_reader_free(grouper->measures);
    id_table_clear(&grouper->group_by_number);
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
        grouping->is_full = true;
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
    g_autoptr(GHashTable) number_by_key = g_hash_table_new_full(hash_key, equal_keys, g_free, NULL);
    struct grouping grouping = {.table = table,
                                .type = type,
                                .column = table_column_named(table->snapshot, type, column),
                                .measure = table_column_named(table->snapshot, type, measure),
                                .quantiles = quantiles,
                                .is_first_pass = true,
                                .number_by_key = number_by_key};
    g_autoptr(Groups) groups = grouping.groups = groups_new(&grouping.measure);
    g_mutex_init(&grouping.lock);
    bool is_whole = make_passes(&grouping, progress);
    g_mutex_clear(&grouping.lock);
    if (!is_whole)
        return NULL;
    groups_sort(groups, FIGURE_COUNT, true);
    return g_steal_pointer(&groups);
}
