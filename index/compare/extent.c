#include "index/compare/extent.h"

#include "index/model/value.h"
#include "index/query/time_range.h"

struct stretch {
    struct time_range range;
    int64_t offset; /* the length of those before it */
};

unsigned side_pieces(const struct comparison_query *query, enum side side,
                     struct piece pieces[MOST_PIECES])
{
    if (side == AFTER || query->contrast == CONTRAST_TRACES) {
        pieces[0] = (struct piece){query->selections[side], 1};
        return 1;
    }
    const struct selection *chosen = &query->selections[AFTER];
    pieces[0] = pieces[1] = (struct piece){*chosen, 1};
    if (query->contrast == CONTRAST_RANGE) {
        pieces[0].selection.from = INT64_MIN;
        pieces[0].selection.to = chosen->from;
        pieces[1].selection.from = chosen->to;
        pieces[1].selection.to = INT64_MAX;
    } else {
        pieces[0].selection.filter = NULL;
        pieces[0].selection.feedlets = NULL;
        pieces[1].sign = -1;
    }
    return 2;
}

static void add_chunks(GArray *stretches, const struct trace_view *trace,
                       const struct selection *selection)
{
    for (unsigned i = 0; i < trace->chunks->len; i++) {
        const struct chunk *chunk = &g_array_index(trace->chunks, struct chunk, i);
        struct stretch stretch = {
            time_range_common((struct time_range){chunk->start_ts, chunk->end_ts},
                              (struct time_range){selection->from, selection->to}),
            0};
        if (!time_range_is_empty(stretch.range) && chunk->clock != CLOCK_NONE &&
            chunk->clock != CLOCK_BYTES)
            g_array_append_val(stretches, stretch);
    }
}

static void remove_overlaps(struct extent *extent)
{
    struct stretch *stretches = (struct stretch *)extent->stretches->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < extent->stretches->len; i++) {
        struct time_range next = stretches[i].range;
        next.from = kept > 0 ? MAX(next.from, stretches[kept - 1].range.to) : next.from;
        if (time_range_is_empty(next))
            continue;
        stretches[kept++] = (struct stretch){next, extent->length};
        extent->length = saturating_add(extent->length, saturating_add(next.to, -next.from));
    }
    g_array_set_size(extent->stretches, kept);
}

struct extent extent_of(const struct comparison_query *query, enum side side,
                        const struct block_ref *example)
{
    const struct snapshot *snapshot = query->snapshots[side];
    struct extent extent = {g_array_new(false, false, sizeof(struct stretch)), 0, false};
    struct piece pieces[MOST_PIECES];
    unsigned count = side_pieces(query, side, pieces);
    for (unsigned i = 0; i < snapshot->trace_count; i++) {
        const struct trace_view *trace = &snapshot->traces[i];
        if (example && g_strcmp0(trace->format, example->trace->format) != 0)
            continue;
        for (unsigned piece = 0; piece < count; piece++)
            add_chunks(extent.stretches, trace, &pieces[piece].selection);
    }
    g_array_sort(extent.stretches, time_range_compare_starts);
    remove_overlaps(&extent);
    /* A burst may not come again in another run. Within one trace, it is what the user is after. */
    extent.is_sliced = extent.length > 0 && query->contrast == CONTRAST_TRACES;
    return extent;
}

void extent_clear(struct extent *extent)
{
    g_clear_pointer(&extent->stretches, g_array_unref);
}

unsigned extent_slice(const struct extent *extent, int64_t ts)
{
    if (!extent->is_sliced)
        return NO_SLICE;
    const struct stretch *stretch = (const struct stretch *)extent->stretches->data;
    for (unsigned count = extent->stretches->len; count > 1; count -= count / 2)
        if (stretch[count / 2].range.from <= ts)
            stretch += count / 2;
    const struct time_range range = stretch->range;
    double place = (double)stretch->offset +
                   (double)saturating_add(CLAMP(ts, range.from, range.to), -range.from);
    return (unsigned)MIN(place / (double)extent->length * SLICES, SLICES - 1);
}
