#include "index/store/identity.h"

#include <xxhash.h>

/* Producers round a JVM's start differently, and its ticks drift against the wall clock. */
#define START_TOLERANCE INT64_C(1000000000)
#define LEAST_DRIFT_TOLERANCE INT64_C(20000000)
#define MOST_DRIFT_TOLERANCE INT64_C(500000000)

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
    for (uint32_t i = jvms->len; i-- > 0;) {
        if (is_same_jvm(&g_array_index(jvms, struct jvm, i), jvm)) {
            merge_jvm(&g_array_index(jvms, struct jvm, i), jvm);
            return i;
        }
    }
    g_array_append_vals(jvms, jvm, 1);
    return jvms->len - 1;
}

/* "http-nio-8080-exec-12" gives "http-nio-8080-exec", and "Connection(3)-10.0.0.1" "Connection". */
static char *pool_name(const char *name, bool is_virtual)
{
    const char *bracket = strchr(name, '(');
    size_t length = strlen(name);
    if (bracket && g_ascii_isdigit(bracket[1]))
        length = (size_t)(bracket - name) + 2;
    while (length > 0 && strchr(")]", name[length - 1]))
        length--;
    if (length == 0 || !g_ascii_isdigit(name[length - 1]))
        return is_virtual && !*name ? g_strdup("virtual threads") : NULL;
    while (length > 0 && g_ascii_isdigit(name[length - 1]))
        length--;
    while (length > 0 && strchr("-_#.: ([", name[length - 1]))
        length--;
    return length > 0 ? g_strndup(name, length) : NULL;
}

static uint64_t member(const struct batch *batch, const struct constant *thread, const char *name,
                       bool is_text)
{
    const struct field *field = layout_field(batch->layouts->pdata[thread->layout], name);
    if (!field || (is_text ? field->kind != FIELD_TEXT : field_is_constant(field)))
        return 0;
    return g_array_index(batch->words, uint64_t, thread->offset + field->column);
}

/* A thread is known by its Java id, or else its OS id, or else its name. */
static uint64_t feedlet_key(const struct feedlet *feedlet, const char *name)
{
    if (feedlet->java_id > 0)
        return (uint64_t)feedlet->java_id;
    return feedlet->os_id > 0 ? (uint64_t)-feedlet->os_id : XXH3_64bits(name, strlen(name));
}

uint32_t identify_feedlet(struct catalog *catalog, struct id_table *known, uint32_t jvm,
                          const struct batch *batch, const struct constant *thread)
{
    uint64_t java_name = member(batch, thread, "javaName", true);
    g_autofree char *text =
        batch_copy_text(batch, java_name ? java_name : member(batch, thread, "osName", true));
    const char *name = text ? text : "";
    struct feedlet feedlet = {.os_id = (int64_t)member(batch, thread, "osThreadId", false),
                              .java_id = (int64_t)member(batch, thread, "javaThreadId", false),
                              .is_virtual = member(batch, thread, "virtual", false),
                              .jvm = jvm};
    uint64_t key = feedlet_key(&feedlet, name);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    uint32_t number = id_table_get(known, key, jvm);
    if (!number) {
        number = g_array_append_val(catalog->feedlets, feedlet)->len;
        id_table_set(known, key, jvm, number);
    }
    struct feedlet *entry = &g_array_index(catalog->feedlets, struct feedlet, number - 1);
    if (!entry->name || (*name && strcmp(entry->name, name) != 0)) {
        g_autofree char *pool = pool_name(name, entry->is_virtual);
        entry->name = g_string_chunk_insert(catalog->strings, name);
        entry->pool = catalog_keep(catalog, pool);
    }
    return number - 1;
}
