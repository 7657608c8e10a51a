#include "viewer/screen/views/lanes/lanes.h"

#include "index/query/pools.h"

#include <inttypes.h>

enum {
    MILLION = 1000000,
    CROWD = 10000 /* the threads of a larger pool share one total, unless it is unfolded */
};

/* Each array is by feedlet id. */
struct census {
    const struct snapshot *snapshot;
    const uint32_t *founders; /* see pool_founders() */
    uint32_t *places;         /* in `totals` */
    bool *is_present;
    struct thread_total *totals;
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

static struct lane thread_lane(const struct census *census, uint32_t id)
{
    return (struct lane){.name = id ? snapshot_feedlet(census->snapshot, id)->name : "(no thread)",
                         .feedlet = id,
                         .total = &census->totals[census->places[id]]};
}

/* Returns how many places there are. The threads of a pool larger than `crowd` share one. */
static uint32_t assign_places(struct census *census, uint32_t crowd)
{
    const uint32_t last = census->snapshot->feedlet_count;
    g_autofree uint32_t *sizes = g_new0(uint32_t, (size_t)last + 1);
    for (uint32_t id = 0; id <= last; id++)
        sizes[census->founders[id]]++;
    uint32_t count = 0;
    for (uint32_t id = 0; id <= last; id++) {
        uint32_t founder = census->founders[id];
        census->places[id] =
            id != founder && sizes[founder] > crowd ? census->places[founder] : count++;
    }
    return count;
}

/* Turns the lane of a pool's first thread into the pool's, when a second comes. */
static void join_pool(const struct census *census, struct lanes *lanes, struct lane *pool,
                      uint32_t id)
{
    if (!pool->members) {
        pool->name = pool_name(snapshot_feedlet(census->snapshot, id));
        pool->members = g_array_new(false, false, sizeof(uint32_t));
        g_array_append_val(pool->members, pool->feedlet);
        pool->total = g_memdup2(pool->total, sizeof *pool->total);
        g_ptr_array_add(lanes->pool_totals, (struct thread_total *)pool->total);
    }
    g_array_append_val(pool->members, id);
    if (census->places[id] != census->places[pool->feedlet])
        thread_total_add((struct thread_total *)pool->total, &census->totals[census->places[id]]);
}

static GArray *gather_pools(const struct census *census, struct lanes *lanes)
{
    const uint32_t last = census->snapshot->feedlet_count;
    GArray *top = g_array_new(false, false, sizeof(struct lane));
    g_autofree unsigned *numbers = g_new0(unsigned, (size_t)last + 1); /* of rows, by founder */
    for (uint32_t id = 0; id <= last; id++) {
        unsigned *number = &numbers[census->founders[id]];
        if (census->is_present[id] && *number) {
            join_pool(census, lanes, &g_array_index(top, struct lane, *number - 1), id);
        } else if (census->is_present[id]) {
            struct lane lane = thread_lane(census, id);
            *number = g_array_append_val(top, lane)->len;
        }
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

static void add_members(const struct census *census, struct lanes *lanes, const GArray *members,
                        enum lane_order order)
{
    unsigned first = lanes->rows->len;
    for (unsigned i = 0; i < members->len; i++) {
        struct lane lane = thread_lane(census, g_array_index(members, uint32_t, i));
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

/* A few rows need not hold on to the figures of every thread. */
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

/* False if a pool is unfolded whose threads have no totals of their own. */
static bool add_rows(const struct census *census, struct lanes *lanes,
                     const struct lanes_question *question)
{
    g_autoptr(GArray) top = gather_pools(census, lanes);
    enum lane_order order = question->order;
    g_array_sort_with_data(top, compare_lanes, &order);
    int64_t spare_rows = (int64_t)question->room - top->len;
    bool is_whole = true;
    for (unsigned i = 0; i < top->len; i++) {
        struct lane lane = g_array_index(top, struct lane, i);
        lane.is_unfolded = lane.members && should_unfold(&lane, question, &spare_rows);
        g_array_append_val(lanes->rows, lane);
        if (!lane.is_unfolded)
            continue;
        uint32_t second = g_array_index(lane.members, uint32_t, 1);
        is_whole &= census->places[second] != census->places[lane.feedlet];
        if (is_whole)
            add_members(census, lanes, lane.members, order);
    }
    return is_whole;
}

/* NULL if it was cancelled, or if a pool larger than `crowd` is to be unfolded. */
static struct lanes *try_lanes(struct census *census, uint32_t crowd,
                               const struct selection *selection,
                               const struct lanes_question *question, struct progress *progress)
{
    struct total_places places = {census->places, assign_places(census, crowd), census->is_present};
    census->totals = thread_totals_compute(census->snapshot, selection, &places, progress);
    if (!census->totals)
        return NULL;
    struct lanes *lanes = g_new(struct lanes, 1);
    *lanes = (struct lanes){.rows = g_array_new(false, false, sizeof(struct lane)),
                            .totals = census->totals,
                            .pool_totals = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(lanes->rows, (GDestroyNotify)lane_clear);
    if (!add_rows(census, lanes, question))
        g_clear_pointer(&lanes, lanes_free);
    else if (lanes->rows->len < places.count / 2)
        keep_only_shown_totals(lanes);
    return lanes;
}

struct lanes *lanes_compute(const struct snapshot *snapshot, const struct selection *selection,
                            const struct lanes_question *question, struct progress *progress)
{
    g_autoptr(GBytes) founders = pool_founders(snapshot);
    g_autofree uint32_t *places = g_new0(uint32_t, (size_t)snapshot->feedlet_count + 1);
    g_autofree bool *is_present = g_new0(bool, (size_t)snapshot->feedlet_count + 1);
    struct census census = {snapshot, g_bytes_get_data(founders, NULL), places, is_present, NULL};
    struct lanes *lanes = try_lanes(&census, CROWD, selection, question, progress);
    if (lanes || progress_is_cancelled(progress))
        return lanes;
    return try_lanes(&census, UINT32_MAX, selection, question, progress);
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
        lane->is_in_pool ? g_strdup("")
                         : jvm_prefix(snapshot, snapshot_feedlet_jvm(snapshot, lane->feedlet));
    const struct feedlet *feedlet = snapshot_feedlet(snapshot, lane->feedlet);
    if (lane->members)
        return g_strdup_printf("%s%s (%s)", jvm, lane->name,
                               spell_brief_count(lane->members->len).text);
    if (!*lane->name || (lane->is_in_pool && !feedlet->pool))
        return g_strdup_printf("%s%s#%" PRId64, jvm, lane->name,
                               feedlet->java_id ? feedlet->java_id : feedlet->os_id);
    return g_strconcat(jvm, lane->name, NULL);
}
