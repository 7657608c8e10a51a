#include "index/dumps/latest.h"

#include "index/query/spans.h"

struct search {
    struct latest_event *latest;
    struct spans *spans;
    int64_t moment;
};

/* Whether all of the block's threads have been seen later than it could show them. */
static bool is_outdated(const struct search *search, struct scan *scan, const struct block_ref *ref)
{
    g_auto(ColumnView) threads = column_open(ref, ref->block, COLUMN_THREAD);
    for (uint32_t code = 0; code < threads.dictionary_size; code++) {
        uint32_t feedlet = constants_feedlet(scan->constants, column_entry(&threads, code));
        const struct latest_event *known = &search->latest[feedlet];
        if (feedlet && selection_has_feedlet(&scan->selection, feedlet) &&
            (!known->ref || latest_seen(known, search->moment) <= ref->block->last_end))
            return false;
    }
    return true;
}

/* Of events that are both going on, the inner one says more. */
static bool is_fresher(const struct latest_event *event, const struct latest_event *known,
                       int64_t moment)
{
    int64_t lead = latest_seen(event, moment) - latest_seen(known, moment);
    return !known->ref || lead > 0 || (lead == 0 && event->ts > known->ts);
}

static void search_block(const struct search *search, struct scan *scan,
                         const struct block_ref *ref, bool is_end)
{
    const struct spans *spans = search->spans;
    if (block_first_ts(ref->block) > search->moment || !scan_may_match(scan, ref) ||
        is_outdated(search, scan, ref) ||
        !spans_load(search->spans, scan, ref, TS_LEAST, search->moment + 1, 0))
        return;
    for (uint32_t i = 0; i < spans->count; i++) {
        uint32_t feedlet = spans->feedlet_of_code[spans->thread_code[i]];
        struct latest_event event = {ref, spans->ts[i], spans->dur[i], rows_at(&scan->rows, i),
                                     is_end ? STATE_NONE : spans->state[i]};
        if (feedlet && feedlet != FEEDLET_NOT_SELECTED &&
            is_fresher(&event, &search->latest[feedlet], search->moment))
            search->latest[feedlet] = event;
    }
}

struct latest_event *latest_events(const struct snapshot *snapshot,
                                   const struct selection *selection, int64_t moment,
                                   struct progress *progress)
{
    struct selection any_time = *selection;
    struct selection any_event = SELECT_ALL;
    any_time.from = any_event.from;
    any_time.to = any_event.to;
    any_event.feedlets = selection->feedlets;
    g_autoptr(Scan) scan = scan_new(snapshot, &any_time);
    g_autoptr(Scan) ends = scan_new(snapshot, &any_event);
    g_autofree struct spans *spans = g_new(struct spans, 1);
    struct search search = {g_new0(struct latest_event, snapshot->feedlet_count + 1), spans,
                            moment};
    for (unsigned i = snapshot->block_count; i-- > 0 && !progress_is_cancelled(progress);) {
        const struct block_ref *ref = &snapshot->blocks[i];
        const char *name = current_type_name(ref->type->name);
        if (meaning_tells_state(ref->type->meaning))
            search_block(&search, scan, ref, false);
        else if (strcmp(name, "jdk.ThreadEnd") == 0 || strcmp(name, "jdk.VirtualThreadEnd") == 0)
            search_block(&search, ends, ref, true);
    }
    return search.latest;
}
