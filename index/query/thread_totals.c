#include "index/query/thread_totals.h"

#include "index/query/spans.h"
#include "index/workers.h"

struct adder {
    struct visitor visitor;
    struct thread_total *totals; /* shared, since there can be millions */
    const struct total_places *places;
    GMutex *lock;
    struct spans *spans;
};

void thread_total_add(struct thread_total *sum, const struct thread_total *total)
{
    sum->events += total->events;
    sum->samples += total->samples;
    sum->longest = MAX(sum->longest, total->longest);
    for (enum state state = 0; state < STATE_COUNT; state++)
        sum->time[state] = saturating_add(sum->time[state], total->time[state]);
}

static void add_spans(struct thread_total *by_code, const struct spans *spans,
                      const struct selection *selection, bool are_samples)
{
    for (uint32_t i = 0; i < spans->count; i++) {
        struct thread_total *total = &by_code[spans->thread_code[i]];
        int64_t ts = spans->ts[i];
        int64_t end = ts + MAX(spans->dur[i], 0);
        if (ts < selection->from && end <= selection->from)
            continue;
        int64_t events = spans->is_summary ? spans->events[i] : ts >= selection->from;
        int64_t longest = spans->is_summary ? spans->longest[i] : spans->dur[i];
        int64_t time =
            spans->is_summary ? spans->busy[i] : MIN(end, selection->to) - MAX(ts, selection->from);
        total->events += events;
        total->samples += are_samples && spans->state[i] == STATE_RUNNING ? events : 0;
        total->longest = MAX(total->longest, longest);
        total->time[spans->state[i]] = saturating_add(total->time[spans->state[i]], time);
    }
}

static void add_to_thread(const struct adder *adder, uint32_t feedlet,
                          const struct thread_total *total)
{
    const struct total_places *places = adder->places;
    thread_total_add(&adder->totals[places ? places->of_feedlet[feedlet] : feedlet], total);
    if (places)
        places->is_present[feedlet] |= total->events > 0 || total->longest > 0;
}

static void add_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct adder *adder = (struct adder *)visitor;
    const struct selection *selection = &scan->selection;
    if (!adder->spans)
        adder->spans = g_new(struct spans, 1);
    const struct spans *spans = adder->spans;
    /* A summary's sums are exact, but it cannot be cut at the ends of the range. */
    bool is_inside =
        block_first_ts(ref->block) >= selection->from && ref->block->last_end < selection->to;
    if (!spans_load(adder->spans, scan, ref, selection->from, selection->to,
                    is_inside ? INT64_MAX : 0))
        return;
    g_autofree struct thread_total *by_code = g_new0(struct thread_total, spans->code_count);
    add_spans(by_code, spans, selection, ref->type->meaning->is_sample);
    for (uint32_t code = 0; !selection_counts(selection, ref->type) && code < spans->code_count;
         code++)
        by_code[code].events = 0;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(adder->lock);
    for (uint32_t code = 0; code < spans->code_count; code++)
        if (spans->feedlet_of_code[code] != FEEDLET_NOT_SELECTED)
            add_to_thread(adder, spans->feedlet_of_code[code], &by_code[code]);
}

struct thread_total *thread_totals_compute(const struct snapshot *snapshot,
                                           const struct selection *selection,
                                           const struct total_places *places,
                                           struct progress *progress)
{
    g_autofree struct thread_total *totals =
        g_new0(struct thread_total, places ? places->count : (size_t)snapshot->feedlet_count + 1);
    GMutex lock;
    g_mutex_init(&lock);
    struct adder adders[MOST_WORKERS];
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        adders[i] = (struct adder){
            .visitor = {add_block}, .totals = totals, .places = places, .lock = &lock};
    bool is_whole = scan_in_parallel(snapshot, selection, EACH_VISITOR(adders), progress);
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        g_free(adders[i].spans);
    g_mutex_clear(&lock);
    return is_whole ? g_steal_pointer(&totals) : NULL;
}
