#include "index/query/quantiles.h"

#include "index/query/row_set.h"
#include "index/query/tallies.h"
#include "index/query/word_sort.h"
#include "index/workers.h"
#include "parser/hot.h"

enum {
    PERCENTILES = 2,
    RUN_VALUES = 1024,
    /* What one pass may hold. A search that gets no share waits for the next. */
    CANDIDATES_PER_PASS = 4 << 20,
    CANDIDATES_PER_SEARCH = 1 << 19
};

static const unsigned percents[PERCENTILES] = {50, 99};

enum method {
    METHOD_NONE,
    METHOD_HISTOGRAM,
    METHOD_COLLECT,
    METHOD_SHARE /* uses the candidates of the search before it */
};

/* For one percentile of one group. */
struct search {
    uint32_t group, percentile;
    struct bracket bracket;
    enum method method;
    uint32_t place; /* of its tally, or of its first candidate */
    atomic_uint collected;
};

/* The values that a search wants in this pass, as words. They lie apart for the cache's sake. */
struct watch {
    uint64_t low, span;
};

static inline bool watch_holds(const struct watch *watch, int64_t value)
{
    return word_of_integer(value) - watch->low <= watch->span;
}

struct quantiles {
    GArray *tallies[MOST_WORKERS]; /* per group in the first pass, later per histogram */
    uint32_t group_count;
    struct distribution *groups; /* NULL during the first pass */
    GArray *searches;            /* those that are not over, in order of group */
    /* These have PERCENTILES per group, and as many again for any further group. */
    struct watch *watches;
    uint32_t *watchers; /* the place in `searches` + 1; 0 for none */
    int64_t least_watched[PERCENTILES], greatest_watched[PERCENTILES];
    uint64_t *candidates; /* from word_of_integer() */
};

struct quantiles *quantiles_new(void)
{
    struct quantiles *quantiles = g_new0(struct quantiles, 1);
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        quantiles->tallies[i] = tallies_new();
    quantiles->searches = g_array_new(false, false, sizeof(struct search));
    return quantiles;
}

void quantiles_free(struct quantiles *quantiles)
{
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        g_array_unref(quantiles->tallies[i]);
    g_free(quantiles->groups);
    g_array_unref(quantiles->searches);
    g_free(quantiles->watchers);
    g_free(quantiles->watches);
    g_free(quantiles->candidates);
    g_free(quantiles);
}

static struct search *search_at(const struct quantiles *quantiles, size_t place)
{
    return &g_array_index(quantiles->searches, struct search, place);
}

static void take(struct quantiles *quantiles, unsigned worker, struct search *search, int64_t value,
                 uint64_t times)
{
    if (search->method == METHOD_HISTOGRAM) {
        tallies_add(quantiles->tallies[worker], search->place, value, search->bracket.low, times);
    } else {
        uint32_t taken = atomic_fetch_add(&search->collected, (uint32_t)times);
        for (; times > 0 && taken < search->bracket.count; times--)
            quantiles->candidates[search->place + taken++] = word_of_integer(value);
    }
}

/* Gives the value to the searches of its group that watch for it. */
static inline void offer(struct quantiles *quantiles, unsigned worker, uint32_t group,
                         int64_t value, uint64_t times)
{
    size_t first = (size_t)MIN(group, quantiles->group_count) * PERCENTILES;
    for (size_t i = first; i < first + PERCENTILES; i++)
        if (watch_holds(&quantiles->watches[i], value) && quantiles->watchers[i])
            take(quantiles, worker, search_at(quantiles, quantiles->watchers[i] - 1), value, times);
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
        tallies_add_values(quantiles->tallies[worker], groups, values, count);
        return;
    }
    uint16_t places[RUN_VALUES];
    for (size_t start = 0; start < count; start += RUN_VALUES) {
        size_t found = find_watched(quantiles, groups + start, values + start,
                                    MIN(count - start, RUN_VALUES), places);
        for (size_t i = 0; i < found; i++)
            offer(quantiles, worker, groups[start + places[i]], values[start + places[i]], 1);
    }
}

void quantiles_add_repeated(struct quantiles *quantiles, unsigned worker, uint32_t group,
                            int64_t value, uint64_t times)
{
    if (quantiles->groups)
        offer(quantiles, worker, group, value, times);
    else
        tallies_add(quantiles->tallies[worker], group, value, 0, times);
}

bool quantiles_may_want(const struct quantiles *quantiles, int64_t least, int64_t greatest)
{
    bool is_watched = false;
    for (size_t i = 0; i < PERCENTILES; i++)
        is_watched |= MAX(least, quantiles->least_watched[i]) <=
                      MIN(greatest, quantiles->greatest_watched[i]);
    return is_watched;
}

VECTORIZED static void mark_wanted(const struct quantiles *quantiles, const int64_t *values,
                                   uint32_t count, uint64_t *words)
{
    const int64_t *least = quantiles->least_watched;
    const int64_t *greatest = quantiles->greatest_watched;
    for (uint32_t first = 0; first < count; first += WORD_BITS) {
        uint64_t word = 0;
        for (uint64_t bit = 0; bit < MIN(count - first, WORD_BITS); bit++) {
            int64_t value = values[first + bit];
            word |= (uint64_t)(((value >= least[0]) & (value <= greatest[0])) |
                               ((value >= least[1]) & (value <= greatest[1])))
                    << bit;
        }
        words[first / WORD_BITS] = word;
    }
}

uint32_t quantiles_sift(const struct quantiles *quantiles, const int64_t *values, uint32_t count,
                        uint16_t *places)
{
    struct row_set wanted;
    mark_wanted(quantiles, values, count, wanted.words);
    return row_set_list(wanted.words, 0, count, places);
}

/* Notes the best answer so far, and returns whether that is the one. */
static bool conclude(struct quantiles *quantiles, const struct search *search)
{
    struct distribution *group = &quantiles->groups[search->group];
    *(search->percentile == 0 ? &group->p50 : &group->p99) = search->bracket.low;
    return search->bracket.low >= search->bracket.high ||
           search->bracket.rank >= search->bracket.count;
}

static void start_searches(struct quantiles *quantiles)
{
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        quantiles->group_count = MAX(quantiles->group_count, quantiles->tallies[i]->len);
    quantiles->groups = g_new0(struct distribution, (size_t)quantiles->group_count + 1);
    for (uint32_t group = 0; group < quantiles->group_count; group++) {
        struct tally tally = tallies_merge(quantiles->tallies, group, 0);
        quantiles->groups[group] =
            (struct distribution){.count = tally.count, .max = tally.greatest};
        for (uint32_t i = 0; tally.count > 0 && i < PERCENTILES; i++) {
            struct search search = {group, i,
                                    .bracket.rank = (tally.count * percents[i] + 99) / 100 - 1};
            bracket_narrow(&search.bracket, &tally, 0);
            if (!conclude(quantiles, &search))
                g_array_append_val(quantiles->searches, search);
        }
    }
}

static void advance_searches(struct quantiles *quantiles)
{
    unsigned left = 0;
    for (unsigned i = 0; i < quantiles->searches->len; i++) {
        struct search *search = search_at(quantiles, i);
        if (search->method == METHOD_HISTOGRAM) {
            struct tally tally =
                tallies_merge(quantiles->tallies, search->place, search->bracket.low);
            bracket_narrow(&search->bracket, &tally, search->bracket.low);
        } else if (search->method != METHOD_NONE) {
            search->bracket.low = search->bracket.high =
                integer_of_word(select_word(quantiles->candidates + search->place,
                                            search->bracket.count, search->bracket.rank));
        }
        if (!conclude(quantiles, search))
            *search_at(quantiles, left++) = *search;
    }
    g_array_set_size(quantiles->searches, left);
}

/* What has been handed out for the next pass. */
struct budget {
    uint32_t histograms, candidates;
};

/* `previous` is the search before it, or NULL. */
static void plan_search(struct search *search, const struct search *previous, struct budget *spent)
{
    search->method = METHOD_NONE;
    search->collected = 0;
    if (previous && previous->group == search->group && previous->method == METHOD_COLLECT &&
        previous->bracket.low == search->bracket.low &&
        previous->bracket.high == search->bracket.high) {
        search->method = METHOD_SHARE;
        search->place = previous->place;
    } else if (search->bracket.count <=
               MIN(CANDIDATES_PER_SEARCH, CANDIDATES_PER_PASS - spent->candidates)) {
        search->method = METHOD_COLLECT;
        search->place = spent->candidates;
        spent->candidates += (uint32_t)search->bracket.count;
    } else if (spent->histograms < FINE_HISTOGRAMS) {
        search->method = METHOD_HISTOGRAM;
        search->place = spent->histograms++;
    }
}

static void clear_watches(struct quantiles *quantiles)
{
    size_t count = ((size_t)quantiles->group_count + 1) * PERCENTILES;
    g_free(quantiles->watches);
    g_free(quantiles->watchers);
    quantiles->watches = g_new0(struct watch, count);
    quantiles->watchers = g_new0(uint32_t, count);
    for (size_t i = 0; i < PERCENTILES; i++) {
        quantiles->least_watched[i] = INT64_MAX;
        quantiles->greatest_watched[i] = INT64_MIN;
    }
}

static void add_watch(struct quantiles *quantiles, uint32_t place)
{
    const struct search *search = search_at(quantiles, place);
    size_t watch = (size_t)search->group * PERCENTILES + search->percentile;
    quantiles->watches[watch] =
        (struct watch){word_of_integer(search->bracket.low),
                       (uint64_t)search->bracket.high - (uint64_t)search->bracket.low};
    quantiles->watchers[watch] = place + 1;
    int64_t *least = &quantiles->least_watched[search->percentile];
    int64_t *greatest = &quantiles->greatest_watched[search->percentile];
    *least = MIN(*least, search->bracket.low);
    *greatest = MAX(*greatest, search->bracket.high);
}

static void plan_pass(struct quantiles *quantiles)
{
    clear_watches(quantiles);
    struct budget spent = {0};
    for (uint32_t i = 0; i < quantiles->searches->len; i++) {
        struct search *search = search_at(quantiles, i);
        plan_search(search, i > 0 ? search - 1 : NULL, &spent);
        if (search->method == METHOD_HISTOGRAM || search->method == METHOD_COLLECT)
            add_watch(quantiles, i);
    }
    quantiles->candidates = g_new0(uint64_t, spent.candidates);
}

bool quantiles_next_pass(struct quantiles *quantiles)
{
    if (quantiles->groups)
        advance_searches(quantiles);
    else
        start_searches(quantiles);
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        g_array_set_size(quantiles->tallies[i], 0);
    g_clear_pointer(&quantiles->candidates, g_free);
    if (quantiles->searches->len > 0)
        plan_pass(quantiles);
    return quantiles->searches->len > 0;
}

struct distribution quantiles_of(const struct quantiles *quantiles, uint32_t group)
{
    return group < quantiles->group_count ? quantiles->groups[group] : (struct distribution){0};
}
