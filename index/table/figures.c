/* Names the figures of groups, and sorts by them. */
#include "index/table/groups.h"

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
    const struct group *one = left;
    const struct group *other = right;
    const struct group_order *by = order_pointer;
    if (one->is_rest || other->is_rest)
        return one->is_rest - other->is_rest;
    struct sort_key keys[] = {figure_key(one, by->figure), figure_key(other, by->figure)};
    int order = key_compare(&keys[0], &keys[1]);
    if (order == 0)
        return key_compare(&one->key, &other->key);
    return by->is_descending && !keys[0].is_null && !keys[1].is_null ? -order : order;
}

void groups_sort(struct groups *groups, enum figure figure, bool is_descending)
{
    struct group_order order = {figure, is_descending};
    g_array_sort_with_data(groups->list, compare_groups, &order);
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
