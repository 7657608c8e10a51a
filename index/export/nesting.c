#include "index/export/nesting.h"

#include "index/query/time_range.h"

enum {
    /* How many later slices one may arrive after. This bounds the cost of making room for it. */
    MOST_OVERTAKEN = 4096
};

struct nesting {
    GPtrArray *tracks; /* NULL, or an array of the outermost extents, in order */
    struct time_range
        *sole; /* of a track without an array, as most virtual threads stay; or empty */
    size_t remembered, most_remembered;
};

struct nesting *nesting_new(uint32_t track_count, size_t most_remembered)
{
    struct nesting *nesting = g_new(struct nesting, 1);
    *nesting = (struct nesting){g_ptr_array_new(), g_new0(struct time_range, track_count),
                                .most_remembered = most_remembered};
    g_ptr_array_set_size(nesting->tracks, (int)track_count);
    return nesting;
}

void nesting_free(struct nesting *nesting)
{
    for (unsigned i = 0; i < nesting->tracks->len; i++)
        if (nesting->tracks->pdata[i])
            g_array_unref(nesting->tracks->pdata[i]);
    g_ptr_array_unref(nesting->tracks);
    g_free(nesting->sole);
    g_free(nesting);
}

static struct time_range *extent_at(const GArray *extents, unsigned index)
{
    return &g_array_index(extents, struct time_range, index);
}

/* Makes the older half of each track one extent, whose gaps then count as taken. */
static void forget_older(struct nesting *nesting)
{
    for (unsigned i = 0; i < nesting->tracks->len; i++) {
        GArray *old = nesting->tracks->pdata[i];
        if (!old || old->len < 2)
            continue;
        unsigned dropped = old->len / 2;
        extent_at(old, dropped)->from = extent_at(old, 0)->from;
        nesting->tracks->pdata[i] =
            g_array_append_vals(g_array_new(false, false, sizeof(struct time_range)),
                                extent_at(old, dropped), old->len - dropped);
        g_array_unref(old);
    }
    nesting->remembered /= 2;
}

static unsigned first_ending_after(const GArray *extents, int64_t ts)
{
    unsigned low = 0;
    for (unsigned high = extents->len; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if (extent_at(extents, middle)->to > ts)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool is_cut_at(const GArray *extents, unsigned index, int64_t ts)
{
    return index < extents->len && extent_at(extents, index)->from < ts;
}

bool nesting_admit(struct nesting *nesting, uint32_t track, int64_t start, int64_t end)
{
    struct time_range *sole = &nesting->sole[track];
    if (time_range_is_empty(*sole)) {
        *sole = (struct time_range){start, end};
        return true;
    }
    if (!nesting->tracks->pdata[track])
        nesting->tracks->pdata[track] =
            g_array_append_vals(g_array_new(false, false, sizeof(struct time_range)), sole, 1);
    GArray *extents = nesting->tracks->pdata[track];
    unsigned first = first_ending_after(extents, start);
    unsigned after = first_ending_after(extents, end);
    if (is_cut_at(extents, first, start) || is_cut_at(extents, after, end) ||
        extents->len - after > MOST_OVERTAKEN)
        return false;
    nesting->remembered++;
    nesting->remembered -= MIN(after - first, nesting->remembered);
    if (after > first)
        g_array_remove_range(extents, first, after - first);
    g_array_insert_vals(extents, first, &(struct time_range){start, end}, 1);
    if (nesting->remembered > nesting->most_remembered)
        forget_older(nesting);
    return true;
}
