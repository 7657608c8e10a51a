#include "index/query/find.h"

#include "index/query/spans.h"

struct finder {
    struct visitor visitor;
    const struct find_question *question;
    struct spans *spans;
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

static void search_block(struct visitor *visitor, struct scan *scan, const struct block_ref *ref)
{
    struct finder *finder = (struct finder *)visitor;
    const struct find_question *question = finder->question;
    struct found candidate = best_possible(question, ref);
    if ((question->gauge && !gauge_draws_on(question->gauge, ref)) ||
        !is_better(question->goal, &candidate, &finder->best))
        return;
    if (!finder->spans)
        finder->spans = g_new(struct spans, 1);
    const struct spans *spans = finder->spans;
    bool wants_pauses = question->gauge && question->gauge->counter == COUNTER_NONE;
    if (!(wants_pauses ? spans_load_pauses : spans_load)(finder->spans, scan, ref, question->from,
                                                         question->to, 0))
        return;
    for (uint32_t i = 0; i < spans->count; i++) {
        bool reaches =
            question->goal == FIND_LONGEST && spans->ts[i] + spans->dur[i] > question->from;
        if (spans->state[i] == STATE_NONE || (spans->ts[i] < question->from && !reaches))
            continue;
        candidate = (struct found){.ref = ref,
                                   .row = rows_at(&scan->rows, i),
                                   .feedlet = spans->feedlet_of_code[spans->thread_code[i]],
                                   .ts = spans->ts[i],
                                   .dur = spans->dur[i],
                                   .is_preferred = is_preferred(question, spans->state[i])};
        if (is_better(question->goal, &candidate, &finder->best))
            finder->best = candidate;
    }
}

struct found find_event(const struct snapshot *snapshot, const struct selection *selection,
                        const struct find_question *question, struct progress *progress)
{
    struct finder finders[MOST_WORKERS];
    for (unsigned i = 0; i < MOST_WORKERS; i++)
        finders[i] = (struct finder){.visitor = {search_block}, .question = question};
    scan_in_parallel(snapshot, selection, EACH_VISITOR(finders), progress);
    struct found best = {0};
    for (unsigned i = 0; i < MOST_WORKERS; i++) {
        if (is_better(question->goal, &finders[i].best, &best))
            best = finders[i].best;
        g_free(finders[i].spans);
    }
    return best;
}
