#include "index/filter/sieve.h"

#include "index/filter/matching.h"
#include "index/filter/plan.h"
#include "index/model/column.h"
#include "index/query/memo.h"

#include <math.h>
#include <xxhash.h>

enum {
    /* Values by the thousand seldom come again in another block, but do in the next filter. */
    MANY_VALUES = 8192
};

/* Each step takes a set of the rows of the block at hand, and clears those that fail it. */
struct sieve {
    const struct snapshot *snapshot;
    struct judge judge;
    GHashTable *plans_by_layout;
    const struct block_ref *ref;
    const struct plan *plans; /* by test.number */
    bool rows_are_threads;    /* see sieve_threads() */
    uint32_t rows, words;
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

static bool node_goes_by_thread(const struct sieve *sieve, const struct node *node)
{
    if (node_outcome(sieve, node) != OUTCOME_SOME)
        return true;
    if (node->kind == NODE_TEST) {
        const struct plan *plan = &sieve->plans[node->test->number];
        return plan->kind == PLAN_JUDGE && plan->question.attribute.field->column == COLUMN_THREAD;
    }
    for (unsigned i = 0; i < node->children->len; i++)
        if (!node_goes_by_thread(sieve, node->children->pdata[i]))
            return false;
    return true;
}

bool sieve_goes_by_thread(struct sieve *sieve, const struct block_ref *ref)
{
    return sieve_outcome(sieve, ref) == OUTCOME_SOME &&
           node_goes_by_thread(sieve, sieve->judge.filter->root);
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
    return row_set_count(set->words, 0, sieve->rows);
}

static void keep_band(struct sieve *sieve, const struct plan *plan, struct row_set *set)
{
    const struct block *block = sieve->ref->block;
    g_auto(ColumnView) view =
        column_open(sieve->ref, block, plan->question.attribute.field->column);
    match_band(&view.values, &plan->band, sieve->rows, set);
}

static void judge_dictionary(struct sieve *sieve, const struct question *question,
                             struct row_set *codes)
{
    unsigned column = question->attribute.field->column;
    g_auto(ColumnView) view = column_open_dictionary(sieve->ref, sieve->ref->block, column);
    bool are_fleeting = view.dictionary_size > MANY_VALUES && column != COLUMN_STACK;
    *codes = (struct row_set){0};
    for (uint32_t code = 0; code < view.dictionary_size; code++) {
        uint64_t passes = (are_fleeting ? judge_value_once : judge_value)(
            &sieve->judge, question, column_entry(&view, code));
        codes->words[code / WORD_BITS] |= passes << code % WORD_BITS;
    }
}

/* While a filter is typed, all but one of its tests stay the same. Those go by their spelling. */
static void recall_dictionary(struct sieve *sieve, const struct question *question,
                              struct row_set *codes)
{
    const struct test *test = question->test;
    struct memo_key key = memo_key(sieve->snapshot, sieve->ref, MEMO_VERDICTS, 0);
    size_t length = (size_t)(test->value.start - test->name.start) + test->value.length;
    key.subject = XXH3_64bits_withSeed(test->name.start, length, question->attribute.field->column);
    g_autoptr(GBytes) known = memo_claim(key);
    if (known && g_bytes_get_size(known) > 0) {
        memcpy(codes, g_bytes_get_data(known, NULL), sizeof *codes);
        return;
    }
    judge_dictionary(sieve, question, codes);
    bool is_void = !filter_check(sieve->judge.filter, NULL);
    if (!known)
        known = memo_keep(key, g_bytes_new(codes, is_void ? 0 : sizeof *codes));
}

/* Judging the whole dictionary first often settles the block without loading its rows. */
static void keep_dictionary(struct sieve *sieve, const struct question *question,
                            struct row_set *set)
{
    unsigned column = question->attribute.field->column;
    struct row_set codes;
    uint32_t size = sieve->ref->block->columns[column].dictionary_size;
    if (size > MANY_VALUES && isnan(question->quantity))
        recall_dictionary(sieve, question, &codes);
    else
        judge_dictionary(sieve, question, &codes);
    uint32_t passing = row_set_count(codes.words, 0, size);
    if (sieve->rows_are_threads || passing == 0) {
        for (uint32_t word = 0; word < sieve->words; word++)
            set->words[word] &= codes.words[word];
    } else if (passing < size) {
        g_auto(ColumnView) view = column_open(sieve->ref, sieve->ref->block, column);
        match_codes(&view.values, &codes, sieve->rows, set);
    }
}

static void keep_each(struct sieve *sieve, const struct question *question, struct row_set *set)
{
    g_auto(ColumnView) view =
        column_open(sieve->ref, sieve->ref->block, question->attribute.field->column);
    for (uint32_t word = 0; word < sieve->words; word++) {
        for (uint64_t left = set->words[word]; left; left &= left - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(left);
            uint64_t bits = column_get(&view, word * WORD_BITS + bit);
            set->words[word] ^= (uint64_t)!judge_value(&sieve->judge, question, bits) << bit;
        }
    }
}

static void keep_judged(struct sieve *sieve, const struct question *question, struct row_set *set)
{
    uint32_t values = sieve->ref->block->columns[question->attribute.field->column].dictionary_size;
    if (sieve->rows_are_threads || (values > 0 && set_count(sieve, set) >= values))
        keep_dictionary(sieve, question, set);
    else
        keep_each(sieve, question, set);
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

static void sift(struct sieve *sieve, const struct block_ref *ref, uint32_t rows,
                 struct row_set *passing)
{
    turn_to_block(sieve, ref);
    sieve->rows = rows;
    sieve->words = row_set_words(rows);
    for (uint32_t word = 0; word < sieve->words; word++)
        passing->words[word] = row_set_mask(word, 0, rows);
    keep_node(sieve, sieve->judge.filter->root, passing);
}

void sieve_threads(struct sieve *sieve, const struct block_ref *ref, struct row_set *passing)
{
    sieve->rows_are_threads = true;
    sift(sieve, ref, ref->block->columns[COLUMN_THREAD].dictionary_size, passing);
}

void sieve_rows(struct sieve *sieve, const struct block_ref *ref, struct row_set *passing)
{
    sieve->rows_are_threads = false;
    sift(sieve, ref, ref->block->rows, passing);
}
