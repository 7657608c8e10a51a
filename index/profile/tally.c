#include "index/profile/tally.h"

#include "index/workers.h"
#include "parser/id_table.h"

#include <math.h>

/* A block is first summed by its own codes, which are small, and then merged into the rows. */
enum {
    CODE_BITS = 16
};

struct block_sum {
    uint64_t codes; /* of the stack, the thread and the object */
    uint64_t count;
    double weight, squares;
};

struct tally {
    struct visitor visitor;
    const struct sampling *sampling;
    const struct tally_options *options;
    GArray *rows;
    struct id_table row_by_key; /* both tables give an index + 1 */
    struct id_table sum_by_codes;
    int64_t weights[BLOCK_ROWS];
    uint64_t codes[BLOCK_ROWS], scratch[BLOCK_ROWS];
    struct block_sum sums[BLOCK_ROWS];
};

static void add_row(struct tally *tally, const struct tally_row *row)
{
    /* The three ids do not fit a key, so rows that share one take the following tags. */
    uint64_t key = row->stack ^ row->object.bits << CONSTANT_ID_TRACE_SHIFT;
    uint32_t tag = row->feedlet;
    for (;; tag++) {
        uint32_t number = id_table_get(&tally->row_by_key, key, tag);
        if (!number)
            break;
        struct tally_row *found = &g_array_index(tally->rows, struct tally_row, number - 1);
        if (found->stack == row->stack && found->feedlet == row->feedlet &&
            found->object.bits == row->object.bits) {
            found->count += row->count;
            found->weight += row->weight;
            found->squares += row->squares;
            return;
        }
    }
    g_array_append_val(tally->rows, *row);
    id_table_set(&tally->row_by_key, key, tag, tally->rows->len);
}

/* A view without a dictionary is left out of the key. */
static void append_codes(struct tally *tally, const struct scan *scan,
                         const struct column_view *view)
{
    uint32_t count = scan->rows.count;
    if (view->dictionary_size == 0)
        return;
    rows_gather(&scan->rows, view, tally->scratch);
    for (uint32_t place = 0; place < count; place++)
        tally->codes[place] = tally->codes[place] << CODE_BITS | tally->scratch[place];
}

static uint64_t take_entry(uint64_t *codes, const struct column_view *view)
{
    if (view->dictionary_size == 0)
        return 0;
    uint64_t code = *codes & ((1U << CODE_BITS) - 1);
    *codes >>= CODE_BITS;
    return column_entry(view, code);
}

static uint32_t sum_block(struct tally *tally, const struct scan *scan)
{
    const struct tally_options *options = tally->options;
    uint32_t sum_count = 0;
    if (options->half_life > 0)
        scan_gather(scan, COLUMN_TS, tally->scratch);
    for (uint32_t place = 0; place < scan->rows.count; place++) {
        double weight = (double)tally->weights[place];
        if (options->half_life > 0)
            weight *= exp2(MIN((double)(int64_t)tally->scratch[place] - (double)options->now, 0) /
                           (double)options->half_life);
        uint32_t number = id_table_get(&tally->sum_by_codes, tally->codes[place], 0);
        if (!number) {
            tally->sums[sum_count] = (struct block_sum){.codes = tally->codes[place]};
            id_table_set(&tally->sum_by_codes, tally->codes[place], 0, number = ++sum_count);
        }
        struct block_sum *sum = &tally->sums[number - 1];
        sum->count++;
        sum->weight += weight;
        sum->squares += weight * weight;
    }
    id_table_clear(&tally->sum_by_codes);
    return sum_count;
}

static struct column_view open_if(bool is_wanted, const struct block_ref *ref, unsigned column)
{
    return is_wanted ? column_open(ref, ref->block, column) : (struct column_view){0};
}

static void visit(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct tally *tally = (struct tally *)visitor;
    if (!sampling_scan(tally->sampling, scan, ref, tally->weights))
        return;
    unsigned keys = tally->options->keys;
    g_auto(ColumnView) stacks = open_if(keys & TALLY_BY_STACK, ref, COLUMN_STACK);
    g_auto(ColumnView) threads = open_if(keys & TALLY_BY_FEEDLET, ref, COLUMN_THREAD);
    struct sample_objects objects = {0};
    if (keys & TALLY_BY_OBJECT)
        objects = sample_objects_open(sampling_source(tally->sampling, ref), ref);
    memset(tally->codes, 0, scan->rows.count * sizeof *tally->codes);
    append_codes(tally, scan, &objects.view);
    append_codes(tally, scan, &threads);
    append_codes(tally, scan, &stacks);
    for (struct block_sum *sum = tally->sums, *end = sum + sum_block(tally, scan); sum < end;
         sum++) {
        struct tally_row row = {
            .count = sum->count, .weight = sum->weight, .squares = sum->squares};
        row.stack = take_entry(&sum->codes, &stacks);
        row.feedlet = constants_feedlet(scan->constants, take_entry(&sum->codes, &threads));
        row.object = (struct value){objects.field, take_entry(&sum->codes, &objects.view)};
        add_row(tally, &row);
    }
    sample_objects_close(&objects);
}

static int compare_rows(const void *left_pointer, const void *right_pointer)
{
    const struct tally_row *left = left_pointer;
    const struct tally_row *right = right_pointer;
    if (left->stack != right->stack)
        return left->stack < right->stack ? -1 : 1;
    if (left->feedlet != right->feedlet)
        return left->feedlet < right->feedlet ? -1 : 1;
    return (left->object.bits > right->object.bits) - (left->object.bits < right->object.bits);
}

static void merge_into(struct tally *whole, struct tally *part)
{
    for (unsigned i = 0; i < part->rows->len; i++)
        add_row(whole, &g_array_index(part->rows, struct tally_row, i));
    g_array_unref(part->rows);
    id_table_clear(&part->row_by_key);
}

GArray *tally_samples(const struct snapshot *snapshot, const struct selection *selection,
                      const struct tally_options *options, struct progress *progress)
{
    g_autoptr(Sampling) sampling = sampling_new(snapshot, selection, options->kind);
    g_autofree struct tally *tallies = g_new0(struct tally, MOST_WORKERS);
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        tallies[i].visitor.visit = visit;
        tallies[i].sampling = sampling;
        tallies[i].options = options;
        tallies[i].rows = g_array_new(false, false, sizeof(struct tally_row));
    }
    bool is_whole = scan_in_parallel(snapshot, selection, EACH_VISITOR(tallies), progress);
    for (unsigned i = 1; i < MOST_WORKERS; i++)
        merge_into(&tallies[0], &tallies[i]);
    id_table_clear(&tallies[0].row_by_key);
    g_autoptr(GArray) rows = tallies[0].rows;
    g_array_sort(rows, compare_rows);
    return is_whole ? g_steal_pointer(&rows) : NULL;
}
