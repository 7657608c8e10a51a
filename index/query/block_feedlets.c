#include "index/query/block_feedlets.h"

#include "index/model/column.h"
#include "index/query/memo.h"

enum {
    /* Asking the memo takes longer than painting a coarse summary, so blocks share an entry... */
    GROUP_BLOCKS = 32,
    /* ...unless they have more threads than this. */
    FEW_THREADS = 1024,
    MANY_THREADS = 8192
};

struct group {
    uint32_t starts[GROUP_BLOCKS];
    uint32_t ids[];
};

void block_feedlets_clear(struct block_feedlets *feedlets)
{
    g_clear_pointer(&feedlets->of_group, g_bytes_unref);
    g_clear_pointer(&feedlets->of_block, g_bytes_unref);
}

static uint32_t thread_count(const struct block_ref *ref)
{
    return ref->block->columns[COLUMN_THREAD].dictionary_size;
}

static void find_ids(const struct block_feedlets *feedlets, const struct block_ref *ref,
                     uint32_t *ids)
{
    g_auto(ColumnView) threads = column_open_dictionary(ref, ref->block, COLUMN_THREAD);
    /* Threads by the thousand are short-lived, so remembering them would only take time. */
    bool are_fleeting = threads.dictionary_size > MANY_THREADS;
    constants_trim(feedlets->constants);
    for (uint32_t code = 0; code < threads.dictionary_size; code++)
        ids[code] = (are_fleeting ? constants_feedlet_once : constants_feedlet)(
            feedlets->constants, column_entry(&threads, code));
}

static GBytes *find_for_block(const struct block_feedlets *feedlets, const struct block_ref *ref)
{
    uint32_t *ids = g_new(uint32_t, thread_count(ref));
    find_ids(feedlets, ref, ids);
    return g_bytes_new_take(ids, thread_count(ref) * sizeof *ids);
}

static GBytes *find_for_group(const struct block_feedlets *feedlets, unsigned first)
{
    const struct block_ref *refs = &feedlets->snapshot->blocks[first];
    g_autofree struct group *group =
        g_malloc(sizeof *group + sizeof *group->ids * GROUP_BLOCKS * FEW_THREADS);
    uint32_t count = 0;
    for (unsigned i = 0; i < MIN(feedlets->snapshot->block_count - first, GROUP_BLOCKS); i++) {
        if (thread_count(&refs[i]) > FEW_THREADS)
            continue;
        group->starts[i] = count;
        find_ids(feedlets, &refs[i], &group->ids[count]);
        count += thread_count(&refs[i]);
    }
    return g_bytes_new(group, sizeof *group + count * sizeof *group->ids);
}

const uint32_t *block_feedlets_get(struct block_feedlets *feedlets, const struct block_ref *ref)
{
    struct memo_key key = memo_key(feedlets->snapshot, ref, MEMO_BLOCK_FEEDLETS, 0);
    if (thread_count(ref) > FEW_THREADS) {
        g_clear_pointer(&feedlets->of_block, g_bytes_unref);
        feedlets->of_block = memo_claim(key) ?: memo_keep(key, find_for_block(feedlets, ref));
        return g_bytes_get_data(feedlets->of_block, NULL);
    }
    unsigned place = key.block % GROUP_BLOCKS;
    key.block -= place;
    key.kind = MEMO_GROUP_FEEDLETS;
    if (!feedlets->of_group || feedlets->group != key.block) {
        g_clear_pointer(&feedlets->of_group, g_bytes_unref);
        feedlets->of_group = memo_claim(key) ?: memo_keep(key, find_for_group(feedlets, key.block));
        feedlets->group = key.block;
    }
    const struct group *group = g_bytes_get_data(feedlets->of_group, NULL);
    return &group->ids[group->starts[place]];
}
