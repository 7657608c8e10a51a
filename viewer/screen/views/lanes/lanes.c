#include "viewer/screen/views/lanes/lanes.h"

#include <inttypes.h>

enum {
    MILLION = 1000000
};

/* Roughly the time that one sample, and one event of any kind, stands for. */
#define SAMPLE_NANOSECONDS 2e7
#define EVENT_NANOSECONDS 1e5

static double interest(const struct thread_total *total)
{
    return 4.0 * (double)total->time[STATE_BLOCKED] + 0.1 * (double)total->time[STATE_IO] +
           0.5 * (double)total->time[STATE_RUNNING] + SAMPLE_NANOSECONDS * (double)total->samples +
           EVENT_NANOSECONDS * (double)total->events;
}

int64_t thread_figure(const struct thread_total *total, enum lane_order order)
{
    const int64_t figures[LANE_ORDER_COUNT] = {
        [LANES_BY_EVENTS] = total->events,     [LANES_BY_SAMPLES] = total->samples,
        [LANES_BY_IO] = total->time[STATE_IO], [LANES_BY_BLOCKED] = total->time[STATE_BLOCKED],
        [LANES_BY_LONGEST] = total->longest,   [LANES_BY_WAITING] = total->time[STATE_WAITING]};
    return figures[order];
}

static double sort_figure(const struct lane *lane, enum lane_order order)
{
    if (lane->feedlet == 0)
        return -1;
    return order == LANES_BY_INTEREST ? interest(lane->total)
                                      : (double)thread_figure(lane->total, order);
}

static int compare_lanes(gconstpointer left, gconstpointer right, gpointer order_pointer)
{
    const struct lane *one = left;
    const struct lane *other = right;
    enum lane_order order = *(const enum lane_order *)order_pointer;
    /* On the timeline a pool's threads are easier to find by number. */
    if (one->is_in_pool && order == LANES_BY_INTEREST)
        order = LANES_BY_NAME;
    double difference = sort_figure(other, order) - sort_figure(one, order);
    if (difference != 0)
        return difference > 0 ? 1 : -1;
    int by_name = strverscmp(one->name, other->name);
    return by_name ? by_name : (one->feedlet > other->feedlet) - (one->feedlet < other->feedlet);
}

static bool is_present(const struct thread_total *total)
{
    return total->events > 0 || total->longest > 0;
}

static struct lane thread_lane(const struct snapshot *snapshot, const struct lanes *lanes,
                               uint32_t id)
{
    return (struct lane){.name = id ? snapshot_feedlet(snapshot, id)->name : "(no thread)",
                         .feedlet = id,
                         .total = &lanes->totals[id]};
}

static uint32_t jvm_of(const struct snapshot *snapshot, uint32_t feedlet)
{
    return g_array_index(snapshot_feedlet_trace(snapshot, feedlet)->jvm_ids, uint32_t,
                         snapshot_feedlet(snapshot, feedlet)->jvm);
}

/* Turns the lane of a pool's first thread into the pool's, when a second comes. */
static void join_pool(struct lanes *lanes, struct lane *pool, const char *name, uint32_t id)
{
    if (!pool->members) {
        pool->name = name;
        pool->members = g_array_new(false, false, sizeof(uint32_t));
        g_array_append_val(pool->members, pool->feedlet);
        pool->total = g_memdup2(pool->total, sizeof *pool->total);
        g_ptr_array_add(lanes->pool_totals, (struct thread_total *)pool->total);
    }
    g_array_append_val(pool->members, id);
    thread_total_add((struct thread_total *)pool->total, &lanes->totals[id]);
}

/* Threads that share a name are a pool too. */
static const char *pool_of(const struct feedlet *feedlet)
{
    return feedlet->pool || !*feedlet->name ? feedlet->pool : feedlet->name;
}

static bool share_pool(const struct snapshot *snapshot, uint32_t one, uint32_t other)
{
    return jvm_of(snapshot, one) == jvm_of(snapshot, other) &&
           g_strcmp0(pool_of(snapshot_feedlet(snapshot, one)),
                     pool_of(snapshot_feedlet(snapshot, other))) == 0;
}

static GArray *gather_pools(const struct snapshot *snapshot, struct lanes *lanes)
{
    GArray *top = g_array_new(false, false, sizeof(struct lane));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    unsigned number = 0; /* of the latest thread's pool, which the next is likely to share */
    for (uint32_t id = 0; id <= snapshot->feedlet_count; id++) {
        if (!is_present(&lanes->totals[id]))
            continue;
        const char *pool = id ? pool_of(snapshot_feedlet(snapshot, id)) : NULL;
        if (!number || !pool ||
            !share_pool(snapshot, id, g_array_index(top, struct lane, number - 1).feedlet)) {
            g_string_printf(key, "%" PRIu32 " %s", pool ? jvm_of(snapshot, id) : 0, pool ?: "");
            number = pool ? GPOINTER_TO_UINT(g_hash_table_lookup(places, key->str)) : 0;
        }
        if (number) {
            join_pool(lanes, &g_array_index(top, struct lane, number - 1), pool, id);
            continue;
        }
        struct lane lane = thread_lane(snapshot, lanes, id);
        g_array_append_val(top, lane);
        if (pool)
            g_hash_table_insert(places, g_strdup(key->str), GUINT_TO_POINTER(top->len));
    }
    return top;
}

static bool should_unfold(const struct lane *pool, const struct lanes_question *question,
                          int64_t *spare_rows)
{
    gpointer choice;
    bool fits = pool->members->len <= *spare_rows;
    *spare_rows -= fits ? pool->members->len : 0;
    if (question->revealed &&
        selection_has_feedlet(&(struct selection){.feedlets = pool->members}, question->revealed))
        return true;
    if (g_hash_table_lookup_extended(question->folds, pool->name, NULL, &choice))
        return GPOINTER_TO_INT(choice);
    return fits;
}

static void add_members(const struct snapshot *snapshot, struct lanes *lanes, const GArray *members,
                        enum lane_order order)
{
    unsigned first = lanes->rows->len;
    for (unsigned i = 0; i < members->len; i++) {
        struct lane lane = thread_lane(snapshot, lanes, g_array_index(members, uint32_t, i));
        lane.is_in_pool = true;
        g_array_append_val(lanes->rows, lane);
    }
    g_qsort_with_data(&g_array_index(lanes->rows, struct lane, first), (int)members->len,
                      sizeof(struct lane), compare_lanes, &order);
}

static void lane_clear(struct lane *lane)
{
    g_clear_pointer(&lane->members, g_array_unref);
}

/* A folded pool of a million threads need not hold on to the figures of each. */
static void keep_only_shown_totals(struct lanes *lanes)
{
    struct thread_total *shown = g_new(struct thread_total, lanes->rows->len);
    for (unsigned i = 0; i < lanes->rows->len; i++) {
        struct lane *lane = &g_array_index(lanes->rows, struct lane, i);
        shown[i] = *lane->total;
        lane->total = &shown[i];
    }
    g_free(lanes->totals);
    lanes->totals = shown;
}

struct lanes *lanes_compute(const struct snapshot *snapshot, const struct selection *selection,
                            const struct lanes_question *question, struct progress *progress)
{
    struct thread_total *totals = thread_totals_compute(snapshot, selection, progress);
    if (!totals)
        return NULL;
    struct lanes *lanes = g_new(struct lanes, 1);
    *lanes = (struct lanes){.rows = g_array_new(false, false, sizeof(struct lane)),
                            .totals = totals,
                            .pool_totals = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(lanes->rows, (GDestroyNotify)lane_clear);
    g_autoptr(GArray) top = gather_pools(snapshot, lanes);
    enum lane_order order = question->order;
    g_array_sort_with_data(top, compare_lanes, &order);
    int64_t spare_rows = (int64_t)question->room - top->len;
    for (unsigned i = 0; i < top->len; i++) {
        struct lane lane = g_array_index(top, struct lane, i);
        lane.is_unfolded = lane.members && should_unfold(&lane, question, &spare_rows);
        g_array_append_val(lanes->rows, lane);
        if (lane.is_unfolded)
            add_members(snapshot, lanes, lane.members, order);
    }
    if (lanes->rows->len < snapshot->feedlet_count / 2)
        keep_only_shown_totals(lanes);
    return lanes;
}

void lanes_free(struct lanes *lanes)
{
    g_array_unref(lanes->rows);
    g_ptr_array_unref(lanes->pool_totals);
    g_free(lanes->totals);
    g_free(lanes);
}

GArray *lane_feedlets(const struct lane *lane)
{
    if (lane->members)
        return g_array_ref(lane->members);
    return g_array_append_vals(g_array_new(false, false, sizeof(uint32_t)), &lane->feedlet, 1);
}

char *jvm_prefix(const struct snapshot *snapshot, uint32_t jvm_id)
{
    if (snapshot->jvms->len < 2)
        return g_strdup("");
    int64_t pid = g_array_index(snapshot->jvms, struct jvm, jvm_id - 1).pid;
    for (unsigned i = 0; i < snapshot->jvms->len; i++)
        if (i != jvm_id - 1 && g_array_index(snapshot->jvms, struct jvm, i).pid == pid)
            pid = 0;
    return pid ? g_strdup_printf("[%" PRId64 "] ", pid)
               : g_strdup_printf("[JVM %" PRIu32 "] ", jvm_id);
}

struct spelling spell_brief_count(int64_t count)
{
    return count < MILLION ? spell_count(count) : spell("%.1f M", (double)count / MILLION);
}

char *lane_label(const struct snapshot *snapshot, const struct lane *lane)
{
    if (lane->feedlet == 0)
        return g_strdup(lane->name);
    g_autofree char *jvm =
        lane->is_in_pool ? g_strdup("") : jvm_prefix(snapshot, jvm_of(snapshot, lane->feedlet));
    const struct feedlet *feedlet = snapshot_feedlet(snapshot, lane->feedlet);
    if (lane->members)
        return g_strdup_printf("%s%s (%s)", jvm, lane->name,
                               spell_brief_count(lane->members->len).text);
    if (!*lane->name || (lane->is_in_pool && !feedlet->pool))
        return g_strdup_printf("%s%s#%" PRId64, jvm, lane->name,
                               feedlet->java_id ? feedlet->java_id : feedlet->os_id);
    return g_strconcat(jvm, lane->name, NULL);
}
