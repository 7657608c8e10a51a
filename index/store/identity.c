#include "index/store/identity.h"

#include <xxhash.h>

/* Producers round a JVM's start differently, and its ticks drift against the wall clock. */
#define START_TOLERANCE INT64_C(1000000000)
#define LEAST_DRIFT_TOLERANCE INT64_C(20000000)
#define MOST_DRIFT_TOLERANCE INT64_C(500000000)

enum {
    /* A chunk is compared with this many of the latest JVMs. */
    JVMS_COMPARED = 2048,
    /* Threads may share a longer name by the thousand, so it is kept once. */
    SHORT_NAME_BYTES = 64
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

void roll_init(struct roll *roll, struct catalog *catalog)
{
    *roll = (struct roll){.catalog = catalog,
                          .eras = g_array_new(false, true, sizeof(uint32_t)),
                          .vacant = g_array_new(false, false, sizeof(uint32_t)),
                          .names = catalog->strings};
}

void roll_clear(struct roll *roll)
{
    id_table_clear(&roll->known);
    g_array_unref(roll->eras);
    g_array_unref(roll->vacant);
}

static uint32_t add_feedlet(struct roll *roll, const struct feedlet *feedlet)
{
    GArray *feedlets = roll->catalog->feedlets;
    uint32_t index = feedlets->len;
    if (roll->vacant->len > 0) {
        index = g_array_index(roll->vacant, uint32_t, roll->vacant->len - 1);
        g_array_set_size(roll->vacant, roll->vacant->len - 1);
    } else {
        g_array_set_size(feedlets, index + 1);
        g_array_set_size(roll->eras, index + 1);
    }
    g_array_index(feedlets, struct feedlet, index) = *feedlet;
    return index;
}

/* A name lasts only as long as its era, so it is kept afresh in each. */
static void name_feedlet(struct roll *roll, uint32_t index, const char *name)
{
    struct feedlet *feedlet = &g_array_index(roll->catalog->feedlets, struct feedlet, index);
    uint32_t *era = &g_array_index(roll->eras, uint32_t, index);
    bool is_first_meeting = !feedlet->name || *era != roll->era;
    if (!is_first_meeting && (!*name || strcmp(feedlet->name, name) == 0))
        return;
    name = *name || !feedlet->name ? name : feedlet->name;
    g_autofree char *pool = pool_name(name, feedlet->is_virtual);
    feedlet->name = strlen(name) > SHORT_NAME_BYTES ? g_string_chunk_insert_const(roll->names, name)
                                                    : g_string_chunk_insert(roll->names, name);
    feedlet->pool = pool ? g_string_chunk_insert_const(roll->names, pool) : NULL;
    *era = roll->era;
    roll->met++;
}

uint32_t identify_feedlet(struct roll *roll, uint32_t jvm, const struct batch *batch,
                          const struct constant *thread)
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
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&roll->catalog->lock);
    uint32_t number = id_table_get(&roll->known, key, jvm);
    if (!number) {
        number = add_feedlet(roll, &feedlet) + 1;
        id_table_set(&roll->known, key, jvm, number);
    }
    name_feedlet(roll, number - 1, name);
    return number - 1;
}

void roll_drop(struct roll *roll, uint32_t era)
{
    g_auto(IdTable) old = roll->known;
    roll->known = (struct id_table){0};
    for (size_t i = 0; i < old.capacity; i++) {
        const struct id_slot *slot = &old.slots[i];
        uint32_t index = slot->id - 1;
        if (slot->id && g_array_index(roll->eras, uint32_t, index) > era) {
            id_table_set(&roll->known, slot->key, slot->tag, slot->id);
        } else if (slot->id) {
            g_array_index(roll->catalog->feedlets, struct feedlet, index) =
                (struct feedlet){.name = "", .jvm = slot->tag};
            g_array_append_val(roll->vacant, index);
        }
    }
}
