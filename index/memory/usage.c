#include "index/memory/usage.h"

#include "index/model/describe.h"
#include "parser/id_table.h"

#include <stdio.h>

#define PROFILER_HOOK "_hook" /* async-profiler's own frame on top of each call of malloc */

GArray *usage_tally(const struct snapshot *snapshot, const struct selection *selection,
                    enum sample_kind kind, struct progress *progress)
{
    struct tally_options options = {kind,
                                    .keys = TALLY_BY_STACK | TALLY_BY_FEEDLET | TALLY_BY_OBJECT};
    GArray *tally = tally_samples(snapshot, selection, &options, progress);
    return tally ? tally : g_array_new(false, false, sizeof(struct tally_row));
}

const struct named_frame *usage_site(const struct frame_book *book, struct named_stack stack)
{
    const struct named_frame *site = first_application_frame(book, stack);
    if (site)
        return site;
    uint32_t depth = stack.depth;
    do
        site = frame_book_at(book, stack.sites[--depth].frame);
    while (depth > 0 && g_str_has_suffix(site->name, PROFILER_HOOK));
    return site->origin == FRAME_OF_GAP ? NULL : site;
}

struct namer {
    const struct snapshot *snapshot;
    struct usage *usage;
    struct constants *constants;
    GHashTable *classes; /* the bits of an object, to its name */
};

static const char *keep(const struct namer *namer, const char *text)
{
    return text && *text ? g_string_chunk_insert_const(namer->usage->strings, text) : NULL;
}

static const char *name_class(const struct namer *namer, const struct value *object)
{
    const char *name = g_hash_table_lookup(namer->classes, &object->bits);
    if (name || value_is_null(*object))
        return name;
    g_autoptr(GString) text = g_string_new(NULL);
    constants_trim(namer->constants);
    describe_value(namer->constants, *object, text);
    name = keep(namer, text->str);
    g_hash_table_insert(namer->classes, (void *)&object->bits, (void *)name);
    return name;
}

static void add_row(const struct namer *namer, const struct tally_row *tallied,
                    struct named_stack stack)
{
    struct usage *usage = namer->usage;
    struct usage_row row = {.site = usage_site(usage->book, stack),
                            .stack = stack,
                            .count = tallied->count,
                            .bytes = tallied->weight};
    row.names[USAGE_CLASS] = name_class(namer, &tallied->object);
    row.names[USAGE_SITE] = row.site ? row.site->name : NULL;
    if (tallied->feedlet) {
        const struct feedlet *feedlet = snapshot_feedlet(namer->snapshot, tallied->feedlet);
        row.names[USAGE_THREAD] = keep(namer, feedlet->name);
        row.names[USAGE_POOL] = keep(namer, feedlet->pool ? feedlet->pool : feedlet->name);
    }
    g_array_append_val(usage->rows, row);
    usage->count += row.count;
    usage->bytes += row.bytes;
}

struct usage *usage_of_tally(const struct snapshot *snapshot, uint32_t jvm_id, const GArray *tally,
                             struct frame_book *book, struct progress *progress)
{
    struct usage *usage = g_new(struct usage, 1);
    *usage = (struct usage){.rows = g_array_new(false, false, sizeof(struct usage_row)),
                            .book = book ? frame_book_ref(book) : frame_book_new(),
                            .strings = g_string_chunk_new(BUFSIZ)};
    const struct tally_row *rows = (const struct tally_row *)tally->data;
    g_autofree uint64_t *ids = g_new(uint64_t, tally->len);
    g_autofree struct named_stack *stacks = g_new(struct named_stack, tally->len);
    for (unsigned i = 0; i < tally->len; i++)
        ids[i] = rows[i].stack;
    if (!frame_book_unpack(usage->book, snapshot, ids, tally->len, stacks, progress))
        return usage;
    g_autoptr(Constants) constants = constants_new(snapshot);
    g_autoptr(GHashTable) classes = g_hash_table_new(g_int64_hash, g_int64_equal);
    const struct namer namer = {snapshot, usage, constants, classes};
    for (unsigned i = 0; i < tally->len; i++)
        if (!rows[i].feedlet || snapshot_feedlet_jvm(snapshot, rows[i].feedlet) == jvm_id)
            add_row(&namer, &rows[i], stacks[i]);
    return usage;
}

void usage_free(struct usage *usage)
{
    g_array_unref(usage->rows);
    frame_book_unref(usage->book);
    g_string_chunk_free(usage->strings);
    g_free(usage);
}

void usage_keep(struct usage *usage, enum usage_key key, const char *name)
{
    struct usage_row *rows = (struct usage_row *)usage->rows->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < usage->rows->len; i++) {
        if (g_strcmp0(rows[i].names[key], name) == 0) {
            rows[kept++] = rows[i];
        } else {
            usage->count -= rows[i].count;
            usage->bytes -= rows[i].bytes;
        }
    }
    g_array_set_size(usage->rows, kept);
}

struct grouper {
    GArray *groups;
    struct id_table group_by_name;
    GArray *parts;                /* double: the bytes of one name within one group */
    struct id_table part_by_name; /* (name, group and key) to its place + 1 */
};

/* The place + 1 of the entry, which is added as zeros if it is new. */
static uint32_t find_or_add(struct id_table *table, GArray *entries, const char *name, uint32_t tag)
{
    uint32_t number = id_table_get(table, (uintptr_t)name, tag);
    if (!number) {
        number = g_array_set_size(entries, entries->len + 1)->len;
        id_table_set(table, (uintptr_t)name, tag, number);
    }
    return number;
}

static void add_to_group(struct grouper *grouper, const struct usage_row *row, const char *name)
{
    uint32_t number = find_or_add(&grouper->group_by_name, grouper->groups, name, 0);
    struct usage_group *group = &g_array_index(grouper->groups, struct usage_group, number - 1);
    group->name = name;
    group->count += row->count;
    group->bytes += row->bytes;
    if (!group->heaviest || row->bytes > group->heaviest->bytes)
        group->heaviest = row;
    for (unsigned key = 0; key < USAGE_KEYS; key++) {
        uint32_t part = find_or_add(&grouper->part_by_name, grouper->parts, row->names[key],
                                    number * USAGE_KEYS + key);
        double bytes = g_array_index(grouper->parts, double, part - 1) += row->bytes;
        if (bytes > group->main_bytes[key]) {
            group->main_bytes[key] = bytes;
            group->main_names[key] = row->names[key];
        }
    }
}

static int by_bytes(const void *left, const void *right)
{
    const struct usage_group *first = left;
    const struct usage_group *second = right;
    return (first->bytes < second->bytes) - (first->bytes > second->bytes);
}

GArray *usage_groups(const struct usage *usage, enum usage_key key)
{
    g_autoptr(GArray) parts = g_array_new(false, true, sizeof(double));
    struct grouper grouper = {g_array_new(false, true, sizeof(struct usage_group)), .parts = parts};
    for (unsigned i = 0; i < usage->rows->len; i++) {
        const struct usage_row *row = &g_array_index(usage->rows, struct usage_row, i);
        add_to_group(&grouper, row, row->names[key]);
    }
    id_table_clear(&grouper.group_by_name);
    id_table_clear(&grouper.part_by_name);
    g_array_sort(grouper.groups, by_bytes);
    return grouper.groups;
}
