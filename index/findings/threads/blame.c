#include "index/findings/threads/blame.h"

bool loss_matters(const struct context *context, int64_t sum, int64_t longest)
{
    if (longest >= SECOND / 2)
        return true;
    return sum >= (longest >= FELT_DELAY ? FELT_DELAY : SECOND) &&
           sum >= context_span(context) / 50;
}

enum severity loss_severity(const struct context *context, int64_t sum, int64_t longest)
{
    bool is_large_share = sum >= cost_of_stop(context_span(context) / 50);
    return sum >= SECOND && (is_large_share || longest >= SECOND) ? SEVERITY_PROBLEM
                                                                  : SEVERITY_NOTE;
}

void sums_add_by_thread(struct sums *by_thread, struct sums_item item)
{
    sums_add(by_thread, (struct sums_key){.first = item.feedlet}, item);
}

const struct sums_entry *sums_majority(const struct sums *sums, int64_t total)
{
    const struct sums_entry *greatest = sums_greatest(sums);
    return greatest && greatest->sum > total / 2 ? greatest : NULL;
}

const char *leading_thread(const struct context *context, const struct sums *by_thread)
{
    const struct sums_entry *busiest = sums_greatest(by_thread);
    if (!busiest || !busiest->heaviest.feedlet)
        return NULL;
    const char *pool = snapshot_feedlet(context->snapshot, busiest->heaviest.feedlet)->pool;
    int64_t sum = busiest->sum;
    for (unsigned i = 0; pool && i < by_thread->entries->len; i++) {
        const struct sums_entry *entry = by_thread->entries->pdata[i];
        uint32_t feedlet = entry->heaviest.feedlet;
        if (entry != busiest && feedlet &&
            g_strcmp0(snapshot_feedlet(context->snapshot, feedlet)->pool, pool) == 0)
            sum = saturating_add(sum, entry->sum);
    }
    return sum > by_thread->sum / 2 ? context_thread(context, busiest->heaviest.feedlet) : NULL;
}

unsigned depth_of(const GArray *frames, const char *method)
{
    unsigned depth = 0;
    while (depth < frames->len && g_array_index(frames, struct location, depth).method != method)
        depth++;
    return depth;
}

bool text_mentions(const char *text, const char *const *words)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    for (; text && *text; text++)
        if (g_ascii_isalnum(*text))
            g_string_append_c(letters, g_ascii_tolower(*text));
    for (; *words; words++)
        if (strstr(letters->str, *words))
            return true;
    return false;
}

bool stack_mentions(struct context *context, uint64_t stack, unsigned depth,
                    const char *const *words)
{
    g_autoptr(GArray) frames = context_frames(context, stack);
    for (unsigned i = 0; i < MIN(depth, frames->len); i++)
        if (text_mentions(g_array_index(frames, struct location, i).method, words))
            return true;
    return false;
}

bool is_monitoring_thread(const char *name)
{
    static const char *const prefixes[] = {"JFR ",         "JMX ",      "Attach Listener", "dd-",
                                           "elastic-apm-", "New Relic", "Pyroscope"};
    for (size_t i = 0; name && i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return true;
    return false;
}

bool is_recorders_lock(const char *lock_class)
{
    return lock_class && g_str_has_prefix(lock_class, "jdk.jfr.");
}
