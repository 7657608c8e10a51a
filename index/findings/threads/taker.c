#include "index/findings/threads/taker.h"

enum {
    MOST_EVENTS = 5000,
    MOST_STACKS = 200,
    MOST_HELPERS = 3
};

static const struct location *frame_at(const GArray *frames, unsigned depth)
{
    return &g_array_index(frames, struct location, depth);
}

/* The depth of the innermost method that is known to take the lock, from having waited for it. */
static unsigned known_taker(struct context *context, const GArray *waits, const GArray *frames)
{
    unsigned least = frames->len;
    for (unsigned i = 0; i < waits->len; i++) {
        struct location site =
            context_site(context, g_array_index(waits, struct lock_wait, i).stack);
        least = site.is_application ? MIN(least, depth_of(frames, site.method)) : least;
    }
    return least;
}

/* Stacks of other threads' events of the holder's type. */
static struct sums *other_stacks(struct context *context, const struct holder *holder)
{
    struct sums *stacks = sums_new();
    g_autoptr(Reading) reading = reading_open(context, holder->type->name, SCOPE_RANGE);
    for (unsigned i = 0; i < MOST_EVENTS && reading_next(reading); i++)
        if (reading_feedlet(reading) != holder->feedlet && stacks->entries->len < MOST_STACKS)
            sums_add_event(stacks, (struct sums_key){.first = reading_stack(reading)}, reading);
    return stacks;
}

/* Whether other threads reach the frame's method from elsewhere. */
static bool is_helper(struct context *context, const struct sums *stacks,
                      const struct location *frame)
{
    for (unsigned i = 0; i < stacks->entries->len; i++) {
        const struct sums_entry *entry = stacks->entries->pdata[i];
        g_autoptr(GArray) frames = context_frames(context, entry->key.first);
        unsigned caller = depth_of(frames, frame->method) + 1;
        if (caller < frames->len && frame_at(frames, caller)->method != frame[1].method)
            return true;
    }
    return false;
}

static unsigned skip_helpers(struct context *context, const struct holder *holder,
                             const GArray *frames)
{
    g_autoptr(Sums) stacks = other_stacks(context, holder);
    unsigned depth = depth_of(frames, holder->site.method), limit = depth + MOST_HELPERS;
    while (depth < limit && depth + 1 < frames->len &&
           frame_at(frames, depth + 1)->is_application &&
           is_helper(context, stacks, frame_at(frames, depth)))
        depth++;
    return depth;
}

void holder_find_taker(struct context *context, const GArray *waits, struct holder *holder)
{
    g_autoptr(GArray) frames = context_frames(context, holder->stack);
    unsigned depth = known_taker(context, waits, frames);
    if (depth == frames->len && holder->stack)
        depth = skip_helpers(context, holder, frames);
    if (depth < frames->len)
        holder->site = *frame_at(frames, depth);
}
