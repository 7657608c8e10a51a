#include "index/findings/threads/holder.h"

enum {
    PROBES = 32,
    MOST_EVENTS_A_TYPE = 4000 /* in one hold */
};

/* A waiter needs a while to wake, and a sampler looks only now and then. */
#define WAKING_TIME (25 * MILLISECOND)
#define SAMPLING_GAP (30 * MILLISECOND)

/* What each sign that a thread held the lock is worth. */
enum {
    SCORE_TIMING = 2,  /* its activity ended just as the lock was let go */
    SCORE_RELATED = 3, /* it was in the lock's class, or in that of the waiters */
    SCORE_CHAIN = 4    /* it handed the lock on, or was the last to get it */
};

/* A stretch in which threads waited and none of them got the lock. */
struct hold {
    int64_t from, to;
    const struct lock_wait *before; /* its thread got the lock at `from`; may be NULL */
    const struct lock_wait *after;  /* its thread got the lock at `to` */
};

/* A stack's frame that is likeliest to have taken the lock. */
struct holding_frame {
    struct location site;
    bool is_related;
};

/* One thread in one method, during a hold and a little after. */
struct suspect {
    uint32_t feedlet;
    struct holding_frame frame;
    uint64_t stack;
    const struct event_type *type;
    int64_t covered;  /* of the hold */
    int64_t last_end; /* of all its events */
    int64_t long_end; /* of one event that covers most of the hold; or 0 */
    bool is_sampled;
    int score;
};

struct search {
    struct context *context;
    const GArray *waits;
    char *lock_prefix, *waiter_prefix; /* classes, each with a dot after it */
    GHashTable *frame_by_stack;
};

static const struct lock_wait *wait_at(const struct search *search, unsigned index)
{
    return &g_array_index(search->waits, struct lock_wait, index);
}

/* The hold at a moment of one wait. */
static struct hold hold_at(const struct search *search, const struct lock_wait *wait, int64_t ts)
{
    struct hold hold = {.from = wait->from, .after = wait};
    for (unsigned i = 0; i < search->waits->len; i++) {
        const struct lock_wait *other = wait_at(search, i);
        if (other->address != wait->address)
            continue;
        if (other->to <= ts) {
            hold.before = !hold.before || other->to > hold.before->to ? other : hold.before;
        } else {
            hold.from = MIN(hold.from, other->from);
            hold.after = other->to < hold.after->to ? other : hold.after;
        }
    }
    if (hold.before && hold.before->to < hold.from)
        hold.before = NULL;
    hold.from = hold.before ? hold.before->to : hold.from;
    hold.to = hold.after->to;
    return hold;
}

static bool was_waiting(const struct search *search, const struct hold *hold, uint32_t feedlet)
{
    int64_t middle = hold->from + (hold->to - hold->from) / 2;
    for (unsigned i = 0; i < search->waits->len; i++) {
        const struct lock_wait *wait = wait_at(search, i);
        if (wait->feedlet == feedlet && wait->address == hold->after->address &&
            wait->from <= middle && middle < wait->to)
            return true;
    }
    return false;
}

static const struct location *first_frame_in(const GArray *frames, const char *prefix)
{
    for (unsigned i = 0; prefix && i < frames->len; i++) {
        const struct location *frame = &g_array_index(frames, struct location, i);
        if (frame->is_application && g_str_has_prefix(frame->method, prefix))
            return frame;
    }
    return NULL;
}

static struct holding_frame holding_frame_of(struct search *search, uint64_t stack)
{
    struct holding_frame *known =
        g_hash_table_lookup(search->frame_by_stack, GSIZE_TO_POINTER(stack));
    if (known)
        return *known;
    g_autoptr(GArray) frames = context_frames(search->context, stack);
    const struct location *related = first_frame_in(frames, search->lock_prefix);
    related = related ? related : first_frame_in(frames, search->waiter_prefix);
    struct holding_frame frame = {related ? *related : context_site(search->context, stack),
                                  related != NULL};
    g_hash_table_insert(search->frame_by_stack, GSIZE_TO_POINTER(stack),
                        g_memdup2(&frame, sizeof frame));
    return frame;
}

static guint hash_suspect(gconstpointer pointer)
{
    const struct suspect *suspect = pointer;
    return suspect->feedlet * 31 + g_direct_hash(suspect->frame.site.method);
}

static gboolean are_suspects_equal(gconstpointer left, gconstpointer right)
{
    const struct suspect *one = left, *other = right;
    return one->feedlet == other->feedlet && one->frame.site.method == other->frame.site.method;
}

static void note_event(struct search *search, const struct hold *hold, struct reading *reading,
                       GHashTable *suspects)
{
    struct suspect seen = {.feedlet = reading_feedlet(reading),
                           .stack = reading_stack(reading),
                           .type = reading->type,
                           .is_sampled = reading->dur == 0};
    if (!seen.feedlet || !seen.stack)
        return;
    seen.frame = holding_frame_of(search, seen.stack);
    int64_t end = reading->ts + reading->dur;
    int64_t covered = MIN(end, hold->to) - MAX(reading->ts, hold->from);
    covered = seen.is_sampled && covered >= 0 ? SAMPLING_GAP : MAX(covered, 0);
    struct suspect *suspect = g_hash_table_lookup(suspects, &seen);
    if (!suspect)
        g_hash_table_add(suspects, suspect = g_memdup2(&seen, sizeof seen));
    if (covered > suspect->covered) {
        seen.covered = suspect->covered;
        seen.last_end = suspect->last_end;
        *suspect = seen;
    }
    suspect->covered += covered;
    suspect->last_end = MAX(suspect->last_end, end);
    if (!seen.is_sampled && covered > (hold->to - hold->from) / 2)
        suspect->long_end = end;
}

/* It looks past the hold's end, to tell who stopped with it from who merely went on. */
static GHashTable *gather_suspects(struct search *search, const struct hold *hold)
{
    GHashTable *suspects = g_hash_table_new_full(hash_suspect, are_suspects_equal, g_free, NULL);
    const GPtrArray *types = search->context->snapshot->types;
    for (unsigned i = 0; i < types->len; i++) {
        const struct event_type *type = types->pdata[i];
        if (!meaning_tells_state(type->meaning) || type->meaning->is_pause)
            continue;
        g_autoptr(Reading) reading = reading_open_during(
            search->context, type->name, hold->from, saturating_add(hold->to, 2 * SAMPLING_GAP));
        if (type->meaning->state >= STATE_WAITING)
            reading->least_dur = MAX((hold->to - hold->from) / 100, 1);
        for (unsigned count = 0; count < MOST_EVENTS_A_TYPE && reading_next(reading); count++)
            note_event(search, hold, reading, suspects);
    }
    return suspects;
}

/* How long before the hand-over its activity ended; INT64_MAX if it did not end with the hold. */
static int64_t lead_time(const struct suspect *suspect, const struct hold *hold)
{
    int64_t lead = hold->to - (suspect->long_end ? suspect->long_end : suspect->last_end);
    int64_t allowed = MIN(WAKING_TIME, (hold->to - hold->from) / 4);
    return lead >= 0 && lead <= allowed + (suspect->is_sampled ? SAMPLING_GAP : 0) ? lead
                                                                                   : INT64_MAX;
}

/* The holder as far as the waits alone show it. A park that ends may have to be repeated. */
static struct suspect chain_suspect(const struct search *search, const struct hold *hold)
{
    struct suspect suspect = {.feedlet = hold->after->previous_owner};
    if (!suspect.feedlet && hold->before && !was_waiting(search, hold, hold->before->feedlet))
        suspect.feedlet = hold->before->feedlet;
    if (hold->before && hold->before->feedlet == suspect.feedlet)
        suspect.frame.site = context_site(search->context, hold->before->stack);
    suspect.score = suspect.feedlet ? SCORE_CHAIN : 0;
    return suspect;
}

static int score_of(const struct suspect *suspect, const struct hold *hold, uint32_t chained)
{
    if (suspect->covered <= (hold->to - hold->from) / (suspect->is_sampled ? 8 : 4))
        return 0;
    bool is_timely = lead_time(suspect, hold) != INT64_MAX;
    int score = (suspect->frame.is_related ? SCORE_RELATED : 0) + (is_timely ? SCORE_TIMING : 0);
    if (suspect->feedlet == chained)
        return SCORE_CHAIN + score;
    return is_timely && suspect->frame.site.is_application ? score : 0;
}

/* A total order, so that the answer does not depend on that of a hash table. */
static bool is_likelier(const struct suspect *one, const struct suspect *other,
                        const struct hold *hold)
{
    if (one->score != other->score)
        return one->score > other->score;
    if (one->feedlet != other->feedlet && lead_time(one, hold) != lead_time(other, hold))
        return lead_time(one, hold) < lead_time(other, hold);
    return one->covered != other->covered ? one->covered > other->covered
                                          : one->stack > other->stack;
}

/* Its score is 0 if nothing points to anybody. */
static struct suspect likeliest_holder(struct search *search, const struct hold *hold)
{
    struct suspect best = chain_suspect(search, hold);
    uint32_t chained = best.feedlet;
    g_autoptr(GHashTable) suspects = gather_suspects(search, hold);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, suspects);
    for (gpointer key; g_hash_table_iter_next(&iterator, &key, NULL);) {
        struct suspect *suspect = key;
        suspect->score = score_of(suspect, hold, chained);
        if (suspect->score > 0 && is_likelier(suspect, &best, hold) &&
            !was_waiting(search, hold, suspect->feedlet))
            best = *suspect;
    }
    return best;
}

struct probe {
    struct hold hold;
    struct suspect holder;
};

static struct suspect holder_of_probe(struct search *search, const struct probe *probes,
                                      unsigned index)
{
    for (unsigned earlier = 0; earlier < index; earlier++)
        if (probes[earlier].hold.after == probes[index].hold.after)
            return probes[earlier].holder;
    return likeliest_holder(search, &probes[index].hold);
}

/* The places are not quite evenly spaced, lest they fall in step with a periodic hold. */
static void probe_waits(struct search *search, struct probe *probes)
{
    double total = 0, passed = 0;
    for (unsigned i = 0; i < search->waits->len; i++)
        total += (double)(wait_at(search, i)->to - wait_at(search, i)->from);
    const struct lock_wait *wait = wait_at(search, 0);
    const struct lock_wait *last = wait_at(search, search->waits->len - 1);
    for (unsigned i = 0; i < PROBES; i++) {
        double place = (i + (i * 13 % PROBES + 0.5) / PROBES) * total / PROBES;
        for (; wait != last && passed + (double)(wait->to - wait->from) <= place; wait++)
            passed += (double)(wait->to - wait->from);
        probes[i].hold = hold_at(search, wait, wait->from + (int64_t)(place - passed));
        probes[i].holder = holder_of_probe(search, probes, i);
    }
}

/* Timing alone is a coincidence until it has been seen in several holds. */
static enum strength strength_of(const struct probe *probes, const struct holder *holder)
{
    g_autoptr(GHashTable) holds = g_hash_table_new(NULL, NULL);
    int best = 0;
    for (unsigned i = 0; i < PROBES; i++) {
        const struct suspect *suspect = &probes[i].holder;
        if (holder->feedlet ? suspect->feedlet == holder->feedlet
                            : suspect->frame.site.method == holder->site.method) {
            best = MAX(best, suspect->score);
            g_hash_table_add(holds, (gpointer)probes[i].hold.after);
        }
    }
    if (best >= SCORE_CHAIN + SCORE_RELATED && probes[0].hold.after->previous_owner)
        return STRENGTH_CERTAIN;
    if (best >= SCORE_CHAIN)
        return STRENGTH_LIKELY;
    return g_hash_table_size(holds) >= 3 ? STRENGTH_POSSIBLE : STRENGTH_NONE;
}

/* Takes the hold and the activity from the longest hold that agrees with the verdict. */
static void choose_example(const struct probe *probes, const char *method, struct holder *holder)
{
    for (unsigned i = 0; i < PROBES; i++) {
        const struct hold *hold = &probes[i].hold;
        const struct suspect *suspect = &probes[i].holder;
        if ((holder->feedlet && suspect->feedlet != holder->feedlet) ||
            (method && suspect->frame.site.method != method) ||
            hold->to - hold->from < holder->to - holder->from)
            continue;
        holder->from = hold->from, holder->to = hold->to;
        if (method && (suspect->stack || !holder->stack)) {
            holder->site = suspect->frame.site;
            holder->stack = suspect->stack;
            holder->type = suspect->type;
        }
    }
}

static struct holder count_votes(const struct probe *probes)
{
    g_autoptr(Sums) by_thread = sums_new();
    g_autoptr(Sums) by_method = sums_new();
    for (unsigned i = 0; i < PROBES; i++)
        if (probes[i].holder.feedlet)
            sums_add_by_thread(
                by_thread, (struct sums_item){.weight = 1, .feedlet = probes[i].holder.feedlet});
    const struct sums_entry *thread = sums_majority(by_thread, PROBES);
    struct holder holder = {.feedlet = thread ? thread->heaviest.feedlet : 0,
                            .thread_share = thread ? (double)thread->sum / PROBES : 0,
                            .takes_turns = !thread && by_thread->sum > PROBES * 3 / 4};
    for (unsigned i = 0; i < PROBES; i++) {
        const char *method = probes[i].holder.frame.site.method;
        if (method && (!thread || probes[i].holder.feedlet == holder.feedlet))
            sums_add(by_method, sums_key(method), (struct sums_item){.weight = 1, .label = method});
    }
    const struct sums_entry *method = sums_majority(by_method, MAX(by_method->sum, PROBES / 2));

    choose_example(probes, method ? method->heaviest.label : NULL, &holder);
    holder.strength = thread || method ? strength_of(probes, &holder) : STRENGTH_NONE;
    return holder.strength ? holder : (struct holder){.from = holder.from, .to = holder.to};
}

static char *class_prefix_of(const char *method)
{
    const char *dot = method ? strrchr(method, '.') : NULL;
    return dot ? g_strndup(method, (size_t)(dot + 1 - method)) : NULL;
}

struct holder holder_find(struct context *context, const char *lock_class, const GArray *waits)
{
    const struct lock_wait *any = &g_array_index(waits, struct lock_wait, waits->len / 2);
    g_autofree char *lock_prefix = g_strconcat(lock_class, ".", NULL);
    g_autofree char *waiter_prefix = class_prefix_of(context_site(context, any->stack).method);
    g_autoptr(GHashTable) frames = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct search search = {context, waits, lock_prefix, waiter_prefix, frames};
    struct probe probes[PROBES];
    probe_waits(&search, probes);
    return count_votes(probes);
}
