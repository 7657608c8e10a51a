/*
 * Merges the accounts of logs and recordings as they pass, in order of time, through a queue. A
 * line of a log that no other source comes near needs no merging, and goes round the queue.
 */
#include "index/pauses/pauses.h"

#include "index/pauses/alignment.h"
#include "index/pauses/recorded.h"

enum {
    /* An account waits for others until time has passed it by, or this many are waiting. */
    QUEUE_SIZE = 1024,
    QUEUE_STEP = 64,
    /* A recording has a pause in this many successive events. */
    EVENTS_PER_PAUSE = 3
};

struct pause_reader {
    struct pause_query query;
    unsigned figures;
    struct scan *scan;
    GPtrArray *blocks;
    unsigned next_block;
    /* The rest is about the JVM that is being read. */
    struct parts *logged;
    struct recorded *recorded;
    const struct part *next_logged; /* NULL after the last */
    struct account next_recorded;
    bool has_recorded;
    const struct part *lone, *lone_end; /* go round the queue; `next_logged` is stale meanwhile */
    bool has_more_than_tables;
    int64_t jvm_start, tolerance, reach;
    struct account *queue;
    unsigned queued, settled, taken; /* each a part of the one before */
};

static unsigned logged_roles(enum pause_kind kind)
{
    return kind == PAUSE_GC ? LOGGED_GC_ROLES : LOGGED_SAFEPOINT_ROLES;
}

static GPtrArray *find_blocks(const struct pause_query *query)
{
    unsigned recorded = query->kind == PAUSE_GC ? RECORDED_GC_ROLES : RECORDED_SAFEPOINT_ROLES;
    return parts_find_blocks(query->snapshot, query->jvm_id, logged_roles(query->kind) | recorded);
}

bool pauses_exist(const struct snapshot *snapshot, uint32_t jvm_id, enum pause_kind kind)
{
    unsigned roles = kind == PAUSE_GC
                         ? ROLE(PART_GC_PAUSE) | ROLE(PART_GC_PHASE)
                         : ROLE(PART_SAFEPOINT) | ROLE(PART_BEGIN) | ROLE(PART_OPERATION);
    g_autoptr(GPtrArray) blocks = parts_find_blocks(snapshot, jvm_id, roles);
    return blocks->len > 0;
}

enum pause_kind pauses_best_kind(const struct snapshot *snapshot, uint32_t jvm_id)
{
    return !pauses_exist(snapshot, jvm_id, PAUSE_SAFEPOINT) &&
                   pauses_exist(snapshot, jvm_id, PAUSE_GC)
               ? PAUSE_GC
               : PAUSE_SAFEPOINT;
}

bool pauses_have_gaps(const struct snapshot *snapshot, uint32_t jvm_id)
{
    g_autoptr(GPtrArray) blocks = parts_find_blocks(snapshot, jvm_id, ROLE(PART_SAFEPOINT));
    for (unsigned i = 0; i < blocks->len; i++)
        if (parts_have_gaps(blocks->pdata[i]))
            return true;
    return false;
}

static int64_t find_reach(const struct block_ref *const *blocks, unsigned count)
{
    int64_t longest = 0;
    for (unsigned i = 0; i < count; i++)
        if (blocks[i]->type->meaning->pause_part != PART_COLLECTION)
            longest = MAX(longest, blocks[i]->block->columns[COLUMN_DUR].values.greatest);
    return longest * EVENTS_PER_PAUSE + STAMP_TOLERANCE;
}

int64_t pauses_reach(const struct pause_query *query)
{
    g_autoptr(GPtrArray) blocks = find_blocks(query);
    return find_reach((const struct block_ref *const *)blocks->pdata, blocks->len);
}

struct pause_reader *pause_reader_of(const struct pause_query *query, unsigned figures)
{
    struct pause_reader *reader = g_new(struct pause_reader, 1);
    struct selection selection = query->selection;
    selection.feedlets = NULL;
    *reader = (struct pause_reader){.query = *query,
                                    .figures = figures | BASIC_FIGURES,
                                    .scan = scan_new(query->snapshot, &selection),
                                    .blocks = find_blocks(query),
                                    .queue = g_new(struct account, QUEUE_SIZE)};
    return reader;
}

static void end_jvm(struct pause_reader *reader)
{
    g_clear_pointer(&reader->logged, parts_free);
    g_clear_pointer(&reader->recorded, recorded_free);
    reader->next_logged = NULL;
    reader->has_recorded = false;
    reader->lone = reader->lone_end = NULL;
    reader->queued = reader->settled = reader->taken = 0;
}

void pause_reader_free(struct pause_reader *reader)
{
    end_jvm(reader);
    scan_free(reader->scan);
    g_ptr_array_unref(reader->blocks);
    g_free(reader->queue);
    g_free(reader);
}

static void survey_jvm(struct pause_reader *reader, const struct block_ref *const *blocks,
                       unsigned count)
{
    const struct jvm *jvm =
        &g_array_index(reader->query.snapshot->jvms, struct jvm, blocks[0]->jvm_id - 1);
    reader->jvm_start = jvm->clock == CLOCK_WALL && !jvm->start_ts ? jvm->first_ts : jvm->start_ts;
    reader->tolerance = table_tolerance(jvm->last_ts - reader->jvm_start);
    reader->reach = find_reach(blocks, count) + reader->tolerance;
    reader->has_more_than_tables = false;
    for (unsigned i = 0; i < count; i++)
        reader->has_more_than_tables |= parts_have_exact_totals(blocks[i]);
}

/* It starts early enough to see all the events of a pause that is under way at `from`. */
static bool begin_next_jvm(struct pause_reader *reader)
{
    end_jvm(reader);
    unsigned left = reader->blocks->len - reader->next_block;
    if (left == 0)
        return false;
    const struct block_ref *const *blocks =
        (const struct block_ref *const *)reader->blocks->pdata + reader->next_block;
    unsigned count = parts_count_of_jvm(blocks, left);
    reader->next_block += count;
    survey_jvm(reader, blocks, count);
    int64_t from = saturating_add(reader->query.selection.from, -reader->reach);
    const struct part_source source = {reader->scan, blocks, count, reader->figures, from};
    reader->logged = parts_new(&source, logged_roles(reader->query.kind));
    reader->recorded = recorded_new(&source, reader->query.kind);
    reader->next_logged = parts_next(reader->logged);
    reader->has_recorded = recorded_next(reader->recorded, &reader->next_recorded);
    return true;
}

/* NULL once nothing more can add to a selected pause. */
static const struct pause *peek(const struct pause_reader *reader)
{
    const struct pause *next = reader->next_logged ? &reader->next_logged->pause : NULL;
    if (reader->has_recorded && (!next || reader->next_recorded.pause.ts < next->ts))
        next = &reader->next_recorded.pause;
    return next && next->ts < saturating_add(reader->query.selection.to, reader->reach) ? next
                                                                                        : NULL;
}

static void take_logged(struct pause_reader *reader, struct account *account)
{
    account_of_part(account, reader->next_logged);
    if (account->grade == GRADE_TABLE)
        account->tolerance = table_tolerance(account->pause.ts - reader->jvm_start);
    reader->next_logged = parts_next(reader->logged);
}

static void take_recorded(struct pause_reader *reader, struct account *account)
{
    *account = reader->next_recorded;
    reader->has_recorded = recorded_next(reader->recorded, &reader->next_recorded);
}

/* Twins are merged at once, or enough copies of a file would fill the queue with one pause. */
static void enqueue(struct pause_reader *reader, bool is_logged)
{
    struct account *account = &reader->queue[reader->queued];
    if (is_logged)
        take_logged(reader, account);
    else
        take_recorded(reader, account);
    for (unsigned i = reader->queued; i-- > 0 && reader->queue[i].pause.ts == account->pause.ts;) {
        if (accounts_are_twins(&reader->queue[i], account)) {
            accounts_merge(&reader->queue[i], account);
            return;
        }
    }
    reader->queued++;
}

/* Up to when nothing is to come but lines of the log that `next_logged` is from. */
static int64_t alone_until(const struct pause_reader *reader)
{
    int64_t until = reader->next_logged ? parts_alike_until(reader->logged) : INT64_MIN;
    return reader->has_recorded ? MIN(until, reader->next_recorded.pause.ts) : until;
}

/* From when on there may be more that could join what is queued. */
static int64_t find_horizon(const struct pause_reader *reader, const struct pause *next)
{
    int64_t until = alone_until(reader);
    for (unsigned i = 0; until > next->ts && i < reader->queued; i++)
        if (!account_has_source(&reader->queue[i],
                                (struct account_source){reader->next_logged->chunk, false}))
            return next->ts;
    return MAX(until, next->ts);
}

static void refill(struct pause_reader *reader)
{
    reader->queued -= reader->taken;
    memmove(reader->queue, reader->queue + reader->taken, reader->queued * sizeof *reader->queue);
    reader->taken = 0;
    const unsigned wanted = MIN(reader->queued + MAX(reader->queued, QUEUE_STEP), QUEUE_SIZE);
    const struct pause *next;
    while ((next = peek(reader)) && reader->queued < wanted)
        enqueue(reader, next != &reader->next_recorded.pause);
    int64_t horizon = next ? find_horizon(reader, next) : INT64_MAX;
    reader->settled = accounts_align(reader->queue, reader->queued, reader->query.kind, horizon);
    if (reader->queued == QUEUE_SIZE && reader->settled < QUEUE_STEP) {
        horizon = pause_end(&reader->queue[QUEUE_SIZE / 2].pause) + reader->tolerance;
        accounts_align(reader->queue, reader->queued, reader->query.kind, horizon);
        reader->settled = QUEUE_SIZE / 4;
    }
}

/* The oldest account, once no other can join it. NULL at the JVM's end. */
static const struct account *settle(struct pause_reader *reader)
{
    while (reader->taken == reader->settled) {
        if (reader->taken == reader->queued && !peek(reader))
            return NULL;
        refill(reader);
    }
    return &reader->queue[reader->taken++];
}

static bool is_in_range(const struct pause_reader *reader, const struct pause *pause)
{
    return pause->ts >= reader->query.selection.from && pause->ts < reader->query.selection.to;
}

/* The safepoint of a JVM's exit never ends, and only a table has an estimate of it. */
static bool is_wanted(const struct pause_reader *reader, const struct account *account)
{
    return account->is_selected && !account->is_absorbed && account->grade != GRADE_FRAGMENT &&
           !(account->is_shutdown && reader->has_more_than_tables) &&
           is_in_range(reader, &account->pause);
}

/* Finds how many of the next parts are whole pauses that nothing can join. False if none is. */
static bool find_lone_parts(struct pause_reader *reader)
{
    if (reader->lone)
        reader->next_logged = parts_next(reader->logged);
    reader->lone = reader->lone_end = NULL;
    const struct part *part = reader->next_logged;
    if (!part || reader->taken < reader->queued || part->role == PART_UNFINISHED)
        return false;
    const int64_t until = saturating_add(alone_until(reader), -reader->tolerance);
    const struct part *end = parts_run_end(reader->logged);
    while (part < end && part->extras[EXTRA_SHUTDOWN] <= 0 &&
           part->pause.ts < reader->query.selection.to && pause_end(&part->pause) < until)
        part++;
    if (part == reader->next_logged)
        return false;
    reader->lone = reader->next_logged;
    reader->lone_end = part;
    parts_skip_to(reader->logged, part - 1);
    return true;
}

static inline const struct pause *take_lone(struct pause_reader *reader)
{
    while (reader->lone != reader->lone_end) {
        const struct part *part = reader->lone++;
        if (part->is_selected && part->pause.ts >= reader->query.selection.from)
            return &part->pause;
    }
    return NULL;
}

G_GNUC_NO_INLINE static const struct pause *read_on(struct pause_reader *reader)
{
    while (!progress_is_cancelled(reader->query.progress)) {
        if (find_lone_parts(reader)) {
            const struct pause *pause = take_lone(reader);
            if (pause)
                return pause;
            continue;
        }
        const struct account *account = settle(reader);
        if (account && is_wanted(reader, account))
            return &account->pause;
        if (!account && !begin_next_jvm(reader))
            break;
    }
    return NULL;
}

const struct pause *pause_reader_next(struct pause_reader *reader)
{
    const struct pause *pause = take_lone(reader);
    return pause ? pause : read_on(reader);
}
