#include "index/query/block_durations.h"

#include "index/filter/filter.h"
#include "index/query/memo.h"

#include <xxhash.h>

enum {
    FEWEST_KEPT_ROWS = 512
};

uint64_t feedlets_hash(const struct selection *selection)
{
    const GArray *ids = selection->feedlets;
    return ids ? XXH3_64bits(ids->data, ids->len * sizeof(uint32_t)) : 0;
}

/* Moves the brief ones among `*count` values to `briefs`, and returns how many differ. */
static uint32_t take_briefs(uint64_t *values, uint32_t *count, struct brief *briefs)
{
    G_STATIC_ASSERT(BLOCK_ROWS <= UINT16_MAX);
    uint16_t times[BRIEF_NANOSECONDS] = {0};
    uint64_t all_bits = 0;
    uint32_t left = 0;
    for (uint32_t i = 0, end = *count; i < end; i++) {
        if (G_UNLIKELY(values[i] >= BRIEF_NANOSECONDS)) {
            values[left++] = values[i];
        } else {
            times[values[i]]++;
            all_bits |= values[i];
        }
    }
    *count = left;
    uint32_t different = 0;
    for (uint64_t dur = 0; dur <= all_bits; dur++) {
        briefs[different] = (struct brief){(uint16_t)dur, times[dur]};
        different += times[dur] > 0;
    }
    return different;
}

static GBytes *read_durations(struct scan *scan, const struct block_ref *ref, bool counts_briefs)
{
    struct block_durations head = {.other_count = scan_block(scan, ref) ? scan->rows.count : 0};
    g_autofree uint64_t *values = g_new(uint64_t, BLOCK_ROWS);
    struct brief briefs[BRIEF_NANOSECONDS];
    if (head.other_count > 0)
        scan_gather(scan, COLUMN_DUR, values);
    if (counts_briefs)
        head.brief_count = take_briefs(values, &head.other_count, briefs);
    packed_bound(&head.others, values, head.other_count);
    size_t size = sizeof head + head.brief_count * sizeof *briefs +
                  packed_room(&head.others, head.other_count);
    struct block_durations *durations = g_malloc0(size);
    *durations = head;
    memcpy(durations->briefs, briefs, head.brief_count * sizeof *briefs);
    if (packed_width(&head.others) > 0)
        packed_fill(&head.others, values, head.other_count,
                    (uint8_t *)&durations->briefs[head.brief_count]);
    return g_bytes_new_take(durations, size);
}

GBytes *block_durations_get(struct scan *scan, const struct block_ref *ref, uint64_t threads,
                            bool counts_briefs)
{
    const struct selection *selection = &scan->selection;
    if (!layout_field_at(ref->layout, COLUMN_DUR) || !scan_may_match(scan, ref))
        return NULL;
    if (ref->block->rows < FEWEST_KEPT_ROWS || block_first_ts(ref->block) < selection->from ||
        block_last_ts(ref->block) >= selection->to)
        return read_durations(scan, ref, counts_briefs);
    struct memo_key key =
        memo_key(scan->snapshot, ref, MEMO_DURATIONS,
                 selection->filter ? filter_serial(selection->filter) : MEMO_UNFILTERED);
    key.subject = threads ^ counts_briefs;
    return memo_claim(key) ?: memo_keep(key, read_durations(scan, ref, counts_briefs));
}

void block_durations_unpack_others(const struct block_durations *durations, int64_t *out)
{
    const struct unpacker others = unpacker_over(
        &durations->others, (const uint8_t *)&durations->briefs[durations->brief_count]);
    unpack_range(&others, 0, durations->other_count, (uint64_t *)out);
}
