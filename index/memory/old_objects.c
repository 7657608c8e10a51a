#include "index/memory/old_objects.h"

#include "index/memory/paths.h"
#include "index/memory/usage.h"
#include "index/query/walk.h"

#include <stdio.h>

enum {
    /* Each chunk has its own clock, so one moment is spelled a little differently in each. */
    SAME_MOMENT = 1000000
};

struct reader {
    const struct snapshot *snapshot;
    uint32_t jvm_id;
    struct progress *progress;
    struct constants *constants;
    struct old_objects *old;
};

static struct value field_of(const struct event *event, const char *name)
{
    const struct field *field = layout_field(event->ref->layout, name);
    return field ? event_value(event, field) : (struct value){0};
}

static int64_t number_of(const struct event *event, const char *name, int64_t fallback)
{
    struct value value = field_of(event, name);
    return !value.field || value_is_null(value) || field_is_textual(value.field)
               ? fallback
               : value_integer(value);
}

static struct old_object *read_object(const struct reader *reader, const struct event *event)
{
    struct old_objects *old = reader->old;
    struct constants *constants = reader->constants;
    int64_t ts = (int64_t)event->cells[COLUMN_TS];
    int64_t allocated = number_of(event, "allocationTime", ts);
    struct old_object *object = g_new(struct old_object, 1);
    constants_trim(constants);
    *object = (struct old_object){
        .allocated = CLAMP(allocated, TS_LEAST, ts),
        .dumped = ts,
        .size = number_of(event, "objectSize", 0),
        .class_name = keep_description(constants, field_of(event, "object"), old->strings),
        .thread =
            keep_description(constants, struct_value(event->cells[COLUMN_THREAD]), old->strings),
        .path = path_read(constants, field_of(event, "object"), old->strings),
        .root = path_root(constants, field_of(event, "root"), old->strings)};
    frame_book_unpack(old->book, reader->snapshot, &event->cells[COLUMN_STACK], 1, &object->stack,
                      NULL);
    object->site = usage_site(old->book, object->stack);
    return object;
}

static void object_free(struct old_object *object)
{
    g_array_unref(object->path);
    g_free(object);
}

static int by_allocation(const void *left, const void *right)
{
    int64_t first = (*(struct old_object *const *)left)->allocated;
    int64_t second = (*(struct old_object *const *)right)->allocated;
    return (first > second) - (first < second);
}

static GPtrArray *read_dump(const struct reader *reader, struct selection selection, int64_t ts)
{
    GPtrArray *objects = g_ptr_array_new_with_free_func((GDestroyNotify)object_free);
    selection.from = ts;
    selection.to = ts + 1;
    g_autoptr(Walk) walk = walk_new(reader->snapshot, &selection, WALK_WINDOW, reader->progress);
    for (struct event event; walk_next(walk, &event);)
        if (event.ref->jvm_id == reader->jvm_id)
            g_ptr_array_add(objects, read_object(reader, &event));
    g_ptr_array_sort(objects, by_allocation);
    return objects;
}

struct dump_times {
    int64_t last, last_with_paths;
};

static struct dump_times find_dumps(const struct reader *reader, const struct selection *all)
{
    struct dump_times times = {INT64_MIN, INT64_MIN};
    g_autoptr(Walk) walk = walk_new(reader->snapshot, all, WALK_WINDOW, reader->progress);
    for (struct event event; walk_next(walk, &event);) {
        int64_t ts = (int64_t)event.cells[COLUMN_TS];
        if (event.ref->jvm_id != reader->jvm_id)
            continue;
        reader->old->type = event.ref->type->name;
        times.last = MAX(times.last, ts);
        if (!value_is_null(field_of(&event, "root")))
            times.last_with_paths = MAX(times.last_with_paths, ts);
    }
    return times;
}

/* Both lists are in order of allocation. */
static void borrow_paths(const GPtrArray *objects, const GPtrArray *traced)
{
    for (unsigned i = 0, first = 0; i < objects->len; i++) {
        struct old_object *object = objects->pdata[i];
        const struct old_object *best = NULL;
        for (unsigned place = first; place < traced->len; place++) {
            const struct old_object *other = traced->pdata[place];
            int64_t lead = other->allocated - object->allocated;
            if (lead > SAME_MOMENT)
                break;
            if (lead < -SAME_MOMENT)
                first = place + 1;
            else if (other->class_name == object->class_name && other->thread == object->thread &&
                     (!best || ABS(lead) < ABS(best->allocated - object->allocated)))
                best = other;
        }
        if (!best)
            continue;
        g_array_unref(object->path);
        object->path = g_array_ref(best->path);
        object->root = best->root;
        object->holder = best->holder;
    }
}

/* Holders are judged on the whole dump, so that they do not change with the selection. */
static void read_objects(const struct reader *reader, const struct selection *selection)
{
    g_autoptr(TypeMask) mask = type_mask_new();
    type_mask_add(mask, OLD_OBJECT_TYPE);
    struct selection all = SELECT_ALL;
    struct selection selected = *selection;
    all.types = selected.types = mask;
    struct dump_times times = find_dumps(reader, &all);
    g_autoptr(GPtrArray) objects = read_dump(reader, selected, times.last);
    g_autoptr(GPtrArray) traced = read_dump(reader, all, times.last_with_paths);
    paths_blame(traced);
    borrow_paths(objects, traced);
    reader->old->has_paths = traced->len > 0;
    for (unsigned i = objects->len; i-- > 0;) {
        const struct old_object *object = objects->pdata[i];
        reader->old->has_stacks |= object->site != NULL;
        if (object->allocated < selection->from || object->allocated >= selection->to)
            g_ptr_array_remove_index(objects, i);
    }
    reader->old->objects = g_steal_pointer(&objects);
}

static unsigned count_up(GHashTable *counts, const void *key)
{
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, (void *)key, GUINT_TO_POINTER(count));
    return count;
}

static void choose_typical(struct old_group *group)
{
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) classes = g_hash_table_new(NULL, NULL);
    const struct named_frame *site = NULL;
    for (unsigned i = 0; i < group->objects->len; i++) {
        const struct old_object *object = group->objects->pdata[i];
        unsigned count = count_up(sites, object->site);
        site = count > group->typical_count ? object->site : site;
        group->typical_count = MAX(group->typical_count, count);
    }
    for (unsigned i = 0, most = 0; i < group->objects->len; i++) {
        const struct old_object *object = group->objects->pdata[i];
        unsigned count = object->site == site ? count_up(classes, object->class_name) : 0;
        group->typical = count > most ? object : group->typical;
        most = MAX(most, count);
    }
}

static int by_size(const void *left, const void *right)
{
    unsigned first = ((const struct old_group *)left)->objects->len;
    unsigned second = ((const struct old_group *)right)->objects->len;
    return (first < second) - (first > second);
}

static void group_clear(struct old_group *group)
{
    g_ptr_array_unref(group->objects);
}

static GArray *group_objects(const GPtrArray *objects)
{
    GArray *groups = g_array_new(false, false, sizeof(struct old_group));
    g_array_set_clear_func(groups, (GDestroyNotify)group_clear);
    g_autoptr(GHashTable) members_by_name = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < objects->len; i++) {
        struct old_object *object = objects->pdata[i];
        const char *origin = object->site ? object->site->name : object->class_name;
        struct old_group group = {.name = object->holder ? object->holder : origin,
                                  .is_held = object->holder != NULL};
        group.objects = g_hash_table_lookup(members_by_name, group.name);
        if (!group.objects) {
            group.objects = g_ptr_array_new();
            g_hash_table_insert(members_by_name, (void *)group.name, group.objects);
            g_array_append_val(groups, group);
        }
        g_ptr_array_add(group.objects, object);
    }
    for (unsigned i = 0; i < groups->len; i++)
        choose_typical(&g_array_index(groups, struct old_group, i));
    g_array_sort(groups, by_size);
    return groups;
}

struct old_objects *old_objects_read(const struct snapshot *snapshot,
                                     const struct selection *selection, uint32_t jvm_id,
                                     struct progress *progress)
{
    struct old_objects *old = g_new(struct old_objects, 1);
    *old = (struct old_objects){.book = frame_book_new(), .strings = g_string_chunk_new(BUFSIZ)};
    g_autoptr(Constants) constants = constants_new(snapshot);
    read_objects(&(struct reader){snapshot, jvm_id, progress, constants, old}, selection);
    old->groups = group_objects(old->objects);
    return old;
}

void old_objects_free(struct old_objects *old)
{
    g_array_unref(old->groups);
    g_ptr_array_unref(old->objects);
    frame_book_unref(old->book);
    g_string_chunk_free(old->strings);
    g_free(old);
}
