#include "index/progress.h"
#include "index/query/quantiles.h"
#include "index/workers.h"

#include <stdlib.h>

struct sample {
    uint32_t group;
    int64_t value;
};

static int compare_samples(const void *left, const void *right)
{
    const struct sample *one = left;
    const struct sample *other = right;
    if (one->group != other->group)
        return one->group < other->group ? -1 : 1;
    return (one->value > other->value) - (one->value < other->value);
}

/* Each group has its own kind of values. */
static int64_t random_value(GRand *random, uint32_t group)
{
    static const int64_t extremes[] = {INT64_MIN, -1, 0, INT64_MAX};
    uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    switch (group % 6) {
    case 0:
        return INT64_C(1700000000000000000) + (int64_t)(bits % 100000);
    case 1:
        return (int64_t)bits;
    case 2:
        return (int64_t)(bits >> g_rand_int_range(random, 1, 64));
    case 3:
        return extremes[bits % G_N_ELEMENTS(extremes)];
    case 4:
        return -(int64_t)(bits % 1000) - 1;
    default:
        return (int64_t)(bits % 3) * 1000000000;
    }
}

/* The last two of every four are equal, and are added as one. */
static void add_samples(struct quantiles *quantiles, const struct sample *samples, size_t count,
                        bool is_first_pass)
{
    for (size_t i = 0; i < count; i++) {
        const struct sample *sample = &samples[i];
        unsigned worker = (unsigned)(i / 3 % MOST_WORKERS);
        uint16_t place;
        if (!is_first_pass && !(quantiles_may_want(quantiles, sample->value, sample->value) &&
                                quantiles_sift(quantiles, &sample->value, 1, &place)))
            continue;
        if (i % 4 == 2 && i + 1 < count)
            quantiles_add_repeated(quantiles, worker, sample->group, sample->value, 2);
        else if (i % 4 != 3)
            quantiles_add(quantiles, worker, &sample->group, &sample->value, 1);
    }
}

static void check_against_sorting(size_t count, uint32_t group_count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(group_count);
    g_autofree struct sample *samples = g_new(struct sample, count);
    for (size_t i = 0; i < count; i++) {
        samples[i].group = g_rand_int(random) % group_count;
        samples[i].value = random_value(random, samples[i].group);
        if (i % 4 == 3)
            samples[i] = samples[i - 1];
    }
    g_autoptr(Quantiles) quantiles = quantiles_new();
    bool is_first_pass = true;
    do {
        add_samples(quantiles, samples, count, is_first_pass);
        is_first_pass = false;
    } while (quantiles_next_pass(quantiles));
    qsort(samples, count, sizeof *samples, compare_samples);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && samples[end].group == samples[first].group)
            end++;
        struct distribution found = quantiles_of(quantiles, samples[first].group);
        g_assert_cmpuint(found.count, ==, end - first);
        g_assert_cmpint(found.p50, ==, samples[end - 1 - found.count / 2].value);
        g_assert_cmpint(found.p99, ==, samples[end - 1 - found.count / 100].value);
        g_assert_cmpint(found.max, ==, samples[end - 1].value);
    }
    g_assert_cmpuint(quantiles_of(quantiles, group_count).count, ==, 0);
}

static void few_values(void)
{
    for (uint32_t groups = 1; groups < 40; groups++)
        check_against_sorting(1 + groups * 7 % 200, groups);
}

static void more_groups_than_histograms(void)
{
    check_against_sorting(200000, 6000);
}

static void more_values_than_candidates(void)
{
    check_against_sorting(1200000, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/quantiles/few-values", few_values);
    g_test_add_func("/quantiles/more-groups-than-histograms", more_groups_than_histograms);
    g_test_add_func("/quantiles/more-values-than-candidates", more_values_than_candidates);
    return g_test_run();
}
