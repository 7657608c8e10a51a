#include "index/memory/unfreed.h"

#include "index/query/walk.h"

enum {
    MOST_BLOCKS = 1 << 20
};

struct native_block {
    uint64_t address; /* first, as it is the key */
    uint64_t stack;
    int64_t size;
    uint32_t feedlet;
};

/* The next event of one type and JVM. */
struct stream {
    struct type_mask *mask;
    struct walk *walk;
    uint32_t jvm_id;
    struct event event;
    bool has_event;
};

static void advance(struct stream *stream)
{
    do
        stream->has_event = walk_next(stream->walk, &stream->event);
    while (stream->has_event && stream->event.ref->jvm_id != stream->jvm_id);
}

static struct stream stream_open(const struct snapshot *snapshot, struct selection *selection,
                                 const char *type, uint32_t jvm_id, struct progress *progress)
{
    struct stream stream = {type_mask_new(), .jvm_id = jvm_id};
    type_mask_add(stream.mask, type);
    selection->types = stream.mask;
    stream.walk = walk_new(snapshot, selection, WALK_WINDOW, progress);
    advance(&stream);
    return stream;
}

static void stream_close(struct stream *stream)
{
    walk_free(stream->walk);
    type_mask_free(stream->mask);
}

static uint64_t field_of(const struct event *event, const char *name)
{
    const struct field *field = layout_field(event->ref->layout, name);
    return field ? event->cells[field->column] : 0;
}

static void add_block(GHashTable *blocks, struct constants *constants, const struct event *event)
{
    struct native_block *block = g_new(struct native_block, 1);
    *block = (struct native_block){field_of(event, "address"), event->cells[COLUMN_STACK],
                                   (int64_t)field_of(event, "size"),
                                   constants_feedlet(constants, event->cells[COLUMN_THREAD])};
    g_hash_table_add(blocks, block);
}

static int by_origin(const void *left, const void *right)
{
    const struct native_block *first = left;
    const struct native_block *second = right;
    if (first->stack != second->stack)
        return first->stack < second->stack ? -1 : 1;
    return (first->feedlet > second->feedlet) - (first->feedlet < second->feedlet);
}

static GArray *tally_blocks(GHashTable *blocks)
{
    GArray *tally = g_array_new(false, true, sizeof(struct tally_row));
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(blocks), by_origin);
    for (const GList *link = sorted; link; link = link->next) {
        const struct native_block *block = link->data;
        if (!link->prev || by_origin(link->prev->data, block) != 0)
            g_array_set_size(tally, tally->len + 1);
        struct tally_row *row = &g_array_index(tally, struct tally_row, tally->len - 1);
        row->stack = block->stack;
        row->feedlet = block->feedlet;
        row->count++;
        row->weight += (double)MAX(block->size, 0);
    }
    return tally;
}

GArray *unfreed_tally(const struct snapshot *snapshot, const struct selection *selection,
                      uint32_t jvm_id, struct progress *progress)
{
    struct selection selected = *selection;
    struct selection all = SELECT_ALL;
    struct stream frees = stream_open(snapshot, &all, FREE_TYPE, jvm_id, progress);
    struct stream mallocs = stream_open(snapshot, &selected, MALLOC_TYPE, jvm_id, progress);
    g_autoptr(Constants) constants = constants_new(snapshot);
    g_autoptr(GHashTable) blocks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    bool can_pair = frees.has_event;
    while (can_pair && (mallocs.has_event || frees.has_event)) {
        bool is_malloc =
            !frees.has_event || (mallocs.has_event && (int64_t)mallocs.event.cells[COLUMN_TS] <=
                                                          (int64_t)frees.event.cells[COLUMN_TS]);
        if (is_malloc)
            add_block(blocks, constants, &mallocs.event);
        else
            g_hash_table_remove(blocks, &(uint64_t){field_of(&frees.event, "address")});
        advance(is_malloc ? &mallocs : &frees);
        can_pair = g_hash_table_size(blocks) <= MOST_BLOCKS;
    }
    stream_close(&frees);
    stream_close(&mallocs);
    return can_pair ? tally_blocks(blocks) : NULL;
}
