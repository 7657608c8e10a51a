/* Peers and files that keep the application waiting. */
#include "index/findings/threads/idle_reads.h"
#include "index/findings/threads/rules.h"
#include "index/findings/threads/standstills.h"
#include "index/model/describe.h"

/* The default settings record nothing shorter before JDK 25, so findings agree across releases. */
#define SLOW (20 * MILLISECOND)
/* What a healthy remote call can well take. A peer is charged only for the time beyond it. */
#define USUAL_FOR_A_PEER (50 * MILLISECOND)

static const struct operation {
    const char *type, *noun, *phrase;
    bool is_socket, is_read;
} operations[] = {
    {"jdk.SocketRead", "read", "reading from", true, true},
    {"jdk.SocketWrite", "write", "writing to", true, false},
    {"jdk.FileRead", "read", "reading", false, true},
    {"jdk.FileWrite", "write", "writing", false, false},
    {"jdk.FileForce", "flush call", "flushing", false, false},
};

/* The host or the path; NULL for a pipe or a standard stream. */
static const char *target_of(const struct operation *operation, struct reading *reading)
{
    const char *name = reading_text(reading, operation->is_socket ? "host" : "path");
    name = name && *name ? name : reading_text(reading, "address");
    return name && *name ? name : NULL;
}

/* A method's calls to one port belong together, and so do those to all its files. */
static struct sums_key key_of(struct reading *reading)
{
    return (struct sums_key){(uintptr_t)reading_site(reading).method,
                             (uint64_t)reading_integer(reading, "port", 0)};
}

static struct reading *open_slow(struct context *context, const struct operation *operation)
{
    struct reading *reading = reading_open(context, operation->type, SCOPE_SELECTED);
    reading->least_dur = SLOW;
    return reading;
}

/* Reading a standard stream or a pipe is waiting for input. */
static bool next_slow(const struct operation *operation, const GArray *standstills,
                      struct reading *reading, struct sums_item *item)
{
    while (reading_next(reading)) {
        *item = standstills_deduct(standstills, reading);
        item->label = target_of(operation, reading);
        if (item->weight >= SLOW && (item->label || !operation->is_read) &&
            !is_monitoring_thread(context_thread(reading->context, item->feedlet)))
            return true;
    }
    return false;
}

static void advise(struct finding *finding, const struct operation *operation)
{
    if (!operation->is_socket)
        finding_next(finding,
                     "Check the latency of the device or mount (iostat -x), and batch this "
                     "I/O or move it off the threads that serve requests.");
    else if (operation->is_read)
        finding_next(finding, "Look at that peer and the network to it at this time. Here, set a "
                              "timeout, and cache or batch the calls.");
    else
        finding_next(finding, "The peer reads too slowly, or the network is full. Send less, or "
                              "write from another thread.");
}

static char *object_name(const char *target, int64_t port)
{
    return target && port ? g_strdup_printf("%s:%" G_GINT64_FORMAT, target, port)
                          : g_strdup(target);
}

/* A peer that is only a little slow, and always so, is how the service normally runs. */
static bool is_usual_for_a_peer(const struct context *context, const struct sums_entry *all)
{
    bool is_steady = all->to - all->from > context_span(context) / 4 * 3;
    return all->sum / all->count < (is_steady ? 2 : 1) * USUAL_FOR_A_PEER &&
           all->heaviest.weight < SECOND;
}

/* Where the processors' clocks disagree, a thread seems to wait many times at once. */
static bool is_possible(const struct sums_entry *all, const struct sums *by_thread)
{
    return all->sum / MAX(by_thread->entries->len, 1) / 2 <= all->to - all->from;
}

static struct finding *report_cost(struct context *context, const struct operation *operation,
                                   const struct calls *calls)
{
    const struct sums_entry *all = calls->all;
    int64_t mean = all->sum / all->count, longest = all->heaviest.weight;
    bool is_usual = operation->is_socket && is_usual_for_a_peer(context, all);
    struct finding *finding = context_report(
        context, is_usual ? SEVERITY_NOTE : loss_severity(context, all->sum, longest));
    finding->cost = operation->is_socket ? all->count * MAX(mean - USUAL_FOR_A_PEER, 0) : all->sum;
    finding->ts = all->from;
    finding->dur = all->to - all->from;
    finding_evidence(finding, "%s of %s or more took %s on average, and %s at most.",
                     spell_amount(all->count, operation->noun).text, spell_span(SLOW).text,
                     spell_span(mean).text, spell_span(longest).text);
    if (calls->empty_time > all->sum / 10)
        finding_evidence(finding, "Reads that timed out or met the end took %s.",
                         spell_span(calls->empty_time).text);
    advise(finding, operation);
    finding_jump_to_events(finding, context_type(context, operation->type)->name);
    finding_jump_filter(finding, "dur >= %" G_GINT64_FORMAT "ms", SLOW / MILLISECOND);
    if (calls->port)
        finding_jump_filter(finding, "port = %" G_GINT64_FORMAT, calls->port);
    return finding;
}

static void report(struct context *context, const struct operation *operation,
                   const GArray *standstills, const struct calls *calls)
{
    g_autoptr(Sums) by_thread = sums_new();
    g_autoptr(Sums) by_target = sums_new();
    g_autoptr(Reading) reading = open_slow(context, operation);
    for (struct sums_item item; next_slow(operation, standstills, reading, &item);) {
        struct sums_key key = key_of(reading);
        if (key.first == calls->all->key.first && key.second == calls->all->key.second) {
            sums_add_by_thread(by_thread, item);
            sums_add(by_target, sums_key(item.label), item);
        }
    }
    const struct sums_entry *target = sums_greatest(by_target);
    if (!target || !is_possible(calls->all, by_thread))
        return;
    struct finding *finding = report_cost(context, operation, calls);
    g_autofree char *object = object_name(target->heaviest.label, calls->port);
    uint64_t stack = target->heaviest.stack;
    bool may_be_idle = operation->is_read && !awaits_answer(context, stack);
    finding_blame(finding, may_be_idle ? STRENGTH_LIKELY : STRENGTH_CERTAIN,
                  leading_thread(context, by_thread), context_site(context, stack), object);
    finding_summary(finding, "%s spent %s %s %s%s",
                    spell_amount(by_thread->entries->len, "thread").text,
                    spell_span(calls->all->sum).text, operation->phrase,
                    object ? object : "a pipe or a standard stream",
                    by_target->entries->len > 1 ? " and others" : "");
    if (by_target->entries->len > 1)
        finding_evidence(finding, "Of %s, this one took %s.",
                         spell_amount(by_target->entries->len, calls->port ? "host" : "file").text,
                         spell_span(target->sum).text);
    else if (!calls->port)
        finding_jump_where(finding, "path", target->heaviest.label);
}

/* Such as serving JMX. A stack that is cut short may have lost the application's frames. */
static bool is_the_jdks_own(struct context *context, const struct sums_entry *calls)
{
    uint64_t stack = calls->heaviest.stack;
    return calls->key.second && stack && !context_site(context, stack).is_application &&
           !stack_is_truncated(context->constants, stack);
}

/* How many ephemeral ports each method uses. */
static struct sums *count_ports(const struct sums *all)
{
    struct sums *ports = sums_new();
    for (unsigned i = 0; i < all->entries->len; i++) {
        const struct sums_entry *entry = all->entries->pdata[i];
        if (is_ephemeral_port((int64_t)entry->key.second))
            sums_add(ports, (struct sums_key){.first = entry->key.first}, (struct sums_item){0});
    }
    return ports;
}

static void examine_operation(struct context *context, const struct operation *operation)
{
    g_autoptr(Sums) all = sums_new();
    g_autoptr(Sums) empty = sums_new();
    g_autoptr(GArray) standstills = standstills_find(context, operation->type);
    g_autoptr(Reading) reading = open_slow(context, operation);
    for (struct sums_item item; next_slow(operation, standstills, reading, &item);) {
        sums_add(all, key_of(reading), item);
        if (reading_integer(reading, "bytesRead", 1) <= 0)
            sums_add(empty, key_of(reading), item);
    }
    sums_sort(all);
    g_autoptr(Sums) ports = count_ports(all);
    for (unsigned i = 0, reported = 0; i < all->entries->len && reported < MOST_OF_A_KIND; i++) {
        const struct sums_entry *entry = all->entries->pdata[i];
        if (!loss_matters(context, entry->sum, entry->heaviest.weight) ||
            is_the_jdks_own(context, entry))
            continue;
        const struct sums_entry *in_vain = sums_find(empty, entry->key);
        const struct sums_entry *used =
            sums_find(ports, (struct sums_key){.first = entry->key.first});
        struct calls calls = {
            entry, (int64_t)entry->key.second, used && used->count > 1, in_vain ? in_vain->sum : 0,
            entry->to - entry->from - standstills_between(standstills, entry->from, entry->to)};
        if (!operation->is_read || !reads_are_idle(context, &calls)) {
            report(context, operation, standstills, &calls);
            reported++;
        }
    }
}

static void examine(struct context *context)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        examine_operation(context, &operations[i]);
}

const struct rule slow_io_rule = {.kind = "slow-io",
                                  .types =
                                      RULE_TYPES("jdk.SocketRead", "jdk.SocketWrite",
                                                 "jdk.FileRead", "jdk.FileWrite", "jdk.FileForce"),
                                  .examine = examine};
