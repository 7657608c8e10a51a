#include "index/store/identity.h"

/* Producers round a JVM's start differently, and its ticks drift against the wall clock. */
#define START_TOLERANCE INT64_C(1000000000)
#define LEAST_DRIFT_TOLERANCE INT64_C(20000000)
#define MOST_DRIFT_TOLERANCE INT64_C(500000000)

enum {
    /* A chunk is compared with this many of the latest JVMs. */
    JVMS_COMPARED = 2048
};

/* Drift takes time, so JVMs that start together and are recorded together can be told apart. */
static int64_t drift_tolerance(const struct jvm *one, const struct jvm *other)
{
    int64_t hundredth = MAX(ABS(one->first_ts / 100 - other->first_ts / 100),
                            ABS(one->last_ts / 100 - other->last_ts / 100));
    return MIN(LEAST_DRIFT_TOLERANCE + hundredth, MOST_DRIFT_TOLERANCE);
}

static bool is_same_jvm(const struct jvm *one, const struct jvm *other)
{
    if (jvm_is_from_log(one) || jvm_is_from_log(other))
        return false;
    if (one->pid && other->pid && one->pid != other->pid)
        return false;
    if (one->start_ts && other->start_ts)
        return ABS(one->start_ts - other->start_ts) <= START_TOLERANCE;
    if (one->is_from_agent || other->is_from_agent)
        return one->first_ts <= other->last_ts + START_TOLERANCE &&
               other->first_ts <= one->last_ts + START_TOLERANCE;
    return ABS(one->clock_origin - other->clock_origin) <= drift_tolerance(one, other);
}

void merge_jvm(struct jvm *known, const struct jvm *jvm)
{
    bool knows_better = known->is_from_agent && !jvm->is_from_agent;
    if (jvm->start_ts && (!known->start_ts || knows_better))
        known->start_ts = jvm->start_ts;
    if (jvm->version && (!known->version || knows_better))
        known->version = jvm->version;
    if (!known->pid)
        known->pid = jvm->pid;
    if (!known->name)
        known->name = jvm->name;
    if (!jvm->is_from_agent && !jvm_is_from_log(jvm))
        known->clock_origin = jvm->clock_origin;
    known->first_ts = MIN(known->first_ts, jvm->first_ts);
    known->last_ts = MAX(known->last_ts, jvm->last_ts);
    known->is_from_agent &= jvm->is_from_agent;
}

uint32_t confirm_jvm(GArray *jvms, uint32_t supposed, const struct jvm *jvm)
{
    struct jvm *known = &g_array_index(jvms, struct jvm, supposed);
    if (jvm->start_ts && !is_same_jvm(known, jvm))
        return identify_jvm(jvms, jvm);
    merge_jvm(known, jvm);
    return supposed;
}

uint32_t identify_jvm(GArray *jvms, const struct jvm *jvm)
{
    for (uint32_t i = jvms->len; i-- > jvms->len - MIN(jvms->len, JVMS_COMPARED);) {
        if (is_same_jvm(&g_array_index(jvms, struct jvm, i), jvm)) {
            merge_jvm(&g_array_index(jvms, struct jvm, i), jvm);
            return i;
        }
    }
    g_array_append_vals(jvms, jvm, 1);
    return jvms->len - 1;
}
