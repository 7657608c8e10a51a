#include "index/filter/sieve.h"

#include "index/filter/plan.h"
#include "index/model/column.h"
#include "parser/hot.h"

enum {
    /* Rows are unpacked this many at a time, and not at all where none of them is left. */
    RUN_WORDS = 8,
    RUN_ROWS = RUN_WORDS * WORD_BITS
};

/* Each step takes a set of the rows of the block at hand, and clears those that fail it. */
struct sieve {
    const struct snapshot *snapshot;
    struct judge judge;
    GHashTable *plans_by_layout;
    const struct block_ref *ref;
    const struct plan *plans; /* by test.number */
    uint32_t words;
    uint64_t run[RUN_ROWS];
};

struct sieve *sieve_new(const struct filter *filter, const struct snapshot *snapshot,
                        struct constants *constants)
{
    struct sieve *sieve = g_new0(struct sieve, 1);
    sieve->snapshot = snapshot;
    sieve->judge = judge_new(filter, constants);
    sieve->plans_by_layout = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return sieve;
}

void sieve_free(struct sieve *sieve)
{
    judge_clear(&sieve->judge);
    g_hash_table_unref(sieve->plans_by_layout);
    g_free(sieve);
}

static void turn_to_block(struct sieve *sieve, const struct block_ref *ref)
{
    const GPtrArray *tests = sieve->judge.filter->tests;
    struct plan *plans = g_hash_table_lookup(sieve->plans_by_layout, ref->layout);
    if (!plans) {
        plans = g_new(struct plan, tests->len);
        for (unsigned i = 0; i < tests->len; i++)
            plans[i] = plan_make(tests->pdata[i], ref->layout, sieve->snapshot, &sieve->judge);
        g_hash_table_insert(sieve->plans_by_layout, (gpointer)ref->layout, plans);
    }
    sieve->ref = ref;
    sieve->plans = plans;
    sieve->words = row_set_words(ref->block->rows);
}

static enum outcome node_outcome(const struct sieve *sieve, const struct node *node)
{
    if (node->kind == NODE_TEST) {
        const struct plan *plan = &sieve->plans[node->test->number];
        enum outcome outcome = plan_outcome(plan, sieve->ref->block);
        return plan->is_inverted ? outcome_opposite(outcome) : outcome;
    }
    enum outcome outcome = node->kind == NODE_OR ? OUTCOME_NONE : OUTCOME_ALL;
    for (unsigned i = 0; i < node->children->len; i++) {
        enum outcome child = node_outcome(sieve, node->children->pdata[i]);
        outcome = node->kind == NODE_OR ? MAX(outcome, child) : MIN(outcome, child);
    }
    return node->kind == NODE_NOT ? outcome_opposite(outcome) : outcome;
}

enum outcome sieve_outcome(struct sieve *sieve, const struct block_ref *ref)
{
    turn_to_block(sieve, ref);
    return node_outcome(sieve, sieve->judge.filter->root);
}

static void set_empty(const struct sieve *sieve, struct row_set *set)
{
    memset(set->words, 0, sieve->words * sizeof *set->words);
}

/* Returns whether any row is left. */
static bool set_subtract(const struct sieve *sieve, struct row_set *set,
                         const struct row_set *other)
{
    uint64_t left = 0;
    for (uint32_t i = 0; i < sieve->words; i++)
        left |= set->words[i] &= ~other->words[i];
    return left != 0;
}

static uint32_t set_count(const struct sieve *sieve, const struct row_set *set)
{
    return row_set_count(set->words, 0, sieve->ref->block->rows);
}

/*
 * Unpacks the run that starts at a word, unless none of its rows is in the set. Returns the number
 * of its words; the last may end with values of an earlier run.
 */
static uint32_t unpack_run(struct sieve *sieve, const struct unpacker *values,
                           const struct row_set *set, uint32_t word)
{
    uint32_t first = word * WORD_BITS;
    uint32_t rows = MIN(sieve->ref->block->rows - first, RUN_ROWS);
    if (row_set_count(set->words, first, first + rows) == 0)
        return 0;
    unpack_range(values, first, rows, sieve->run);
    return row_set_words(rows);
}

VECTORIZED static void keep_run_in_band(struct band band, const uint64_t *run, uint64_t *words,
                                        size_t count)
{
    for (size_t word = 0; word < count; word++, run += WORD_BITS) {
        uint64_t passed = 0;
        for (uint64_t bit = 0; bit < WORD_BITS; bit++)
            passed |= (uint64_t)band_holds(&band, run[bit]) << bit;
        words[word] &= passed;
    }
}

static void keep_band(struct sieve *sieve, const struct plan *plan, struct row_set *set)
{
    g_auto(ColumnView) view =
        column_open(sieve->ref, sieve->ref->block, plan->question.attribute.field->column);
    for (uint32_t word = 0; word < sieve->words; word += RUN_WORDS)
        keep_run_in_band(plan->band, sieve->run, &set->words[word],
                         unpack_run(sieve, &view.values, set, word));
}

static void keep_run_of_codes(const bool *passes, const uint64_t *run, uint64_t *words,
                              size_t count)
{
    for (size_t word = 0; word < count; word++, run += WORD_BITS) {
        uint64_t passed = 0;
#pragma GCC unroll 64
        for (size_t bit = WORD_BITS; bit > 0; bit--)
            passed = passed * 2 + passes[run[bit - 1]];
        words[word] &= passed;
    }
}

/* Judging the whole dictionary first often settles the block without reading its rows. */
static void keep_dictionary(struct sieve *sieve, const struct question *question,
                            const struct column_view *view, struct row_set *set)
{
    bool passes[BLOCK_ROWS];
    uint32_t passing = 0;
    for (uint32_t code = 0; code < view->dictionary_size; code++)
        passing += passes[code] = judge_value(&sieve->judge, question, column_entry(view, code));
    if (passing == 0)
        set_empty(sieve, set);
    if (passing == 0 || passing == view->dictionary_size)
        return;
    memset(sieve->run, 0, sizeof sieve->run); /* so that all are codes */
    for (uint32_t word = 0; word < sieve->words; word += RUN_WORDS)
        keep_run_of_codes(passes, sieve->run, &set->words[word],
                          unpack_run(sieve, &view->values, set, word));
}

static void keep_each(struct sieve *sieve, const struct question *question,
                      const struct column_view *view, struct row_set *set)
{
    for (uint32_t word = 0; word < sieve->words; word++) {
        for (uint64_t left = set->words[word]; left; left &= left - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(left);
            uint64_t bits = column_get(view, word * WORD_BITS + bit);
            set->words[word] ^= (uint64_t)!judge_value(&sieve->judge, question, bits) << bit;
        }
    }
}

static void keep_judged(struct sieve *sieve, const struct question *question, struct row_set *set)
{
    g_auto(ColumnView) view =
        column_open(sieve->ref, sieve->ref->block, question->attribute.field->column);
    if (view.dictionary_size == 0 || set_count(sieve, set) < view.dictionary_size)
        keep_each(sieve, question, &view, set);
    else
        keep_dictionary(sieve, question, &view, set);
}

static void keep_any_column(struct sieve *sieve, const struct test *test, struct row_set *set)
{
    const struct layout *layout = sieve->ref->layout;
    struct row_set unmatched = *set;
    for (const struct field *at = layout->fields; at < layout->fields + layout->field_count; at++) {
        if (!field_is_constant(at))
            continue;
        struct row_set matched = unmatched;
        keep_judged(sieve, &(struct question){.test = test, .attribute = {.field = at}}, &matched);
        if (!set_subtract(sieve, &unmatched, &matched))
            return;
    }
    set_subtract(sieve, set, &unmatched);
}

static void keep_test(struct sieve *sieve, const struct plan *plan, struct row_set *set)
{
    struct row_set passed = *set;
    if (plan->kind == PLAN_BAND)
        keep_band(sieve, plan, &passed);
    else if (plan->kind == PLAN_JUDGE)
        keep_judged(sieve, &plan->question, &passed);
    else
        keep_any_column(sieve, plan->question.test, &passed);
    if (plan->is_inverted)
        set_subtract(sieve, set, &passed);
    else
        *set = passed;
}

static void keep_node(struct sieve *sieve, const struct node *node, struct row_set *set);

/* Leaves the rows that pass none of the node's children. */
static void keep_unmatched(struct sieve *sieve, const struct node *node, struct row_set *set)
{
    for (unsigned i = 0; i < node->children->len; i++) {
        struct row_set matched = *set;
        keep_node(sieve, node->children->pdata[i], &matched);
        if (!set_subtract(sieve, set, &matched))
            return;
    }
}

static void keep_node(struct sieve *sieve, const struct node *node, struct row_set *set)
{
    enum outcome outcome = node_outcome(sieve, node);
    if (outcome != OUTCOME_SOME) {
        if (outcome == OUTCOME_NONE)
            set_empty(sieve, set);
    } else if (node->kind == NODE_TEST) {
        keep_test(sieve, &sieve->plans[node->test->number], set);
    } else if (node->kind == NODE_AND) {
        for (unsigned i = 0; i < node->children->len && set_count(sieve, set) > 0; i++)
            keep_node(sieve, node->children->pdata[i], set);
    } else if (node->kind == NODE_NOT) {
        keep_unmatched(sieve, node, set);
    } else {
        struct row_set unmatched = *set;
        keep_unmatched(sieve, node, &unmatched);
        set_subtract(sieve, set, &unmatched);
    }
}

void sieve_rows(struct sieve *sieve, const struct block_ref *ref, struct row_set *passing)
{
    turn_to_block(sieve, ref);
    for (uint32_t word = 0; word < sieve->words; word++)
        passing->words[word] = row_set_mask(word, 0, ref->block->rows);
    keep_node(sieve, sieve->judge.filter->root, passing);
}
