/* Waits that never end. An event is written when a wait is over, so only dumps show these. */
#include "index/dumps/dump.h"
#include "index/findings/threads/blame.h"
#include "index/findings/threads/rules.h"

enum {
    MOST_LINKS_TOLD = 4
};

static struct location location_at(const struct dump_thread *thread, unsigned depth)
{
    const struct dump_frame *frame = dump_application_frame(thread, depth);
    return frame ? (struct location){frame->method, frame->line, true} : (struct location){0};
}

/* The frame that took the lock, where the dump shows it. */
static struct location holding_site(const struct dump_thread *holder, const struct dump_lock *lock)
{
    const struct dump_lock *held = dump_held_lock(holder, lock->address);
    return location_at(holder, held && held->depth < holder->frames->len ? held->depth : 0);
}

/* Those whose chain of holders leads to `holder`; on a cycle, that includes itself. */
static unsigned count_stuck_behind(const struct thread_dump *dump, const struct dump_thread *holder)
{
    enum {
        LONGEST_CHAIN = 64
    };
    unsigned count = 0;
    for (unsigned i = 0; i < dump->threads->len; i++) {
        const struct dump_thread *link = ((struct dump_thread *)dump->threads->pdata[i])->holder;
        for (unsigned step = 0; link && link != holder && step < LONGEST_CHAIN; step++)
            link = link->holder;
        count += link == holder;
    }
    return count;
}

static struct finding *report(struct context *context, const struct dump_thread *waiter, int64_t ts)
{
    struct finding *finding = context_report(context, SEVERITY_PROBLEM);
    finding->ts = ts;
    finding_blame(finding, STRENGTH_CERTAIN, waiter->holder->name,
                  holding_site(waiter->holder, waiter->awaited), waiter->awaited->class_name);
    finding_jump_to_events(finding, context_type(context, THREAD_DUMP_TYPE)->name);
    finding_jump_key(finding, "at", "%" G_GINT64_FORMAT, ts);
    finding->jump.ts = FINDING_TIMELESS;
    return finding;
}

static void tell_wait(struct finding *finding, const struct dump_thread *waiter)
{
    struct location site = location_at(waiter, 0);
    finding_evidence(finding, "%s waits%s%s for %s, held by %s.", waiter->name,
                     site.method ? " in " : "", site.method ? site.method : "",
                     waiter->awaited->class_name ? waiter->awaited->class_name : "a lock",
                     waiter->holder->name);
}

static void report_deadlock(struct context *context, const struct thread_dump *dump,
                            const GPtrArray *cycle, int64_t ts)
{
    const struct dump_thread *last = cycle->pdata[cycle->len - 1];
    struct finding *finding = report(context, last, ts);
    unsigned stuck = MAX(count_stuck_behind(dump, last), cycle->len);
    /* It never ends, so it has earned the whole span. */
    finding->cost = cost_of_stop(context_span(context));
    finding_summary(finding, "A deadlock has stopped %s for good",
                    spell_amount(stuck, "thread").text);
    for (unsigned i = 0; i < MIN(cycle->len, MOST_LINKS_TOLD); i++)
        tell_wait(finding, cycle->pdata[i]);
    finding_next(finding, "Only a restart frees them. Take these locks in one order everywhere, "
                          "or use tryLock with a timeout.");
}

/* A thread that has used next to no processor time since an earlier dump is in the same wait. */
static bool has_not_run(const struct dump_thread *thread, const struct thread_dump *earlier)
{
    for (unsigned i = 0; thread->cpu >= 0 && i < earlier->threads->len; i++) {
        const struct dump_thread *then = earlier->threads->pdata[i];
        if (then->java_id == thread->java_id && then->os_id == thread->os_id)
            return then->holder && thread->cpu - then->cpu < MILLISECOND;
    }
    return false;
}

/* The one behind the most awaited holder. A holder that waits for a connection is merely idle. */
static const struct dump_thread *find_long_waiter(const struct thread_dump *dump,
                                                  const struct thread_dump *earlier)
{
    const struct dump_thread *worst = NULL;
    for (unsigned i = 0; i < dump->threads->len; i++) {
        const struct dump_thread *thread = dump->threads->pdata[i], *holder = thread->holder;
        if (!holder || holder->holder || (worst && worst->holder->waiters >= holder->waiters))
            continue;
        const char *top =
            holder->frames->len ? g_array_index(holder->frames, struct dump_frame, 0).method : NULL;
        if (!is_recorders_lock(thread->awaited->class_name) &&
            !text_mentions(top, WORDS("accept", "poll", "select")) && has_not_run(thread, earlier))
            worst = thread;
    }
    return worst;
}

static void report_long_wait(struct context *context, const struct thread_dump *dump,
                             const struct dump_thread *waiter, int64_t from, int64_t to)
{
    struct finding *finding = report(context, waiter, from);
    unsigned stuck = count_stuck_behind(dump, waiter->holder);
    finding->dur = to - from;
    finding->cost = (int64_t)MIN((double)finding->dur * stuck, (double)(INT64_MAX / 2));
    finding_summary(finding, "A lock was not let go for %s, with %s behind it",
                    spell_span(finding->dur).text, spell_amount(stuck, "thread").text);
    tell_wait(finding, waiter);
    finding_evidence(finding, "It has not run between the last two thread dumps.");
    finding_next(finding, "Read the holder's stack in the last thread dump, and give what it waits "
                          "for a timeout or move that out of the lock.");
}

/* The place of the JVM's latest dump at or before `ts`, or NULL. */
static const struct dump_place *latest_dump(const GArray *places, uint32_t jvm_id, int64_t ts)
{
    for (unsigned i = places->len; i-- > 0;) {
        const struct dump_place *place = &g_array_index(places, struct dump_place, i);
        if (place->jvm_id == jvm_id && place->ts <= ts)
            return place;
    }
    return NULL;
}

static void examine(struct context *context)
{
    g_autoptr(GArray) places =
        dumps_list(context->snapshot, context->selection.from, context->selection.to);
    const struct dump_place *last = latest_dump(places, context->jvm_id, INT64_MAX);
    if (!last || !context_type(context, THREAD_DUMP_TYPE))
        return;
    g_autoptr(ThreadDump) dump = dump_read(context->snapshot, last);
    for (unsigned i = 0; i < MIN(dump->deadlocks->len, MOST_OF_A_KIND); i++)
        report_deadlock(context, dump, dump->deadlocks->pdata[i], last->ts);
    const struct dump_place *before =
        latest_dump(places, context->jvm_id, saturating_add(last->ts, -SECOND));
    if (!before)
        return;
    g_autoptr(ThreadDump) earlier = dump_read(context->snapshot, before);
    const struct dump_thread *waiter = find_long_waiter(dump, earlier);
    if (waiter)
        report_long_wait(context, dump, waiter, before->ts, last->ts);
}

const struct rule deadlock_rule = {
    .kind = "lock-contention", .types = RULE_TYPES(THREAD_DUMP_TYPE), .examine = examine};
