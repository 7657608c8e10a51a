#include "index/model/jvms.h"

#include "index/store/identity.h"

#define MILLISECOND INT64_C(1000000)

/* Stamps in logs are cut to milliseconds, and taken a little after what they stand for. */
#define STAMP_TOLERANCE (3 * MILLISECOND)
#define LOG_START_TOLERANCE (50 * MILLISECOND)

/* A recording notes the JVM's start at a later step of it than a log does. */
#define RECORDING_START_TOLERANCE (250 * MILLISECOND)

#define UNRELATED INT64_MAX

enum {
    /* A log is compared with this many of those that start before it. */
    LOGS_COMPARED = 512
};

struct log {
    struct jvm jvm;
    unsigned place; /* in the array that is being united */
};

static int64_t distance_within(int64_t one, int64_t other, int64_t tolerance)
{
    return ABS(one - other) <= tolerance ? ABS(one - other) : UNRELATED;
}

static bool could_be_same(const struct jvm *one, const struct jvm *other)
{
    return one->clock == other->clock && one->clock != CLOCK_NONE &&
           (!one->pid || !other->pid || one->pid == other->pid) &&
           (!one->name || !other->name || strcmp(one->name, other->name) == 0);
}

/* Here and below: how far the evidence is from perfect, in nanoseconds, or UNRELATED. */
static int64_t distance_of_sequel(const struct jvm *earlier, const struct jvm *later)
{
    if (later->log.has_banner)
        return UNRELATED;
    if (later->log.previous_pause_ts && earlier->log.last_pause_ts)
        return distance_within(later->log.previous_pause_ts, earlier->log.last_pause_ts,
                               STAMP_TOLERANCE);
    int64_t gap = later->first_ts - earlier->last_ts;
    if (earlier->log.series != later->log.series || later->last_ts < earlier->last_ts)
        return UNRELATED;
    /* A file that starts inside a pause reaches back to that pause's start. */
    bool follows = later->first_ts + STAMP_TOLERANCE >=
                   (earlier->log.last_pause_ts ? earlier->log.last_pause_ts : earlier->last_ts);
    return follows ? ABS(gap) : UNRELATED;
}

static int64_t distance_between_logs(const struct jvm *earlier, const struct jvm *later)
{
    if (!could_be_same(earlier, later))
        return UNRELATED;
    if (earlier->start_ts && later->start_ts)
        return distance_within(earlier->start_ts, later->start_ts, LOG_START_TOLERANCE);
    return distance_of_sequel(earlier, later);
}

static int64_t distance_to_recording(const struct jvm *recorded, const struct jvm *log)
{
    if (!could_be_same(recorded, log))
        return UNRELATED;
    bool knows_start = recorded->start_ts || !recorded->is_from_agent;
    int64_t start = recorded->start_ts ? recorded->start_ts : recorded->clock_origin;
    if (knows_start && log->start_ts)
        return distance_within(start, log->start_ts, RECORDING_START_TOLERANCE);
    bool overlaps = log->first_ts <= recorded->last_ts && recorded->first_ts <= log->last_ts;
    bool predates = knows_start && log->first_ts < start - RECORDING_START_TOLERANCE;
    return overlaps && !predates ? UNRELATED - 1 : UNRELATED;
}

/* The index in `united` of the JVM that `log` belongs to. It is added if it is new. */
static uint32_t place_log(GArray *united, unsigned recorded_count, const struct log *logs,
                          unsigned log, const uint32_t *places)
{
    const struct jvm *jvm = &logs[log].jvm;
    int64_t least = UNRELATED;
    uint32_t nearest = 0;
    for (unsigned i = log - MIN(log, LOGS_COMPARED); i < log; i++) {
        int64_t distance = distance_between_logs(&logs[i].jvm, jvm);
        nearest = distance < least ? places[logs[i].place] : nearest;
        least = MIN(least, distance);
    }
    for (unsigned i = least == UNRELATED ? 0 : recorded_count; i < recorded_count; i++) {
        int64_t distance = distance_to_recording(&g_array_index(united, struct jvm, i), jvm);
        nearest = distance < least ? i : nearest;
        least = MIN(least, distance);
    }
    if (least == UNRELATED)
        return g_array_append_vals(united, jvm, 1)->len - 1;
    merge_jvm(&g_array_index(united, struct jvm, nearest), jvm);
    return nearest;
}

static int compare_first_stamps(gconstpointer left, gconstpointer right)
{
    int64_t one = ((const struct log *)left)->jvm.first_ts;
    int64_t other = ((const struct log *)right)->jvm.first_ts;
    return (one > other) - (one < other);
}

/* A supplement belongs to the one JVM beside it. Among several it could be any's. */
static void place_supplements(GArray *united, const GArray *jvms, uint32_t *places)
{
    bool is_clear = united->len == 1;
    for (unsigned i = 0; i < jvms->len; i++) {
        const struct jvm *jvm = &g_array_index(jvms, struct jvm, i);
        if (jvm->log.is_supplement)
            places[i] = is_clear ? 0 : g_array_append_vals(united, jvm, 1)->len - 1;
    }
}

/* Moves `united` into `jvms`, and turns each of `places` in it into a jvm_id. */
static void number_by_appearance(GArray *jvms, const GArray *united, uint32_t *places)
{
    g_autofree uint32_t *ids = g_new0(uint32_t, united->len + 1);
    unsigned count = jvms->len;
    g_array_set_size(jvms, 0);
    for (unsigned i = 0; i < count; i++) {
        if (!ids[places[i]])
            ids[places[i]] =
                g_array_append_val(jvms, g_array_index(united, struct jvm, places[i]))->len;
        places[i] = ids[places[i]];
    }
}

uint32_t *jvms_unite(GArray *jvms, const uint32_t *originals)
{
    uint32_t *places = g_new0(uint32_t, jvms->len + 1);
    g_autoptr(GArray) united = g_array_new(false, false, sizeof(struct jvm));
    g_autoptr(GArray) logs = g_array_new(false, false, sizeof(struct log));
    for (unsigned i = 0; i < jvms->len; i++) {
        struct log log = {g_array_index(jvms, struct jvm, i), i};
        if (log.jvm.log.is_supplement || originals[i] != i)
            continue;
        if (jvm_is_from_log(&log.jvm))
            g_array_append_val(logs, log);
        else
            places[i] = identify_jvm(united, &log.jvm);
    }
    /* Rotation reuses names in a ring, so only stamps give the order of the files. */
    g_array_sort(logs, compare_first_stamps);
    const struct log *sorted = &g_array_index(logs, struct log, 0);
    for (unsigned i = 0, recorded_count = united->len; i < logs->len; i++)
        places[sorted[i].place] = place_log(united, recorded_count, sorted, i, places);
    place_supplements(united, jvms, places);
    for (unsigned i = 0; i < jvms->len; i++)
        places[i] = places[originals[i]];
    number_by_appearance(jvms, united, places);
    return places;
}
