#include "index/objects/lifetimes.h"

size_t moments_up_to(const int64_t *moments, size_t count, int64_t moment)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (moments[middle] <= moment)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Notes where each object starts and stops counting, and then sums those changes. */
struct heap_level *heap_levels(const struct heap *heap, const int64_t *moments, size_t count)
{
    struct heap_level *levels = g_new0(struct heap_level, count + 1);
    size_t first = 0;
    for (uint32_t i = heap->boot_count; i < heap->count; i++) {
        const struct object *object = &heap->objects[i];
        while (first < count && moments[first] < object->born)
            first++;
        if (!object->matches)
            continue;
        size_t dead = count;
        size_t freed = count;
        if (object->died != NEVER) {
            dead = first + moments_up_to(moments + first, count - first, object->died);
            freed = first + moments_up_to(moments + first, count - first,
                                          object_collected(heap, object) - 1);
        }
        levels[first].live_objects++;
        levels[dead].live_objects--;
        levels[first].live_bytes += object->size;
        levels[dead].live_bytes -= object->size;
        levels[first].occupied_bytes += object->size;
        levels[freed].occupied_bytes -= object->size;
    }
    for (size_t i = 1; i < count; i++) {
        levels[i].live_objects += levels[i - 1].live_objects;
        levels[i].live_bytes += levels[i - 1].live_bytes;
        levels[i].occupied_bytes += levels[i - 1].occupied_bytes;
    }
    return levels;
}

void tally_add(struct tally *sum, const struct tally *part)
{
    sum->objects += part->objects;
    sum->bytes += part->bytes;
    sum->survivors += part->survivors;
    sum->unknown_fates += part->unknown_fates;
}

static void count_object(const struct heap *heap, const struct object *object,
                         struct lifetimes *group)
{
    const struct tally one = {1, object->size, object_is_survivor(heap, object),
                              object->died == NEVER};
    int64_t lifetime = object_lifetime(heap, object);
    group->longest = MAX(group->longest, lifetime);
    tally_add(&group->all, &one);
    tally_add(&group->bars[age_bar(lifetime)], &one);
    if (lifetime > (heap->end - heap->start) / LONG_LIFE_PARTS)
        tally_add(&group->long_lived, &one);
}

static int compare_bytes(const struct lifetimes *one, const struct lifetimes *other)
{
    return (one->all.bytes < other->all.bytes) - (one->all.bytes > other->all.bytes);
}

static int compare_long_lived(const struct lifetimes *one, const struct lifetimes *other)
{
    return (one->long_lived.bytes < other->long_lived.bytes) -
           (one->long_lived.bytes > other->long_lived.bytes);
}

GArray *lifetimes_compute(const struct heap *heap, enum lifetime_key key, int64_t from, int64_t to)
{
    GArray *groups = g_array_new(false, true, sizeof(struct lifetimes));
    g_autofree uint32_t *group_by_name = g_new0(uint32_t, heap->names->len); /* its place + 1 */
    uint32_t first = heap_seek(heap, from);
    uint32_t end = heap_seek(heap, to);
    for (uint32_t i = MAX(first, heap->boot_count); i < end; i++) {
        const struct object *object = &heap->objects[i];
        if (!object->matches)
            continue;
        uint32_t *number = &group_by_name[object_key(object, key)];
        if (!*number)
            *number = g_array_set_size(groups, groups->len + 1)->len;
        struct lifetimes *group = &g_array_index(groups, struct lifetimes, *number - 1);
        group->name = object_key(object, key);
        count_object(heap, object, group);
    }
    g_array_sort(groups, (GCompareFunc)compare_bytes);
    return groups;
}

void lifetimes_sort_by_long_lived(GArray *groups)
{
    g_array_sort(groups, (GCompareFunc)compare_long_lived);
}

struct tally lifetimes_reaching(const struct lifetimes *lifetimes, unsigned bar)
{
    struct tally sum = {0};
    for (; bar < AGE_BARS; bar++)
        tally_add(&sum, &lifetimes->bars[bar]);
    return sum;
}
