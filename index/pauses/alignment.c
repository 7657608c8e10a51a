#include "index/pauses/alignment.h"

struct alignment {
    enum pause_kind kind;
    int64_t horizon;
    const struct account *first_unsettled;
};

static bool is_ripe(const struct alignment *alignment, const struct account *account)
{
    return pause_end(&account->pause) + account->tolerance < alignment->horizon;
}

/* Near the horizon a better partner may be still to come, so the pair is left for next time. */
static void join(struct alignment *alignment, struct account *one, struct account *other)
{
    if (is_ripe(alignment, one) && is_ripe(alignment, other))
        accounts_merge(one, other);
    else
        alignment->first_unsettled = MIN(alignment->first_unsettled, MIN(one, other));
}

/* Joins the pairs, in order on both sides, whose likeness has the greatest sum. */
static void align_two(struct alignment *alignment, const GPtrArray *ones, const GPtrArray *others)
{
    const size_t width = others->len + 1;
    g_autofree uint32_t *best = g_new0(uint32_t, (ones->len + 1) * width);
    for (size_t i = 1; i <= ones->len; i++) {
        uint32_t *row = best + i * width;
        for (size_t j = 1; j < width; j++) {
            unsigned likeness =
                accounts_likeness(ones->pdata[i - 1], others->pdata[j - 1], alignment->kind);
            row[j] = MAX(MAX(row[j - 1], (row - width)[j]), (row - width)[j - 1] + likeness);
        }
    }
    for (size_t i = ones->len, j = others->len; i > 0 && j > 0;) {
        uint32_t score = best[i * width + j];
        if (score == best[(i - 1) * width + j])
            i--;
        else if (score == best[i * width + j - 1])
            j--;
        else
            join(alignment, ones->pdata[--i], others->pdata[--j]);
    }
}

static int compare_order(gconstpointer left, gconstpointer right)
{
    int64_t one = (*(struct account *const *)left)->order;
    int64_t other = (*(struct account *const *)right)->order;
    return (one > other) - (one < other);
}

static struct account_source source_of(const GPtrArray *sequence)
{
    return ((const struct account *)sequence->pdata[0])->sources[0];
}

/* The accounts of each source, in the source's own order. */
static GPtrArray *split_by_source(struct account *accounts, unsigned count)
{
    GPtrArray *sequences = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (struct account *account = accounts; account < accounts + count; account++) {
        if (account->is_absorbed)
            continue;
        unsigned place = 0;
        while (place < sequences->len &&
               !account_source_equal(source_of(sequences->pdata[place]), account->sources[0]))
            place++;
        if (place == sequences->len)
            g_ptr_array_add(sequences, g_ptr_array_new());
        g_ptr_array_add(sequences->pdata[place], account);
    }
    for (unsigned i = 0; i < sequences->len; i++)
        g_ptr_array_sort(sequences->pdata[i], compare_order);
    return sequences;
}

static int compare_grades(gconstpointer left, gconstpointer right)
{
    const struct account *one = (*(GPtrArray *const *)left)->pdata[0];
    const struct account *other = (*(GPtrArray *const *)right)->pdata[0];
    return (int)one->grade - (int)other->grade;
}

static bool has_one_source(const struct account *accounts, unsigned count)
{
    for (unsigned i = 1; i < count; i++)
        if (!account_source_equal(accounts[i].sources[0], accounts[0].sources[0]))
            return false;
    return true;
}

unsigned accounts_align(struct account *accounts, unsigned count, enum pause_kind kind,
                        int64_t horizon)
{
    struct alignment alignment = {kind, horizon, accounts + count};
    if (!has_one_source(accounts, count)) {
        g_autoptr(GPtrArray) sequences = split_by_source(accounts, count);
        g_ptr_array_sort(sequences, compare_grades);
        for (unsigned i = 0; i < sequences->len; i++)
            for (unsigned j = i + 1; j < sequences->len; j++)
                align_two(&alignment, sequences->pdata[i], sequences->pdata[j]);
    }
    unsigned settled = 0;
    while (accounts + settled < alignment.first_unsettled &&
           is_ripe(&alignment, &accounts[settled]))
        settled++;
    return settled;
}
