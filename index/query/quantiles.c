#include "index/query/quantiles.h"

#include "index/progress.h"
#include "index/query/word_sort.h"

enum {
    PERCENTILES = 2,
    /* Many groups do not fit in the cache, so each is fetched this many values before its use. */
    LOOKAHEAD = 16,
    RUN_VALUES = 1024,
    /* Buckets are logarithmic, with this many bits of precision. */
    FINE_PRECISION = 5,
    COARSE_PRECISION = 2,
    /* What one pass may hold. A search that gets no share waits for the next. */
    FINE_HISTOGRAMS = 256,
    COARSE_HISTOGRAMS = 4096, /* for further groups, in the first pass */
    CANDIDATES_PER_PASS = 4 << 20,
    CANDIDATES_PER_SEARCH = 1 << 19
};

static const unsigned percents[PERCENTILES] = {50, 99};

struct tally {
    uint64_t count;
    int64_t least, greatest;
    unsigned precision;
    uint64_t *buckets; /* NULL if it has no histogram */
};

enum method {
    METHOD_NONE,
    METHOD_HISTOGRAM,
    METHOD_COLLECT,
    METHOD_SHARE /* uses the candidates of the search before it */
};

/* The answer has this rank, from 0, among the `count` values from low to high. */
struct search {
    int64_t low, high;
    uint64_t count, rank;
    enum method method;
    uint32_t place; /* of its tally, or of its first candidate */
    atomic_uint collected;
};

/* The values that a search wants in this pass, kept apart for the sake of the cache. */
struct watch {
    uint64_t low, span;
};

static inline bool watch_holds(const struct watch *watch, int64_t value)
{
    return (uint64_t)value - watch->low <= watch->span;
}

struct quantiles {
    GArray *tallies[MOST_WORKERS]; /* per group in the first pass, later per histogram */
    uint32_t group_count;
    struct distribution *groups; /* NULL during the first pass */
    struct search *searches;     /* PERCENTILES per group */
    struct watch *watches;       /* the same, and then some for any further group */
    uint64_t *candidates;        /* from word_of_integer() */
};

static void tally_clear(struct tally *tally)
{
    g_free(tally->buckets);
}

struct quantiles *quantiles_new(void)
{
    struct quantiles *quantiles = g_new0(struct quantiles, 1);
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        quantiles->tallies[i] = g_array_new(false, true, sizeof(struct tally));
        g_array_set_clear_func(quantiles->tallies[i], (GDestroyNotify)tally_clear);
    }
    return quantiles;
}

void quantiles_free(struct quantiles *quantiles)
{
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        g_array_unref(quantiles->tallies[i]);
    g_free(quantiles->groups);
    g_free(quantiles->searches);
    g_free(quantiles->watches);
    g_free(quantiles->candidates);
    g_free(quantiles);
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

static void tally_start(GArray *tallies, uint32_t place, int64_t value)
{
    if (place >= tallies->len)
        g_array_set_size(tallies, place + 1);
    struct tally *tally = &g_array_index(tallies, struct tally, place);
    *tally = (struct tally){.least = value, .greatest = value};
    if (place >= FINE_HISTOGRAMS + COARSE_HISTOGRAMS)
        return;
    tally->precision = place < FINE_HISTOGRAMS ? FINE_PRECISION : COARSE_PRECISION;
    tally->buckets = g_new0(uint64_t, bucket_count(tally));
}

static inline struct tally *tally_at(GArray *tallies, uint32_t place, int64_t value)
{
    if (G_UNLIKELY(place >= tallies->len || !g_array_index(tallies, struct tally, place).count))
        tally_start(tallies, place, value);
    return &g_array_index(tallies, struct tally, place);
}

/* Values below `origin` go to the first bucket. */
static inline void tally_add(struct tally *tally, int64_t value, int64_t origin)
{
    uint64_t distance = (uint64_t)MAX(value, origin) - (uint64_t)origin;
    tally->count++;
    if (G_UNLIKELY(value < tally->least))
        tally->least = value;
    if (G_UNLIKELY(value > tally->greatest))
        tally->greatest = value;
    /* The usual case gets a constant precision, and with it cheaper shifts. */
    if (G_LIKELY(tally->precision == FINE_PRECISION))
        tally->buckets[bucket_of(distance, FINE_PRECISION)]++;
    else if (tally->buckets)
        tally->buckets[bucket_of(distance, COARSE_PRECISION)]++;
}

static void take(struct quantiles *quantiles, unsigned worker, struct search *search, int64_t value)
{
    if (search->method == METHOD_HISTOGRAM) {
        tally_add(tally_at(quantiles->tallies[worker], search->place, value), value, search->low);
    } else if (search->method == METHOD_COLLECT) {
        uint32_t taken = search->collected++;
        if (taken < search->count)
            quantiles->candidates[search->place + taken] = word_of_integer(value);
    }
}

static void tally_values(GArray *tallies, const uint32_t *groups, const int64_t *values,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (tallies->len > FINE_HISTOGRAMS && i + LOOKAHEAD < count &&
            groups[i + LOOKAHEAD] < tallies->len)
            __builtin_prefetch(&g_array_index(tallies, struct tally, groups[i + LOOKAHEAD]));
        tally_add(tally_at(tallies, groups[i], values[i]), values[i], 0);
    }
}

/* Leaves in `places` those of the values that a search of their group watches for. */
static size_t find_watched(const struct quantiles *quantiles, const uint32_t *groups,
                           const int64_t *values, size_t count, uint16_t *places)
{
    const struct watch *watches = quantiles->watches;
    const uint32_t idle_group = quantiles->group_count;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const struct watch *watch = &watches[(size_t)MIN(groups[i], idle_group) * PERCENTILES];
        bool is_watched = false;
        for (size_t j = 0; j < PERCENTILES; j++)
            is_watched |= watch_holds(&watch[j], values[i]);
        places[found] = (uint16_t)i;
        found += is_watched;
    }
    return found;
}

void quantiles_add(struct quantiles *quantiles, unsigned worker, const uint32_t *groups,
                   const int64_t *values, size_t count)
{
    if (!quantiles->groups) {
        tally_values(quantiles->tallies[worker], groups, values, count);
        return;
    }
    uint16_t places[RUN_VALUES];
    for (size_t start = 0; start < count; start += RUN_VALUES) {
        size_t found = find_watched(quantiles, groups + start, values + start,
                                    MIN(count - start, RUN_VALUES), places);
        for (size_t i = 0; i < found; i++) {
            size_t place = start + places[i];
            size_t first = (size_t)groups[place] * PERCENTILES;
            for (size_t j = first;
                 groups[place] < quantiles->group_count && j < first + PERCENTILES; j++)
                if (watch_holds(&quantiles->watches[j], values[place]))
                    take(quantiles, worker, &quantiles->searches[j], values[place]);
        }
    }
}

/* Adds up the workers' tallies. It spoils one of them, whose buckets it borrows. */
static struct tally merge_tallies(struct quantiles *quantiles, uint32_t place)
{
    struct tally sum = {0};
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        if (place >= quantiles->tallies[i]->len)
            continue;
        const struct tally *tally = &g_array_index(quantiles->tallies[i], struct tally, place);
        if (sum.count == 0) {
            sum = *tally;
        } else if (tally->count > 0) {
            sum.count += tally->count;
            sum.least = MIN(sum.least, tally->least);
            sum.greatest = MAX(sum.greatest, tally->greatest);
            for (unsigned bucket = 0; sum.buckets && bucket < bucket_count(tally); bucket++)
                sum.buckets[bucket] += tally->buckets[bucket];
        }
    }
    return sum;
}

static void narrow(struct search *search, const struct tally *tally, int64_t origin)
{
    search->low = tally->least;
    search->high = tally->greatest;
    search->count = tally->count;
    if (!tally->buckets)
        return;
    unsigned bucket = 0;
    for (; bucket + 1 < bucket_count(tally) && search->rank >= tally->buckets[bucket]; bucket++)
        search->rank -= tally->buckets[bucket];
    search->count = tally->buckets[bucket];
    if (bucket > 0)
        search->low =
            MAX(search->low, (int64_t)((uint64_t)origin + bucket_start(bucket, tally->precision)));
    uint64_t end = bucket_start(bucket + 1, tally->precision) - 1;
    if (search->high > origin && end < (uint64_t)search->high - (uint64_t)origin)
        search->high = (int64_t)((uint64_t)origin + end);
}

static void start_searches(struct quantiles *quantiles)
{
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        quantiles->group_count = MAX(quantiles->group_count, quantiles->tallies[i]->len);
    quantiles->groups = g_new0(struct distribution, (size_t)quantiles->group_count + 1);
    quantiles->searches = g_new0(struct search, (size_t)quantiles->group_count * PERCENTILES);
    quantiles->watches = g_new0(struct watch, ((size_t)quantiles->group_count + 1) * PERCENTILES);
    for (uint32_t group = 0; group < quantiles->group_count; group++) {
        struct tally tally = merge_tallies(quantiles, group);
        quantiles->groups[group] =
            (struct distribution){.count = tally.count, .max = tally.greatest};
        for (unsigned i = 0; tally.count > 0 && i < PERCENTILES; i++) {
            struct search *search = &quantiles->searches[(size_t)group * PERCENTILES + i];
            search->rank = (tally.count * percents[i] + 99) / 100 - 1;
            narrow(search, &tally, 0);
        }
    }
}

static void advance_searches(struct quantiles *quantiles)
{
    for (size_t i = 0; i < (size_t)quantiles->group_count * PERCENTILES; i++) {
        struct search *search = &quantiles->searches[i];
        if (search->method == METHOD_HISTOGRAM) {
            struct tally tally = merge_tallies(quantiles, search->place);
            narrow(search, &tally, search->low);
        } else if (search->method != METHOD_NONE) {
            search->low = search->high = integer_of_word(
                select_word(quantiles->candidates + search->place, search->count, search->rank));
        }
    }
}

/* What has been handed out for the next pass. */
struct budget {
    uint32_t histograms, candidates;
};

/* `previous` is the search before it in the same group, or NULL. */
static void plan_search(struct search *search, const struct search *previous, struct budget *spent)
{
    search->method = METHOD_NONE;
    search->collected = 0;
    if (search->low >= search->high || search->rank >= search->count)
        return;
    if (previous && previous->method == METHOD_COLLECT && previous->low == search->low &&
        previous->high == search->high) {
        search->method = METHOD_SHARE;
        search->place = previous->place;
    } else if (search->count <=
               MIN(CANDIDATES_PER_SEARCH, CANDIDATES_PER_PASS - spent->candidates)) {
        search->method = METHOD_COLLECT;
        search->place = spent->candidates;
        spent->candidates += (uint32_t)search->count;
    } else if (spent->histograms < FINE_HISTOGRAMS) {
        search->method = METHOD_HISTOGRAM;
        search->place = spent->histograms++;
    }
}

bool quantiles_next_pass(struct quantiles *quantiles)
{
    if (quantiles->groups)
        advance_searches(quantiles);
    else
        start_searches(quantiles);
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        g_array_set_size(quantiles->tallies[i], 0);
    struct budget spent = {0};
    for (size_t i = 0; i < (size_t)quantiles->group_count * PERCENTILES; i++) {
        struct search *search = &quantiles->searches[i];
        plan_search(search, i % PERCENTILES ? search - 1 : NULL, &spent);
        uint64_t low = (uint64_t)search->low;
        quantiles->watches[i] = search->method == METHOD_NONE || search->method == METHOD_SHARE
                                    ? (struct watch){.low = (uint64_t)INT64_MIN}
                                    : (struct watch){low, (uint64_t)search->high - low};
    }
    g_free(quantiles->candidates);
    quantiles->candidates = g_new0(uint64_t, spent.candidates);
    return spent.histograms > 0 || spent.candidates > 0;
}

struct distribution quantiles_of(const struct quantiles *quantiles, uint32_t group)
{
    if (group >= quantiles->group_count)
        return (struct distribution){0};
    struct distribution distribution = quantiles->groups[group];
    distribution.p50 = quantiles->searches[(size_t)group * PERCENTILES].low;
    distribution.p99 = quantiles->searches[(size_t)group * PERCENTILES + 1].low;
    return distribution;
}
