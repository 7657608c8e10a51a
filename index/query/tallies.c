#include "index/query/tallies.h"

#include "index/workers.h"
#include "parser/hot.h"

enum {
    /* Many groups do not fit in the cache, so each is fetched this many values before its use. */
    LOOKAHEAD = 16,
    /* Buckets are logarithmic, with this many bits of precision. */
    FINE_PRECISION = 5,
    COARSE_PRECISION = 2
};

static void tally_clear(struct tally *tally)
{
    g_free(tally->buckets);
}

GArray *tallies_new(void)
{
    GArray *tallies = g_array_new(false, true, sizeof(struct tally));
    g_array_set_clear_func(tallies, (GDestroyNotify)tally_clear);
    return tallies;
}

static unsigned bucket_count(const struct tally *tally)
{
    return (65 - tally->precision) << tally->precision;
}

static inline unsigned bucket_of(uint64_t distance, unsigned precision)
{
    unsigned shift = 63 - precision - (unsigned)__builtin_clzll(distance | 1U << precision);
    return (shift << precision) + (unsigned)(distance >> shift);
}

/* The least distance in a bucket. It wraps to 0 for the one after the last. */
static uint64_t bucket_start(unsigned bucket, unsigned precision)
{
    unsigned shift = MAX(bucket >> precision, 1) - 1;
    return (uint64_t)(bucket - (shift << precision)) << shift;
}

static struct tally *reach_tally(GArray *tallies, uint32_t place)
{
    if (place >= tallies->len)
        g_array_set_size(tallies, place + 1);
    return &g_array_index(tallies, struct tally, place);
}

/* Values below `origin` go to the first bucket. */
static inline uint64_t *bucket_for(const struct tally *tally, int64_t value, int64_t origin)
{
    uint64_t distance = (uint64_t)MAX(value, origin) - (uint64_t)origin;
    return &tally->buckets[bucket_of(distance, tally->precision)];
}

/* A tally gets its histogram once it has two different values, which many groups never do. */
static void start_histogram(struct tally *tally, uint32_t place, int64_t origin)
{
    if (tally->buckets || place >= FINE_HISTOGRAMS + COARSE_HISTOGRAMS)
        return;
    tally->precision = place < FINE_HISTOGRAMS ? FINE_PRECISION : COARSE_PRECISION;
    tally->buckets = g_new0(uint64_t, bucket_count(tally));
    *bucket_for(tally, tally->least, origin) = tally->count;
}

static void widen(struct tally *tally, uint32_t place, int64_t value, int64_t origin)
{
    if (tally->count > 0)
        start_histogram(tally, place, origin);
    tally->least = tally->count > 0 ? MIN(tally->least, value) : value;
    tally->greatest = tally->count > 0 ? MAX(tally->greatest, value) : value;
}

static inline void tally_add(struct tally *tally, uint32_t place, int64_t value, int64_t origin,
                             uint64_t times)
{
    if (G_UNLIKELY((uint64_t)value - (uint64_t)tally->least >
                   (uint64_t)tally->greatest - (uint64_t)tally->least))
        widen(tally, place, value, origin);
    tally->count += times;
    if (tally->buckets)
        *bucket_for(tally, value, origin) += times;
}

void tallies_add(GArray *tallies, uint32_t place, int64_t value, int64_t origin, uint64_t times)
{
    tally_add(reach_tally(tallies, place), place, value, origin, times);
}

VECTORIZED static uint32_t greatest_of(const uint32_t *groups, size_t count)
{
    uint32_t greatest = 0;
    for (size_t i = 0; i < count; i++)
        greatest = MAX(greatest, groups[i]);
    return greatest;
}

void tallies_add_values(GArray *all, const uint32_t *groups, const int64_t *values, size_t count)
{
    const uint32_t greatest = greatest_of(groups, count);
    struct tally *tallies = reach_tally(all, greatest) - greatest;
    for (size_t i = 0; i < count; i++) {
        if (greatest >= FINE_HISTOGRAMS && i + LOOKAHEAD < count)
            __builtin_prefetch(&tallies[groups[i + LOOKAHEAD]]);
        tally_add(&tallies[groups[i]], groups[i], values[i], 0, 1);
    }
}

static void merge_tally(struct tally *sum, struct tally *other, uint32_t place, int64_t origin)
{
    if (sum->least != other->least || sum->greatest != other->greatest) {
        start_histogram(sum, place, origin);
        start_histogram(other, place, origin);
    }
    sum->count += other->count;
    sum->least = MIN(sum->least, other->least);
    sum->greatest = MAX(sum->greatest, other->greatest);
    for (unsigned bucket = 0; sum->buckets && bucket < bucket_count(sum); bucket++)
        sum->buckets[bucket] += other->buckets[bucket];
}

struct tally tallies_merge(GArray *const each[MOST_WORKERS], uint32_t place, int64_t origin)
{
    struct tally *sum = NULL;
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        GArray *tallies = each[i];
        struct tally *tally = place < tallies->len ? reach_tally(tallies, place) : NULL;
        if (tally && tally->count > 0 && sum)
            merge_tally(sum, tally, place, origin);
        else if (tally && tally->count > 0)
            sum = tally;
    }
    return sum ? *sum : (struct tally){0};
}

void bracket_narrow(struct bracket *bracket, const struct tally *tally, int64_t origin)
{
    bracket->low = tally->least;
    bracket->high = tally->greatest;
    bracket->count = tally->count;
    if (!tally->buckets)
        return;
    unsigned bucket = 0;
    for (; bucket + 1 < bucket_count(tally) && bracket->rank >= tally->buckets[bucket]; bucket++)
        bracket->rank -= tally->buckets[bucket];
    bracket->count = tally->buckets[bucket];
    if (bucket > 0)
        bracket->low =
            MAX(bracket->low, (int64_t)((uint64_t)origin + bucket_start(bucket, tally->precision)));
    uint64_t end = bucket_start(bucket + 1, tally->precision) - 1;
    if (bracket->high > origin && end < (uint64_t)bracket->high - (uint64_t)origin)
        bracket->high = (int64_t)((uint64_t)origin + end);
}
