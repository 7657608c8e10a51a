/* Locks that threads wait long for: monitors, and the locks of java.util.concurrent. */
#include "index/findings/threads/holder.h"
#include "index/findings/threads/rules.h"
#include "index/findings/threads/standstills.h"
#include "index/findings/threads/taker.h"
#include "index/profile/kinds.h"

enum {
    MOST_WAITS = 50000, /* of one lock, from which its holder is worked out */
    IDLE_DEPTH = 8,
    RECENT_BITS = 9
};

static const struct wait_type {
    const char *name, *class_field;
    bool is_park;
} wait_types[] = {{"jdk.JavaMonitorEnter", "monitorClass", false},
                  {"jdk.ThreadPark", "parkedClass", true}};

/* Idle threads queue up behind the one that waits for the next connection or event. */
#define ACCEPTING "socketimplaccept", "socketaccept", "socketchannelimplaccept"
#define IDLE_WORDS WORDS(ACCEPTING, "selectorimpl", "socketmuxer")
#define START_UP_WORDS WORDS("classloaderloadclass", "clinit")

/* What tells waits apart, as an event has it, and what that came to. */
struct wait_kind {
    uint64_t class_id, address, stack;
    const char *lock_class; /* NULL if it is no wait for a lock */
    uint64_t lock;          /* its number, from 1 */
};

/*
 * Addresses change as objects move and monitors are deflated, and a class such as Object says
 * little. So waits are for one lock if they agree in the class, and in the address or the method.
 */
struct locks {
    struct context *context;
    const struct wait_type *type;
    struct sums *by_address, *by_method; /* each leads to a lock: the number in `heaviest.stack` */
    struct sums *by_lock;
    struct wait_kind recent[1 << RECENT_BITS]; /* by hash; a few kinds make up most waits */
};

static uint64_t find_lock(struct locks *locks, const struct wait_kind *kind)
{
    struct sums_key address = {(uintptr_t)kind->lock_class, kind->address};
    struct sums_key method = {(uintptr_t)kind->lock_class,
                              (uintptr_t)context_site(locks->context, kind->stack).method};
    const struct sums_entry *same_address = sums_find(locks->by_address, address);
    const struct sums_entry *same_method = sums_find(locks->by_method, method);
    const struct sums_entry *known = same_method ? same_method : same_address;
    struct sums_item lock = {.stack = known ? known->heaviest.stack
                                            : (uint64_t)locks->by_method->count + 1};
    if (!same_address && address.second)
        sums_add(locks->by_address, address, lock);
    if (!same_method)
        sums_add(locks->by_method, method, lock);
    return lock.stack;
}

/* Of the current event; valid until the next call. */
static const struct wait_kind *kind_of(struct locks *locks, struct reading *reading)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    struct value class = reading_value(reading, locks->type->class_field);
    uint64_t address = reading_value(reading, "address").bits;
    uint64_t stack = reading_stack(reading);
    uint64_t hash = ((class.bits * golden + address) * golden + stack) * golden;
    struct wait_kind *kind = &locks->recent[hash >> (64 - RECENT_BITS)];
    if (kind->class_id == class.bits && kind->address == address && kind->stack == stack)
        return kind;
    const char *name = context_text(locks->context, class);
    bool is_lock = name && (locks->type->is_park ? is_lock_class(name) : !is_recorders_lock(name));
    *kind = (struct wait_kind){class.bits, address, stack, is_lock ? name : NULL, 0};
    kind->lock = is_lock ? find_lock(locks, kind) : 0;
    return kind;
}

static void sum_waits(struct locks *locks)
{
    g_autoptr(Reading) reading = reading_open(locks->context, locks->type->name, SCOPE_SELECTED);
    g_autoptr(GArray) standstills = standstills_find(locks->context, locks->type->name);
    while (reading_next(reading)) {
        const struct wait_kind *kind = kind_of(locks, reading);
        if (!kind->lock_class)
            continue;
        struct sums_item item = standstills_deduct(standstills, reading);
        item.label = kind->lock_class;
        sums_add(locks->by_lock, (struct sums_key){.first = kind->lock}, item);
    }
}

/* Waits that are not selected are links of the chain all the same. */
static GArray *collect_waits(struct locks *locks, const struct sums_entry *lock)
{
    GArray *waits = g_array_new(false, false, sizeof(struct lock_wait));
    g_autoptr(Reading) reading =
        reading_open_during(locks->context, locks->type->name, lock->from, lock->to);
    reading->least_dur = 1;
    while (waits->len < MOST_WAITS && reading_next(reading)) {
        const struct wait_kind *kind = kind_of(locks, reading);
        if (kind->lock != lock->key.first)
            continue;
        struct lock_wait wait = {reading->ts,
                                 reading->ts + reading->dur,
                                 kind->address,
                                 kind->stack,
                                 reading_feedlet(reading),
                                 reading_thread_field(reading, "previousOwner")};
        g_array_append_val(waits, wait);
        if (lock->count > MOST_WAITS)
            reading->least_dur = lock->sum / MOST_WAITS;
    }
    return waits;
}

static unsigned count_threads(const GArray *waits)
{
    g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < waits->len; i++)
        g_hash_table_add(threads,
                         GUINT_TO_POINTER(g_array_index(waits, struct lock_wait, i).feedlet));
    return g_hash_table_size(threads);
}

static const char *activity_of(const struct event_type *type)
{
    if (type->meaning->state == STATE_WAITING)
        return g_str_has_suffix(type->name, "Sleep") ? "sleeping" : "waiting";
    if (type->meaning->state == STATE_IO)
        return "doing I/O";
    if (type->meaning->state == STATE_BLOCKED)
        return "blocked";
    return type->meaning->state == STATE_NATIVE ? "in native code" : "running";
}

static void describe_holder(struct context *context, struct finding *finding,
                            const struct holder *holder)
{
    const char *thread = context_thread(context, holder->feedlet);
    if (thread)
        finding_evidence(finding, "%s held it during %.0f%% of that time, for %s or more at once.",
                         thread, holder->thread_share * 100,
                         spell_span(holder->to - holder->from).text);
    else if (holder->takes_turns)
        finding_evidence(finding, "They hold it in turn, so no one thread is to blame.");
    else
        finding_evidence(finding, "No one thread can be shown to have held it.");
    const char *inner = context_site(context, holder->stack).method;
    if (inner)
        finding_evidence(finding, "The holder was %s in %s.", activity_of(holder->type), inner);
}

static void advise(struct finding *finding, const struct holder *holder)
{
    if (!finding->method)
        finding_next(finding, "To see where it is held, record with settings=profile and "
                              "jdk.ThreadDump#period=1s, or run jcmd PID Thread.print -l "
                              "during a stall.");
    else if (holder->takes_turns)
        finding_next(finding, "Shorten what %s does under the lock, or split the lock.",
                     finding->method);
    else
        finding_next(finding, "Move the slow part of %s out of the lock.", finding->method);
}

/* "ReentrantLock" for "java.util.concurrent.locks.ReentrantLock$NonfairSync". */
static char *lock_name(const struct wait_type *type, const char *lock_class)
{
    return g_strndup(lock_class, type->is_park ? strcspn(lock_class, "$") : strlen(lock_class));
}

static void lead_to_hold(struct locks *locks, struct finding *finding, const struct holder *holder,
                         const char *lock_class)
{
    if (holder->feedlet) {
        finding_jump(finding, "Timeline");
        finding_jump_key(finding, "feedlet", "%u", holder->feedlet);
    } else {
        finding_jump_to_events(finding, context_type(locks->context, locks->type->name)->name);
        finding_jump_where(finding, locks->type->class_field, lock_class);
    }
}

static void report(struct locks *locks, const struct sums_entry *lock, const GArray *waits,
                   const struct holder *holder)
{
    struct context *context = locks->context;
    const struct sums_item *longest = &lock->heaviest;
    struct finding *finding =
        context_report(context, loss_severity(context, lock->sum, longest->weight));
    if (stack_mentions(context, longest->stack, IDLE_DEPTH, START_UP_WORDS))
        finding->severity = SEVERITY_NOTE;
    g_autofree char *name = lock_name(locks->type, longest->label);
    const char *dot = strrchr(name, '.');
    const char *waiter = context_site(context, longest->stack).method;
    finding->cost = lock->sum;
    finding->ts = holder->feedlet ? holder->from : longest->ts;
    finding->dur = holder->feedlet ? holder->to - holder->from : longest->dur;
    finding_blame(finding, holder->strength, context_thread(context, holder->feedlet), holder->site,
                  name);
    finding_summary(finding, "%s waited %s for the lock %s",
                    spell_amount(count_threads(waits), "thread").text, spell_span(lock->sum).text,
                    dot ? dot + 1 : name);
    finding_evidence(finding, "%s, the longest %s%s%s.", spell_amount(lock->count, "wait").text,
                     spell_span(longest->weight).text, waiter ? " in " : "", waiter ? waiter : "");
    if (longest->weight < longest->dur - longest->dur / 10)
        finding_evidence(finding, "That leaves out %s in which the whole JVM stood still.",
                         spell_span(longest->dur - longest->weight).text);
    describe_holder(context, finding, holder);
    advise(finding, holder);
    lead_to_hold(locks, finding, holder, longest->label);
}

static void examine_lock(struct locks *locks, const struct sums_entry *lock)
{
    struct context *context = locks->context;
    if (!loss_matters(context, lock->sum, lock->heaviest.weight) ||
        stack_mentions(context, lock->heaviest.stack, 2 * IDLE_DEPTH, IDLE_WORDS) ||
        (!lock->has_many_threads &&
         is_monitoring_thread(context_thread(context, lock->heaviest.feedlet))))
        return;
    g_autoptr(GArray) waits = collect_waits(locks, lock);
    if (waits->len == 0)
        return;
    struct holder holder = holder_find(context, lock->heaviest.label, waits);
    holder_find_taker(context, waits, &holder);
    if (!stack_mentions(context, holder.stack, IDLE_DEPTH, WORDS(ACCEPTING)))
        report(locks, lock, waits, &holder);
}

static void examine(struct context *context)
{
    for (size_t type = 0; type < G_N_ELEMENTS(wait_types); type++) {
        g_autoptr(Sums) by_address = sums_new();
        g_autoptr(Sums) by_method = sums_new();
        g_autoptr(Sums) by_lock = sums_new();
        struct locks locks = {context, &wait_types[type], by_address, by_method,
                              .by_lock = by_lock};
        sum_waits(&locks);
        sums_sort(by_lock);
        for (unsigned i = 0; i < MIN(by_lock->entries->len, MOST_OF_A_KIND); i++)
            examine_lock(&locks, by_lock->entries->pdata[i]);
    }
}

const struct rule lock_contention_rule = {.kind = "lock-contention",
                                          .types =
                                              RULE_TYPES("jdk.JavaMonitorEnter", "jdk.ThreadPark"),
                                          .add_types = meanings_add_state_types,
                                          .examine = examine};
