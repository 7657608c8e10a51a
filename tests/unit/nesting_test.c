/* The nesting of slices, against a comparison of every pair. */
#include "index/export/nesting.h"

enum {
    TRACKS = 3,
    SLICES = 300,
    SEEDS = 60,
    PLENTY = 1 << 20
};

struct slice {
    uint32_t track;
    int64_t start, end;
};

static bool crosses(const struct slice *early, const struct slice *late)
{
    return early->start < late->start && late->start < early->end && early->end < late->end;
}

static bool crosses_any(const GArray *taken, const struct slice *slice)
{
    for (unsigned i = 0; i < taken->len; i++) {
        const struct slice *other = &g_array_index(taken, struct slice, i);
        if (other->track == slice->track && (crosses(other, slice) || crosses(slice, other)))
            return true;
    }
    return false;
}

/* Ends rise, but for `disorder`. Returns how many slices were refused although they fit. */
static unsigned offer_slices(uint32_t seed, size_t most_remembered, int disorder)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
    g_autoptr(Nesting) nesting = nesting_new(TRACKS, most_remembered);
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(struct slice));
    unsigned needless = 0;
    for (int64_t i = 0; i < SLICES; i++) {
        int64_t end = 3 * i + g_rand_int_range(chance, 0, 3 + disorder);
        int64_t length = g_rand_int_range(chance, 1, 2 << g_rand_int_range(chance, 0, 8));
        struct slice slice = {g_rand_int(chance) % TRACKS, end - length, end};
        bool fits = !crosses_any(taken, &slice);
        bool is_admitted = nesting_admit(nesting, slice.track, slice.start, slice.end);
        if (is_admitted && !fits)
            g_test_fail_printf("seed %u: a slice crosses another", seed);
        if (is_admitted)
            g_array_append_val(taken, slice);
        needless += fits && !is_admitted;
    }
    return needless;
}

static void in_order_all_that_fit_are_taken(void)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++)
        g_assert_cmpuint(offer_slices(seed, PLENTY, 0), ==, 0);
}

static void disorder_and_forgetting_only_refuse_more(void)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_assert_cmpuint(offer_slices(seed, PLENTY, 100), <, SLICES);
        g_assert_cmpuint(offer_slices(seed, 4, 0), <, SLICES / 2);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/nesting/in-order", in_order_all_that_fit_are_taken);
    g_test_add_func("/nesting/disorder-and-forgetting", disorder_and_forgetting_only_refuse_more);
    return g_test_run();
}
