#include "index/ingest/roll.h"

#include <xxhash.h>

enum {
    /* Threads may share a longer name by the thousand, so it is kept once. */
    SHORT_NAME_BYTES = 64
};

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

static void find_members(struct roll *roll, const struct layout *layout)
{
    static const char *const names[THREAD_MEMBERS] = {[THREAD_JAVA_NAME] = "javaName",
                                                      [THREAD_OS_NAME] = "osName",
                                                      [THREAD_JAVA_ID] = "javaThreadId",
                                                      [THREAD_OS_ID] = "osThreadId",
                                                      [THREAD_IS_VIRTUAL] = "virtual"};
    roll->layout_hash = layout->hash;
    for (enum thread_member member = 0; member < THREAD_MEMBERS; member++) {
        const struct field *field = layout_field(layout, names[member]);
        bool is_name = member <= THREAD_OS_NAME;
        bool fits = field && (is_name ? field->kind == FIELD_TEXT : !field_is_constant(field));
        roll->places[member] = fits ? (int)field->column : -1;
    }
}

static uint64_t member_of(struct roll *roll, const struct batch *batch,
                          const struct constant *thread, enum thread_member member)
{
    const struct layout *layout = batch->layouts->pdata[thread->layout];
    if (layout->hash != roll->layout_hash)
        find_members(roll, layout);
    int place = roll->places[member];
    return place < 0 ? 0 : g_array_index(batch->words, uint64_t, thread->offset + (size_t)place);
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
                          .entries = g_array_new(false, true, sizeof(struct roll_entry)),
                          .vacant = g_array_new(false, false, sizeof(uint32_t)),
                          .names = catalog->strings};
}

void roll_clear(struct roll *roll)
{
    id_table_clear(&roll->known);
    g_array_unref(roll->entries);
    g_array_unref(roll->vacant);
}

static struct feedlet *feedlet_at(const struct roll *roll, uint32_t index)
{
    return &g_array_index(roll->catalog->feedlets, struct feedlet, index);
}

static uint32_t add_feedlet(struct roll *roll, const struct feedlet *feedlet)
{
    if (roll->vacant->len == 0) {
        g_array_append_val(roll->entries, (struct roll_entry){0});
        return g_array_append_vals(roll->catalog->feedlets, feedlet, 1)->len - 1;
    }
    uint32_t index = g_array_index(roll->vacant, uint32_t, roll->vacant->len - 1);
    g_array_set_size(roll->vacant, roll->vacant->len - 1);
    *feedlet_at(roll, index) = *feedlet;
    return index;
}

/* The feedlet that was named last, if this one can share its name and pool. */
static const struct feedlet *find_namesake(const struct roll *roll, const char *name,
                                           bool is_virtual)
{
    if (!roll->last_named || roll_entry_at(roll, roll->last_named - 1)->era != roll->era)
        return NULL;
    const struct feedlet *last = feedlet_at(roll, roll->last_named - 1);
    return last->name && last->is_virtual == is_virtual && strcmp(last->name, name) == 0 ? last
                                                                                         : NULL;
}

static void keep_name(struct roll *roll, struct feedlet *feedlet, const char *name)
{
    const struct feedlet *namesake = find_namesake(roll, name, feedlet->is_virtual);
    if (namesake) {
        feedlet->name = namesake->name;
        feedlet->pool = namesake->pool;
        return;
    }
    g_autofree char *pool = pool_name(name, feedlet->is_virtual);
    feedlet->name = strlen(name) > SHORT_NAME_BYTES ? g_string_chunk_insert_const(roll->names, name)
                                                    : g_string_chunk_insert(roll->names, name);
    feedlet->pool = pool ? g_string_chunk_insert_const(roll->names, pool) : NULL;
}

/* A name lasts only as long as its era, so it is kept afresh in each. */
static void name_feedlet(struct roll *roll, uint32_t index, const char *name)
{
    struct feedlet *feedlet = feedlet_at(roll, index);
    bool is_first_meeting = !feedlet->name || roll_entry_at(roll, index)->era != roll->era;
    if (!is_first_meeting && (!*name || strcmp(feedlet->name, name) == 0))
        return;
    keep_name(roll, feedlet, *name || !feedlet->name ? name : feedlet->name);
    if (is_first_meeting)
        *roll_entry_at(roll, index) = (struct roll_entry){.era = roll->era};
    roll->last_named = index + 1;
    roll->met++;
}

uint32_t roll_identify(struct roll *roll, uint32_t jvm, const struct batch *batch,
                       const struct constant *thread)
{
    uint64_t java_name = member_of(roll, batch, thread, THREAD_JAVA_NAME);
    g_autofree char *text = batch_copy_text(
        batch, java_name ? java_name : member_of(roll, batch, thread, THREAD_OS_NAME));
    const char *name = text ? text : "";
    struct feedlet feedlet = {.os_id = (int64_t)member_of(roll, batch, thread, THREAD_OS_ID),
                              .java_id = (int64_t)member_of(roll, batch, thread, THREAD_JAVA_ID),
                              .is_virtual = member_of(roll, batch, thread, THREAD_IS_VIRTUAL),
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

void roll_prefetch(struct roll *roll, uint32_t jvm, const struct batch *batch,
                   const struct constant *thread)
{
    id_table_prefetch(&roll->known, member_of(roll, batch, thread, THREAD_JAVA_ID), jvm);
}

void roll_drop(struct roll *roll, uint32_t era)
{
    g_auto(IdTable) old = roll->known;
    roll->known = (struct id_table){0};
    for (size_t i = 0; i < old.capacity; i++) {
        const struct id_slot *slot = &old.slots[i];
        uint32_t index = slot->id - 1;
        if (slot->id && roll_entry_at(roll, index)->era > era) {
            id_table_set(&roll->known, slot->key, slot->tag, slot->id);
        } else if (slot->id) {
            *feedlet_at(roll, index) = (struct feedlet){.name = "", .jvm = slot->tag};
            g_array_append_val(roll->vacant, index);
        }
    }
}
