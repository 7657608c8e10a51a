#include "index/query/find.h"

#include "index/workers.h"

enum {
    /* The first block or two usually settle it, so fewer than this are not worth a thread. */
    MANY_BLOCKS = 64
};

/* Blocks are searched from the most promising on, until the rest cannot do better. */
struct search {
    const struct snapshot *snapshot;
    const struct selection *selection;
    const struct find_question *question;
    struct progress *progress;
    GArray *hopes; /* struct found: the best that each block could have */
    atomic_uint next;
};

struct finder {
    struct search *search;
    struct found best;
};

static bool is_preferred(const struct find_question *question, enum state state)
{
    return question->preferred ? state == question->preferred : state != STATE_WAITING;
}

/* Ties go to the earlier block, so that the answer does not depend on which thread saw it. */
static bool is_better(enum find_goal goal, const struct found *one, const struct found *other)
{
    if (!one->ref || !other->ref)
        return one->ref != NULL;
    if (goal != FIND_LONGEST && one->ts != other->ts)
        return (one->ts < other->ts) == (goal == FIND_FIRST);
    if (one->is_preferred != other->is_preferred)
        return one->is_preferred;
    return one->dur != other->dur ? one->dur > other->dur : one->ref < other->ref;
}

/* The best that any row of the block could be. */
static struct found best_possible(const struct find_question *question, const struct block_ref *ref)
{
    const struct meaning *meaning = ref->type->meaning;
    return (struct found){
        .ref = ref,
        .ts = question->goal == FIND_FIRST ? block_first_ts(ref->block) : block_last_ts(ref->block),
        .dur = ref->block->columns[COLUMN_DUR].values.greatest,
        .is_preferred = meaning->state_field || is_preferred(question, meaning->state)};
}

static int compare_hopes(gconstpointer left, gconstpointer right, gpointer search_pointer)
{
    enum find_goal goal = ((const struct search *)search_pointer)->question->goal;
    return is_better(goal, right, left) - is_better(goal, left, right);
}

static void list_hopes(struct search *search)
{
    const struct find_question *question = search->question;
    for (unsigned i = 0; i < search->snapshot->block_count; i++) {
        const struct block_ref *ref = &search->snapshot->blocks[i];
        if (ref->block->last_end < question->from || block_first_ts(ref->block) >= question->to ||
            (question->gauge && !gauge_draws_on(question->gauge, ref)))
            continue;
        struct found hope = best_possible(question, ref);
        g_array_append_val(search->hopes, hope);
    }
    g_array_sort_with_data(search->hopes, compare_hopes, search);
}

static void search_block(struct finder *finder, struct scan *scan, struct spans *spans,
                         const struct block_ref *ref)
{
    const struct find_question *question = finder->search->question;
    if (!gauge_load_spans(question->gauge, spans, scan, ref, question->from, question->to))
        return;
    for (uint32_t i = 0; i < spans->count; i++) {
        bool reaches =
            question->goal == FIND_LONGEST && spans->ts[i] + spans->dur[i] > question->from;
        if (spans->state[i] == STATE_NONE || (spans->ts[i] < question->from && !reaches))
            continue;
        struct found candidate = {.ref = ref,
                                  .row = rows_at(&scan->rows, i),
                                  .feedlet = spans->feedlet_of_code[spans->thread_code[i]],
                                  .ts = spans->ts[i],
                                  .dur = spans->dur[i],
                                  .is_preferred = is_preferred(question, spans->state[i])};
        if (is_better(question->goal, &candidate, &finder->best))
            finder->best = candidate;
    }
}

static gpointer search_blocks(gpointer finder_pointer)
{
    struct finder *finder = finder_pointer;
    struct search *search = finder->search;
    g_autoptr(Scan) scan = scan_new(search->snapshot, search->selection);
    g_autofree struct spans *spans = g_new(struct spans, 1);
    for (unsigned next; (next = search->next++) < search->hopes->len;) {
        const struct found *hope = &g_array_index(search->hopes, struct found, next);
        if (!is_better(search->question->goal, hope, &finder->best) ||
            progress_is_cancelled(search->progress))
            break;
        search_block(finder, scan, spans, hope->ref);
    }
    return NULL;
}

struct found find_event(const struct snapshot *snapshot, const struct selection *selection,
                        const struct find_question *question, struct progress *progress)
{
    g_autoptr(GArray) hopes = g_array_new(false, false, sizeof(struct found));
    struct search search = {snapshot, selection, question, progress, .hopes = hopes};
    list_hopes(&search);
    struct finder finders[MOST_WORKERS];
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        finders[i] = (struct finder){.search = &search};
    workers_run(hopes->len < MANY_BLOCKS ? 1 : worker_count(), search_blocks, finders,
                sizeof *finders);
    struct found best = {0};
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        if (is_better(question->goal, &finders[i].best, &best))
            best = finders[i].best;
    return best;
}
