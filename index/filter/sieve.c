#include "index/filter/sieve.h"

#include "index/filter/plan.h"

enum {
    WORD_BITS = 64
};

struct sieve {
    const struct snapshot *snapshot;
    struct judge judge;
    GHashTable *plans_by_layout;
    /* The block at hand, and the stretch of its rows that sets stand for. */
    const struct block_ref *ref;
    const struct plan *plans; /* by test.number */
    uint32_t first, count, words;
};

/* Bit `i` stands for row sieve.first + i. Each step clears the rows that fail it. */
struct row_set {
    uint64_t words[BLOCK_ROWS / WORD_BITS];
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

bool sieve_may_pass(struct sieve *sieve, const struct block_ref *ref)
{
    turn_to_block(sieve, ref);
    return node_outcome(sieve, sieve->judge.filter->root) != OUTCOME_NONE;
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
    uint32_t count = 0;
    for (uint32_t i = 0; i < sieve->words; i++)
        count += (uint32_t)__builtin_popcountll(set->words[i]);
    return count;
}

static uint32_t rows_in_word(const struct sieve *sieve, uint32_t word)
{
    return MIN(sieve->count - word * WORD_BITS, WORD_BITS);
}

static void keep_band(const struct sieve *sieve, const struct plan *plan, struct row_set *set)
{
    g_auto(ColumnView) view =
        column_open(sieve->ref, sieve->ref->block, plan->question.attribute.field->column);
    const struct unpacker values = view.values;
    const struct band band = plan->band;
    for (uint32_t word = 0; word < sieve->words; word++) {
        uint32_t first = sieve->first + word * WORD_BITS;
        uint64_t passed = 0;
        for (uint32_t bit = set->words[word] ? rows_in_word(sieve, word) : 0; bit-- > 0;)
            passed = passed * 2 + band_holds(&band, unpack(&values, first + bit));
        set->words[word] &= passed;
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
    const struct unpacker codes = view->values;
    for (uint32_t word = 0; passing < view->dictionary_size && word < sieve->words; word++) {
        uint32_t first = sieve->first + word * WORD_BITS;
        uint64_t passed = 0;
        for (uint32_t bit = passing && set->words[word] ? rows_in_word(sieve, word) : 0; bit-- > 0;)
            passed = passed * 2 + passes[unpack(&codes, first + bit)];
        set->words[word] &= passed;
    }
}

static void keep_each(struct sieve *sieve, const struct question *question,
                      const struct column_view *view, struct row_set *set)
{
    for (uint32_t word = 0; word < sieve->words; word++) {
        for (uint64_t left = set->words[word]; left; left &= left - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(left);
            uint64_t bits = column_get(view, sieve->first + word * WORD_BITS + bit);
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

static void begin_set(struct sieve *sieve, const struct rows *rows, struct row_set *set)
{
    sieve->first = rows_at(rows, 0);
    sieve->count = rows_at(rows, rows->count - 1) - sieve->first + 1;
    sieve->words = (sieve->count + WORD_BITS - 1) / WORD_BITS;
    for (uint32_t word = 0; word < sieve->words; word++)
        set->words[word] = rows->list ? 0 : UINT64_MAX >> (WORD_BITS - rows_in_word(sieve, word));
    for (uint32_t place = 0; rows->list && place < rows->count; place++) {
        uint32_t bit = rows->list[place] - sieve->first;
        set->words[bit / WORD_BITS] |= UINT64_C(1) << bit % WORD_BITS;
    }
}

struct rows sieve_rows(struct sieve *sieve, const struct block_ref *ref, struct rows rows,
                       uint16_t *list)
{
    turn_to_block(sieve, ref);
    struct row_set set = {0};
    begin_set(sieve, &rows, &set);
    keep_node(sieve, sieve->judge.filter->root, &set);
    if (set_count(sieve, &set) == rows.count)
        return rows;
    uint32_t count = 0;
    for (uint32_t word = 0; word < sieve->words; word++)
        for (uint64_t left = set.words[word]; left; left &= left - 1)
            list[count++] =
                (uint16_t)(sieve->first + word * WORD_BITS + (uint32_t)__builtin_ctzll(left));
    return (struct rows){.count = count, .list = list};
}
