#include "index/compare/blame.h"

#include <math.h>

#define LEAST_ODDS_RATIO 1.5
#define AGREEMENT 2.0       /* evidence that only has to confirm other evidence */
#define BULK 0.8            /* nearly all of something */
#define GROSS_TOLERANCE 2.0 /* of a rate that there is nothing to hold against */
#define SCARCE_SAMPLES 10
#define OFTEN_INLINED 0.2

/* A method, with all that it calls. Its samples are those that no change accounts for yet. */
struct suspect {
    struct pair pair;
    double own_difference; /* of the stacks in which it is the last suspect */
    double evidence;       /* 0 unless it is significant */
    unsigned last_visit;   /* so that recursion counts once */
};

/* What the samples of the accused say of another name. */
struct relation {
    double below, as_caller, as_leaf; /* differences */
    double weight_below, depths;      /* for its mean depth */
};

struct inquiry {
    struct balance *balance;
    const struct blame_rules *rules;
    uint32_t name_count;
    struct suspect *suspects; /* by frame, as are the next two */
    struct relation *relations;
    bool *is_application;
    bool *has_application; /* by entry */
    struct pair unexplained;
    double least_difference, needed;
    unsigned visit;
    double inlined[SIDES]; /* the weight with which the accused was inlined */
};

/* Application code answers for the platform's that it calls, so only its frames are suspects. */
static bool is_suspect(const struct inquiry *inquiry, unsigned place, uint32_t frame)
{
    if (inquiry->has_application[place])
        return inquiry->is_application[frame];
    return frame_book_at(inquiry->balance->book, frame)->origin != FRAME_OF_GAP;
}

/* The suspect nearest to the leaf among the first `depth` levels, or 0. */
static uint32_t last_suspect(const struct inquiry *inquiry, unsigned place, uint32_t depth)
{
    const struct site *sites = balance_entry(inquiry->balance, place)->stack.sites;
    while (depth-- > 0)
        if (is_suspect(inquiry, place, sites[depth].frame))
            return sites[depth].frame;
    return 0;
}

static bool is_new_suspect(struct inquiry *inquiry, unsigned place, uint32_t frame)
{
    if (!is_suspect(inquiry, place, frame) || inquiry->suspects[frame].last_visit == inquiry->visit)
        return false;
    inquiry->suspects[frame].last_visit = inquiry->visit;
    return true;
}

static bool is_open(const struct inquiry *inquiry, unsigned place)
{
    return balance_entry(inquiry->balance, place)->verdict == VERDICT_NOISE &&
           (inquiry->has_application[place] || !inquiry->rules->needs_application);
}

static void count_entry(struct inquiry *inquiry, unsigned place, int sign)
{
    const struct entry *entry = balance_entry(inquiry->balance, place);
    inquiry->visit++;
    amount_add(&inquiry->unexplained.sides[entry->side], &entry->amount, sign);
    for (uint32_t level = 0; level < entry->stack.depth; level++) {
        uint32_t frame = entry->stack.sites[level].frame;
        if (is_new_suspect(inquiry, place, frame))
            amount_add(&inquiry->suspects[frame].pair.sides[entry->side], &entry->amount, sign);
    }
    inquiry->suspects[last_suspect(inquiry, place, entry->stack.depth)].own_difference +=
        sign * entry_difference(inquiry->balance, entry);
}

static struct pair pair_without(const struct pair *whole, const struct pair *part)
{
    struct pair rest = *whole;
    for (enum side side = 0; side < SIDES; side++)
        amount_add(&rest.sides[side], &part->sides[side], -1);
    return rest;
}

static double evidence_against_rest(const struct inquiry *inquiry, const struct pair *pair,
                                    enum side low)
{
    const struct balance *balance = inquiry->balance;
    enum side high = other_side(low);
    double sign = low == BEFORE ? 1 : -1;
    struct pair rest = pair_without(&inquiry->unexplained, pair);
    if (pair->sides[high].weight * rest.sides[low].weight <
        LEAST_ODDS_RATIO * pair->sides[low].weight * rest.sides[high].weight)
        return 0;
    double share =
        sign * share_evidence(pair, &rest, balance->exposures, inquiry->rules->tolerance);
    /* One change lowers all other shares, so the rate must agree. It also settles near ties. */
    double rate = sign * rate_evidence(pair, balance->exposures, inquiry->rules->rate_tolerance);
    return share >= inquiry->needed && rate >= AGREEMENT ? share + MIN(rate, share) / 10 : 0;
}

/* Where there is no rest to speak of, as when no lock was contended before. */
static double evidence_alone(const struct inquiry *inquiry, const struct pair *pair, enum side low)
{
    const struct balance *balance = inquiry->balance;
    struct pair others = pair_without(&balance->total, pair);
    double part = balance_difference(balance, pair) / balance_difference(balance, &balance->total);
    const struct pair *yardstick = part >= BULK ? &others : &balance->total;
    if (balance->basis == BASIS_SHARE ||
        pair_effective_count(yardstick, balance->exposures, low) >= SCARCE_SAMPLES)
        return 0;
    double tolerance = MAX(GROSS_TOLERANCE, inquiry->rules->tolerance);
    double evidence = fabs(rate_evidence(pair, balance->exposures, tolerance));
    return evidence >= inquiry->needed ? evidence : 0;
}

/*
 * A slower host or a heavier load raises all rates, so a suspect is held against the rest. One that
 * is nearly everything, such as a thread's main loop, answers only for its own work.
 */
static double judge(const struct inquiry *inquiry, const struct suspect *suspect)
{
    const struct pair *pair = &suspect->pair;
    double difference = balance_difference(inquiry->balance, pair);
    if (!(fabs(difference) > inquiry->least_difference))
        return 0;
    enum side low = difference > 0 ? BEFORE : AFTER;
    bool is_own = inquiry->rules->blames_bulk && suspect->own_difference / difference >= BULK;
    bool is_bulk = pair->sides[low].weight > BULK * inquiry->unexplained.sides[low].weight;
    double evidence = is_own || !is_bulk ? evidence_against_rest(inquiry, pair, low) : 0;
    if (is_own)
        evidence = MAX(evidence, evidence_alone(inquiry, pair, low));
    return copysign(evidence, difference);
}

/* Judges every suspect, and returns the one with the most evidence, or 0. */
static uint32_t find_surest(struct inquiry *inquiry)
{
    uint32_t surest = 0;
    for (uint32_t frame = 1; frame < inquiry->name_count; frame++) {
        struct suspect *suspect = &inquiry->suspects[frame];
        suspect->evidence = judge(inquiry, suspect);
        if (fabs(suspect->evidence) > fabs(inquiry->suspects[surest].evidence))
            surest = frame;
    }
    return surest;
}

/* Finds the outermost level at which the frame is a suspect in an open entry. */
static bool find_level(const struct inquiry *inquiry, unsigned place, uint32_t frame,
                       uint32_t *level)
{
    const struct named_stack *stack = &balance_entry(inquiry->balance, place)->stack;
    if (!is_open(inquiry, place) || !is_suspect(inquiry, place, frame))
        return false;
    for (*level = 0; *level < stack->depth; ++*level)
        if (stack->sites[*level].frame == frame)
            return true;
    return false;
}

static void relate_entry(struct inquiry *inquiry, unsigned place, uint32_t level)
{
    const struct entry *entry = balance_entry(inquiry->balance, place);
    const struct site *sites = entry->stack.sites;
    double difference = entry_difference(inquiry->balance, entry);
    if (sites[level].type == FRAME_INLINED)
        inquiry->inlined[entry->side] += entry->amount.weight;
    inquiry->relations[last_suspect(inquiry, place, level)].as_caller += difference;
    inquiry->relations[sites[entry->stack.depth - 1].frame].as_leaf += difference;
    inquiry->visit++;
    for (uint32_t deeper = level; deeper < entry->stack.depth; deeper++) {
        if (!is_new_suspect(inquiry, place, sites[deeper].frame))
            continue;
        struct relation *relation = &inquiry->relations[sites[deeper].frame];
        relation->below += difference;
        relation->weight_below += fabs(difference);
        relation->depths += fabs(difference) * (deeper - level);
    }
}

static void relate(struct inquiry *inquiry, uint32_t accused)
{
    memset(inquiry->relations, 0, inquiry->name_count * sizeof *inquiry->relations);
    inquiry->inlined[BEFORE] = inquiry->inlined[AFTER] = 0;
    for (unsigned place = 0, level; place < inquiry->balance->entries->len; place++)
        if (find_level(inquiry, place, accused, &level))
            relate_entry(inquiry, place, level);
}

/* The part of the higher figure that the lower one is. */
static double constant_part(const struct balance *balance, const struct pair *pair)
{
    double before = balance_figure(balance, pair, BEFORE),
           after = balance_figure(balance, pair, AFTER);
    return MIN(before, after) / MAX(before, after);
}

/* Whether a callee has nearly all of the difference, or a good part with less that is constant. */
static bool explains(const struct inquiry *inquiry, uint32_t callee, uint32_t caller)
{
    const struct suspect *inner = &inquiry->suspects[callee], *outer = &inquiry->suspects[caller];
    if (inner->evidence * outer->evidence <= 0)
        return false;
    double part = inquiry->relations[callee].below / inquiry->relations[caller].below;
    return part >= BULK ||
           (part >= 1.0 / 3 && constant_part(inquiry->balance, &inner->pair) <
                                   0.7 * constant_part(inquiry->balance, &outer->pair));
}

static uint32_t narrow_down(struct inquiry *inquiry, uint32_t accused)
{
    relate(inquiry, accused);
    uint32_t deepest = accused;
    double greatest_depth = 0;
    for (uint32_t frame = 1; frame < inquiry->name_count; frame++) {
        const struct relation *relation = &inquiry->relations[frame];
        if (relation->depths > greatest_depth * relation->weight_below &&
            explains(inquiry, frame, accused)) {
            deepest = frame;
            greatest_depth = relation->depths / relation->weight_below;
        }
    }
    if (deepest != accused)
        relate(inquiry, deepest);
    return deepest;
}

/* Finds the caller and the leaf that have most of the difference; 0 where none has. */
static void find_neighbours(const struct inquiry *inquiry, uint32_t accused, uint32_t *caller,
                            uint32_t *leaf)
{
    double difference = inquiry->relations[accused].below;
    double most_as_caller = 0.5, most_as_leaf = 1.0 / 3;
    *caller = *leaf = 0;
    for (uint32_t frame = 1; frame < inquiry->name_count; frame++) {
        const struct relation *relation = &inquiry->relations[frame];
        if (relation->as_caller / difference > most_as_caller) {
            most_as_caller = relation->as_caller / difference;
            *caller = frame;
        }
        if (relation->as_leaf / difference > most_as_leaf) {
            most_as_leaf = relation->as_leaf / difference;
            *leaf = frame == accused ? 0 : frame;
        }
    }
}

/* An inlined method's samples are often put down to its caller, in one run and not the next. */
static bool has_moved(const struct inquiry *inquiry, uint32_t accused, uint32_t caller)
{
    bool may_be_inlined = false;
    for (enum side side = 0; side < SIDES; side++)
        may_be_inlined |= inquiry->inlined[side] >=
                          OFTEN_INLINED * inquiry->suspects[accused].pair.sides[side].weight;
    return caller && may_be_inlined &&
           inquiry->suspects[caller].own_difference / inquiry->relations[accused].below < -0.5;
}

static void set_aside(struct inquiry *inquiry, uint32_t accused, uint32_t caller,
                      enum verdict verdict)
{
    for (unsigned place = 0, level; place < inquiry->balance->entries->len; place++) {
        struct entry *entry = balance_entry(inquiry->balance, place);
        if (find_level(inquiry, place, accused, &level) ||
            (verdict == VERDICT_MOVED && is_open(inquiry, place) &&
             last_suspect(inquiry, place, entry->stack.depth) == caller)) {
            count_entry(inquiry, place, -1);
            entry->verdict = verdict;
        }
    }
    /* Rounding may have left some. */
    inquiry->suspects[accused].pair = (struct pair){0};
}

static const char *name_of(const struct inquiry *inquiry, uint32_t frame)
{
    return frame ? frame_book_at(inquiry->balance->book, frame)->name : NULL;
}

/*
 * Threads that are always busy pay for a slower method by doing less of everything else. So the
 * method's cost is taken for as much other work as there was before, if that can be told.
 */
static double impact_of(const struct balance *balance, const struct pair *pair,
                        const struct pair *rest)
{
    double after = balance_figure(balance, pair, AFTER);
    if (pair_effective_count(rest, balance->exposures, BEFORE) >= SCARCE_SAMPLES &&
        pair_effective_count(rest, balance->exposures, AFTER) >= SCARCE_SAMPLES)
        after *= balance_figure(balance, rest, BEFORE) / balance_figure(balance, rest, AFTER);
    return (after - balance_figure(balance, pair, BEFORE)) /
           balance_figure(balance, &balance->total, BEFORE);
}

/* Each change was found among the later ones; this holds each against what has not changed. */
static void weigh_changes(const struct inquiry *inquiry, GArray *changes, const GArray *pairs)
{
    const struct balance *balance = inquiry->balance;
    for (unsigned i = 0; i < changes->len; i++) {
        struct change *change = &g_array_index(changes, struct change, i);
        const struct pair *pair = &g_array_index(pairs, struct pair, i);
        double evidence = share_evidence(pair, &inquiry->unexplained, balance->exposures,
                                         inquiry->rules->tolerance);
        if (evidence / change->evidence > 1)
            change->evidence = evidence;
        change->impact = impact_of(balance, pair, &inquiry->unexplained);
    }
}

static struct change convict(struct inquiry *inquiry, uint32_t accused)
{
    const struct suspect *suspect = &inquiry->suspects[accused];
    uint32_t caller, leaf;
    find_neighbours(inquiry, accused, &caller, &leaf);
    struct change change = {.verdict = suspect->evidence > 0 ? VERDICT_MORE : VERDICT_LESS,
                            .name = name_of(inquiry, accused),
                            .leaf = name_of(inquiry, leaf),
                            .caller = name_of(inquiry, caller),
                            .basis = inquiry->balance->basis,
                            .evidence = suspect->evidence};
    if (has_moved(inquiry, accused, caller))
        change.verdict = VERDICT_MOVED;
    for (enum side side = 0; side < SIDES; side++)
        change.figures[side] = balance_figure(inquiry->balance, &suspect->pair, side);
    set_aside(inquiry, accused, caller, change.verdict);
    return change;
}

static void count_entries(struct inquiry *inquiry)
{
    const struct balance *balance = inquiry->balance;
    for (uint32_t frame = 1; frame < inquiry->name_count; frame++)
        inquiry->is_application[frame] =
            frame_book_at(balance->book, frame)->origin == FRAME_OF_APPLICATION;
    for (unsigned place = 0; place < balance->entries->len; place++) {
        inquiry->has_application[place] =
            first_application_frame(balance->book, balance_entry(balance, place)->stack) != NULL;
        if (is_open(inquiry, place))
            count_entry(inquiry, place, 1);
    }
}

/* Only a name that is heavy enough to differ by the least difference has a chance to mislead. */
static void set_bars(struct inquiry *inquiry)
{
    const struct balance *balance = inquiry->balance;
    double total = MAX(balance_figure(balance, &balance->total, BEFORE),
                       balance_figure(balance, &balance->total, AFTER));
    inquiry->least_difference =
        MAX(inquiry->rules->least_share * total,
            balance->basis == BASIS_SHARE ? 0 : inquiry->rules->least_difference);
    size_t tests = 0;
    for (uint32_t frame = 1; frame < inquiry->name_count; frame++) {
        const struct pair *pair = &inquiry->suspects[frame].pair;
        tests += MAX(balance_figure(balance, pair, BEFORE), balance_figure(balance, pair, AFTER)) >
                 inquiry->least_difference;
    }
    inquiry->needed = evidence_needed(tests);
}

GArray *blame(struct balance *balance, const struct blame_rules *rules)
{
    uint32_t count = frame_book_size(balance->book);
    g_autofree struct suspect *suspects = g_new0(struct suspect, count);
    g_autofree struct relation *relations = g_new(struct relation, count);
    g_autofree bool *is_application = g_new0(bool, count);
    g_autofree bool *has_application = g_new(bool, balance->entries->len);
    struct inquiry inquiry = {balance,
                              rules,
                              count,
                              suspects,
                              relations,
                              is_application,
                              .has_application = has_application};
    count_entries(&inquiry);
    set_bars(&inquiry);
    GArray *changes = g_array_new(false, false, sizeof(struct change));
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(struct pair));
    for (uint32_t surest;
         !progress_is_cancelled(rules->progress) && (surest = find_surest(&inquiry));) {
        uint32_t accused = narrow_down(&inquiry, surest);
        g_array_append_val(pairs, suspects[accused].pair);
        struct change change = convict(&inquiry, accused);
        g_array_append_val(changes, change);
    }
    weigh_changes(&inquiry, changes, pairs);
    return changes;
}
