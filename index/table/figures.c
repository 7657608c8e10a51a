/* Names the figures of groups, and sorts by them. */
#include "index/query/word_sort.h"
#include "index/table/groups.h"

enum {
    PLACE_BITS = 17
};

G_STATIC_ASSERT(MOST_GROUPS < 1 << PLACE_BITS);

static const char *const figure_names[FIGURES] = {"key", "count", "total", "p50", "p99", "max"};

struct group_order {
    enum figure figure;
    bool is_descending;
};

static struct sort_key figure_key(const struct group *group, enum figure figure)
{
    return figure == FIGURE_KEY ? group->key : key_of_number(group->figures[figure]);
}

static int compare_groups(gconstpointer left, gconstpointer right, gpointer order_pointer)
{
    const struct group *one = *(const struct group *const *)left;
    const struct group *other = *(const struct group *const *)right;
    const struct group_order *by = order_pointer;
    if (one->is_rest || other->is_rest)
        return one->is_rest - other->is_rest;
    struct sort_key keys[] = {figure_key(one, by->figure), figure_key(other, by->figure)};
    int order = key_compare(&keys[0], &keys[1]);
    if (order == 0)
        return key_compare(&one->key, &other->key);
    return by->is_descending && !keys[0].is_null && !keys[1].is_null ? -order : order;
}

static bool is_unranked(const struct group *group, struct group_order order)
{
    return group->is_rest || figure_key(group, order.figure).is_null;
}

/* Never falls as the order goes on. Nulls and the rest have the greatest. */
static uint64_t order_word(const struct group *group, struct group_order order)
{
    struct sort_key key = figure_key(group, order.figure);
    if (key.is_null || group->is_rest)
        return UINT64_MAX;
    return word_of_integer(order.is_descending ? ~key.number : key.number);
}

/*
 * Gives each group a word of at most `*bits` bits, and sets that to how many they take. False if
 * groups that differ may have got the same word.
 */
static bool shorten_words(const GPtrArray *list, struct group_order order, unsigned *bits,
                          uint64_t *words)
{
    uint64_t least = UINT64_MAX;
    uint64_t greatest = 0; /* short of the very greatest */
    bool is_exact = true;
    for (unsigned i = 0; i < list->len; i++) {
        words[i] = order_word(list->pdata[i], order);
        least = MIN(least, words[i]);
        is_exact &= words[i] < UINT64_MAX || is_unranked(list->pdata[i], order);
        greatest = MAX(greatest, words[i] == UINT64_MAX ? 0 : words[i]);
    }
    uint64_t last = MAX(greatest, least) - least + 1;
    unsigned excess = MAX(g_bit_storage(last), *bits) - *bits;
    for (unsigned i = 0; i < list->len; i++)
        words[i] = MIN(words[i] - least, last) >> excess;
    *bits = g_bit_storage(last) - excess;
    return is_exact && excess == 0;
}

/* For each group: its figure, as much of its key as there is room for, and its place in the list.
 */
static uint64_t *rough_words(const GPtrArray *list, struct group_order order)
{
    uint64_t *words = g_new(uint64_t, list->len);
    g_autofree uint64_t *keys = g_new0(uint64_t, list->len);
    unsigned figure_bits = 64 - PLACE_BITS - 1;
    bool is_exact = shorten_words(list, order, &figure_bits, words);
    unsigned key_bits = 64 - PLACE_BITS - figure_bits;
    if (is_exact && order.figure != FIGURE_KEY)
        shorten_words(list, (struct group_order){FIGURE_KEY, false}, &key_bits, keys);
    for (unsigned i = 0; i < list->len; i++)
        words[i] = (words[i] << key_bits | keys[i]) << PLACE_BITS | i;
    return words;
}

/* Comparing is slow, so it is left for the groups that their words do not tell apart. */
void groups_sort(struct groups *groups, enum figure figure, bool is_descending)
{
    GPtrArray *list = groups->list;
    struct group_order order = {figure, is_descending};
    g_autofree uint64_t *words = rough_words(list, order);
    sort_words(words, list->len);
    g_autoptr(GPtrArray) unsorted = g_ptr_array_copy(list, NULL, NULL);
    for (unsigned first = 0, end = 0; first < list->len; first = end) {
        for (; end < list->len && words[end] >> PLACE_BITS == words[first] >> PLACE_BITS; end++)
            list->pdata[end] = unsorted->pdata[words[end] % (1 << PLACE_BITS)];
        if (end - first > 1)
            g_qsort_with_data(list->pdata + first, (int)(end - first), sizeof(gpointer),
                              compare_groups, &order);
    }
}

const char *figure_name(enum figure figure)
{
    return figure_names[figure];
}

enum figure figure_named(const char *name)
{
    enum figure figure = FIGURE_KEY;
    while (figure < FIGURES && g_strcmp0(name, figure_names[figure]) != 0)
        figure++;
    return figure;
}
