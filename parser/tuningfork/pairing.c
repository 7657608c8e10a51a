#include "parser/tuningfork/pairing.h"

enum {
    /* Of more open starts than this, the older half is given up as unfinished. */
    MOST_OPEN_STARTS = 1 << 16,
    EDGES_PER_BATCH = 1 << 18
};

/* These go through the sorter like timers: stretches of lost events, and feedlets' GC intervals. */
#define GAP_TIMER (NO_TIMER - 1)
#define COLLECTION_TIMER (NO_TIMER - 2)

#define WHOLE_FEED UINT32_MAX

struct feedlet_state {
    int64_t next_sequence, last_tick;
    uint32_t gaps;
    bool is_in_gap;
    uint32_t thread, thread_batch; /* its constant, and the batch that has it */
};

struct pairing {
    struct feed *feed;
    GArray *feedlets;          /* struct feedlet_state */
    GPtrArray *stacks;         /* each a GArray of open starts */
    struct id_table stack_ids; /* by timer and feedlet, to index + 1 */
    struct edge_sorter *sorter;
    struct edge_sorter *taken; /* the one that is being emptied, if any */
    int64_t ripe_tick;         /* edges up to this have had their wait for earlier ones */
    uint32_t gaps, open_gaps;  /* of all feedlets, as far as the sorter has got */
    int64_t first_tick, last_tick, lost_chunks;
    struct batch *batch;
    uint32_t batch_number;
    uint64_t events_before; /* the batch's first */
};

struct pairing *pairing_new(struct feed *feed)
{
    struct pairing *pairing = g_atomic_rc_box_new0(struct pairing);
    *pairing =
        (struct pairing){.feed = feed_ref(feed),
                         .feedlets = g_array_new(false, false, sizeof(struct feedlet_state)),
                         .stacks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         .sorter = edge_sorter_new(),
                         .first_tick = INT64_MAX,
                         .last_tick = INT64_MIN,
                         .ripe_tick = INT64_MIN};
    return pairing;
}

struct pairing *pairing_ref(struct pairing *pairing)
{
    return g_atomic_rc_box_acquire(pairing);
}

static void pairing_clear(struct pairing *pairing)
{
    edge_sorter_free(pairing->sorter);
    id_table_clear(&pairing->stack_ids);
    g_ptr_array_unref(pairing->stacks);
    g_clear_pointer(&pairing->taken, edge_sorter_free);
    g_array_unref(pairing->feedlets);
    feed_unref(pairing->feed);
}

void pairing_unref(struct pairing *pairing)
{
    g_atomic_rc_box_release_full(pairing, (GDestroyNotify)pairing_clear);
}

static struct feedlet_state *state_of(const struct pairing *pairing, uint32_t feedlet)
{
    return &g_array_index(pairing->feedlets, struct feedlet_state, feedlet);
}

static const struct timer *timer_of(const struct pairing *pairing, const struct edge *edge)
{
    static const struct timer collections = {.is_gc = true};
    return edge->timer == COLLECTION_TIMER
               ? &collections
               : &g_array_index(pairing->feed->timers, struct timer, edge->timer);
}

static uint32_t thread_of(struct pairing *pairing, const struct edge *edge)
{
    struct feedlet_state *state = state_of(pairing, edge->feedlet);
    if (state->thread_batch != pairing->batch_number) {
        state->thread = feed_add_thread(pairing->feed, pairing->batch, edge->feedlet);
        state->thread_batch = pairing->batch_number;
    }
    return state->thread;
}

/* The row is in the start's feedlet, and shares the stop's event_id. */
static void add_row(struct pairing *pairing, uint32_t layout, const struct edge *start,
                    const struct edge *stop, const uint64_t *own)
{
    struct event_block *block = &pairing->batch->blocks[layout];
    const struct layout *columns = pairing->feed->layouts->pdata[layout];
    uint64_t *row = batch_begin_event(pairing->batch, block);
    const size_t stride = block->capacity;
    int64_t ts = feed_time(pairing->feed, start->tick);
    int64_t dur = feed_time(pairing->feed, stop->tick) - ts;
    row[COLUMN_TS * stride] = (uint64_t)ts;
    row[COLUMN_DUR * stride] = (uint64_t)CLAMP(dur, 0, DUR_GREATEST);
    row[COLUMN_THREAD * stride] = layout == LAYOUT_GC_PAUSE ? 0 : thread_of(pairing, start);
    row[COLUMN_FIELDS * stride] = own[0];
    if (columns->column_count > COLUMN_FIELDS + 1)
        row[(COLUMN_FIELDS + 1) * stride] = own[1];
    batch_end_derived_event(block, stop->ordinal - pairing->events_before);
}

static void add_unpaired(struct pairing *pairing, const struct edge *edge)
{
    if (edge->timer == COLLECTION_TIMER)
        return;
    uint64_t name = batch_add_text(pairing->batch, timer_of(pairing, edge)->name);
    uint64_t status = batch_add_text(pairing->batch, edge->is_stop ? "unmatched" : "unfinished");
    add_row(pairing, LAYOUT_UNPAIRED, edge, edge, (const uint64_t[]){name, status});
}

static void add_gc_pause(struct pairing *pairing, const struct edge *start, const struct edge *stop)
{
    static const char *const reasons[] = {"Unknown", "Collector phase", "Requested by the program",
                                          "Out of space", "Internal"};
    uint64_t name = batch_add_text(pairing->batch, "GC");
    uint64_t cause = start->reason < G_N_ELEMENTS(reasons)
                         ? batch_add_text(pairing->batch, reasons[start->reason])
                         : 0;
    add_row(pairing, LAYOUT_GC_PAUSE, start, stop, (const uint64_t[]){name, cause});
}

static void sort_as(struct pairing *pairing, uint32_t timer, struct edge edge)
{
    edge.timer = timer;
    edge_sorter_add(pairing->sorter, &edge);
}

static void add_pair(struct pairing *pairing, const struct edge *start, const struct edge *stop,
                     bool is_outermost)
{
    const struct timer *timer = timer_of(pairing, start);
    bool is_backwards = stop->tick < start->tick;
    const uint64_t own[] = {is_backwards || start->gaps != stop->gaps,
                            is_backwards ? 0 : (uint64_t)stop->tick - (uint64_t)start->tick};
    if (timer->name)
        add_row(pairing, timer->layout, start, stop, own);
    if (timer->is_gc && !timer->is_per_feedlet && is_outermost)
        add_gc_pause(pairing, start, stop);
    if (timer->is_gc && timer->is_per_feedlet && !is_backwards) {
        sort_as(pairing, COLLECTION_TIMER, *start);
        sort_as(pairing, COLLECTION_TIMER, *stop);
    }
}

static void give_up_starts(struct pairing *pairing, GArray *stack, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        add_unpaired(pairing, &g_array_index(stack, struct edge, i));
    g_array_remove_range(stack, 0, count);
}

static void pair(struct pairing *pairing, const struct edge *edge, uint32_t scope)
{
    uint32_t number = id_table_get(&pairing->stack_ids, edge->timer, scope);
    if (!number) {
        g_ptr_array_add(pairing->stacks, g_array_new(false, false, sizeof(struct edge)));
        number = pairing->stacks->len;
        id_table_set(&pairing->stack_ids, edge->timer, scope, number);
    }
    GArray *stack = pairing->stacks->pdata[number - 1];
    if (!edge->is_stop) {
        if (g_array_append_vals(stack, edge, 1)->len > MOST_OPEN_STARTS)
            give_up_starts(pairing, stack, stack->len / 2);
    } else if (stack->len == 0) {
        add_unpaired(pairing, edge);
    } else {
        add_pair(pairing, &g_array_index(stack, struct edge, stack->len - 1), edge,
                 stack->len == 1);
        g_array_set_size(stack, stack->len - 1);
    }
}

static void open_gap(struct pairing *pairing, struct feedlet_state *state)
{
    state->gaps++;
    if (!state->is_in_gap)
        sort_as(pairing, GAP_TIMER, (struct edge){.tick = state->last_tick});
    state->is_in_gap = true;
}

static void check_sequence(struct pairing *pairing, const struct event_chunk *chunk)
{
    struct feedlet_state *state = state_of(pairing, chunk->feedlet);
    int64_t lost = chunk->chunk.sequence - state->next_sequence;
    state->next_sequence = (int64_t)chunk->chunk.sequence + 1;
    if (lost <= 0)
        return;
    pairing->lost_chunks += lost;
    open_gap(pairing, state);
    source_damage(pairing->feed->source, pairing->batch, chunk->chunk.start,
                  "feedlet %d lost %" G_GINT64_FORMAT " chunk%s of events before this one; "
                  "intervals across the gap are marked as doubtful",
                  chunk->chunk.feedlet, lost, lost == 1 ? "" : "s");
}

static void note_ticks(struct pairing *pairing, const struct event_chunk *chunk)
{
    struct feedlet_state *state = state_of(pairing, chunk->feedlet);
    if (state->is_in_gap)
        sort_as(pairing, GAP_TIMER,
                (struct edge){.tick = MAX(chunk->least_tick, state->last_tick), .is_stop = true});
    state->is_in_gap = false;
    state->last_tick = chunk->greatest_tick;
    pairing->first_tick = MIN(pairing->first_tick, chunk->least_tick);
    pairing->last_tick = MAX(pairing->last_tick, chunk->greatest_tick);
    pairing->batch->chunk.end_ts = feed_time(pairing->feed, pairing->last_tick);
}

static void add_chunk(struct pairing *pairing, const struct event_chunk *chunk,
                      const struct edge *edges, size_t first)
{
    struct feedlet_state *state = state_of(pairing, chunk->feedlet);
    check_sequence(pairing, chunk);
    if (chunk->least_tick <= chunk->greatest_tick)
        note_ticks(pairing, chunk);
    for (size_t i = first; i < chunk->edges_end; i++) {
        struct edge edge = edges[i];
        edge.ordinal += pairing->events_before;
        edge.gaps = state->gaps;
        if (timer_of(pairing, &edge)->is_per_feedlet)
            pair(pairing, &edge, chunk->feedlet);
        else
            edge_sorter_add(pairing->sorter, &edge);
    }
    if (chunk->is_cut)
        open_gap(pairing, state);
}

static void use_batch(struct pairing *pairing, struct batch *batch)
{
    pairing->batch = batch;
    pairing->batch_number++;
    while (pairing->feedlets->len < pairing->feed->feedlets->len)
        g_array_append_val(pairing->feedlets, (struct feedlet_state){.last_tick = INT64_MIN});
}

void pairing_add(struct pairing *pairing, const struct feed_piece *piece, struct batch *batch)
{
    use_batch(pairing, batch);
    size_t first = 0;
    for (unsigned i = 0; i < piece->chunks->len; i++) {
        const struct event_chunk *chunk = &g_array_index(piece->chunks, struct event_chunk, i);
        add_chunk(pairing, chunk, piece->edges, first);
        first = chunk->edges_end;
    }
    pairing->events_before += batch->event_count;
    batch_flush(batch);
}

/* Either edge of a gap changes the count, and so does a stop inside one. */
static void add_sorted(struct pairing *pairing, struct edge *edge)
{
    if (edge->timer == GAP_TIMER) {
        pairing->gaps++;
        pairing->open_gaps += edge->is_stop ? UINT32_MAX : 1;
        return;
    }
    pairing->gaps += edge->is_stop && pairing->open_gaps > 0;
    edge->gaps = pairing->gaps;
    pair(pairing, edge, WHOLE_FEED);
}

static void conclude(struct pairing *pairing)
{
    for (unsigned i = 0; i < pairing->stacks->len; i++) {
        GArray *stack = pairing->stacks->pdata[i];
        give_up_starts(pairing, stack, stack->len);
    }
    feed_add_figure(pairing->batch, "feed:lost_chunks", pairing->lost_chunks);
    if (pairing->events_before > 0) {
        feed_add_figure(pairing->batch, "feed:first_tick", pairing->first_tick);
        feed_add_figure(pairing->batch, "feed:last_tick", pairing->last_tick);
    }
}

/* Pairs some of the waiting edges up to `last_tick`. True if there are more. */
static bool take_sorted(struct pairing *pairing, int64_t last_tick, struct batch *batch)
{
    use_batch(pairing, batch);
    if (!pairing->taken) {
        pairing->taken = pairing->sorter;
        pairing->sorter = edge_sorter_new();
    }
    struct edge edge;
    for (unsigned count = 0; count < EDGES_PER_BATCH; count++) {
        if (!edge_sorter_next(pairing->taken, &edge)) {
            g_clear_pointer(&pairing->taken, edge_sorter_free);
            return false;
        }
        if (edge.tick <= last_tick)
            add_sorted(pairing, &edge);
        else
            edge_sorter_add(pairing->sorter, &edge);
    }
    return true;
}

bool pairing_catch_up(struct pairing *pairing, bool takes_all, struct batch *batch)
{
    bool has_more = take_sorted(pairing, takes_all ? INT64_MAX : pairing->ripe_tick, batch);
    if (!has_more)
        pairing->ripe_tick = pairing->last_tick;
    batch_flush(batch);
    return has_more;
}

bool pairing_end(struct pairing *pairing, struct batch *batch)
{
    bool has_more = take_sorted(pairing, INT64_MAX, batch);
    if (!has_more)
        conclude(pairing);
    batch_flush(batch);
    return has_more;
}
