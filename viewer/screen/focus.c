#include "viewer/screen/focus.h"

enum {
    SHORTEST_RANGE = 50,     /* nanoseconds */
    INSTANT_MARGIN = 5000000 /* around an event that has no duration */
};

/* Halving and doubling a range loses a nanosecond or two. */
#define NEARLY_WHOLE 0.99

struct focus focus_copy(const struct focus *focus)
{
    struct focus copy = *focus;
    copy.filter = focus->filter ? filter_ref(focus->filter) : NULL;
    copy.feedlets = focus->feedlets ? g_array_ref(focus->feedlets) : NULL;
    copy.feedlets_label = focus->feedlets ? g_ref_string_acquire(focus->feedlets_label) : NULL;
    return copy;
}

void focus_clear(struct focus *focus)
{
    focus_set_filter(focus, NULL);
    focus_set_feedlets(focus, NULL, NULL);
    focus->is_zoomed = false;
}

struct selection focus_selection(const struct focus *focus)
{
    return (struct selection){.from = focus->is_zoomed ? focus->range.from : INT64_MIN,
                              .to = focus->is_zoomed ? focus->range.to : INT64_MAX,
                              .types = focus->types,
                              .feedlets = focus->feedlets,
                              .filter = focus->filter};
}

struct span whole_span(const struct snapshot *snapshot)
{
    return (struct span){snapshot->start_ts,
                         MAX(snapshot->end_ts + 1, snapshot->start_ts + SHORTEST_RANGE)};
}

struct span focus_span(const struct focus *focus, const struct snapshot *snapshot)
{
    return focus->is_zoomed ? focus->range : whole_span(snapshot);
}

/* Events can start before the recording does, and a range may follow them there. */
static struct span reachable_span(const struct snapshot *snapshot)
{
    struct span span = whole_span(snapshot);
    for (unsigned i = 0; i < snapshot->block_count; i++) {
        span.from = MIN(span.from, block_first_ts(snapshot->blocks[i].block));
        span.to = MAX(span.to, block_last_ts(snapshot->blocks[i].block) + 1);
    }
    return span;
}

static struct span shift_into(struct span range, struct span bounds)
{
    int64_t length = MIN(MAX(span_length(range), SHORTEST_RANGE), span_length(bounds));
    int64_t from = CLAMP(range.from, bounds.from, bounds.to - length);
    return (struct span){from, from + length};
}

void focus_set_range(struct focus *focus, const struct snapshot *snapshot, struct span range)
{
    struct span whole = whole_span(snapshot);
    focus->range = shift_into(range, reachable_span(snapshot));
    focus->is_zoomed = focus->range.from != whole.from || focus->range.to != whole.to;
    focus->cursor = CLAMP(focus->cursor, focus->range.from, focus->range.to - 1);
}

/* Zooming and panning stop at the recording's ends, or where the range already is. */
static void move_range(struct focus *focus, const struct snapshot *snapshot, struct span range)
{
    struct span whole = whole_span(snapshot);
    struct span now = focus_span(focus, snapshot);
    struct span bounds = {MIN(whole.from, now.from), MAX(whole.to, now.to)};
    focus_set_range(focus, snapshot, shift_into(range, bounds));
}

void focus_zoom(struct focus *focus, const struct snapshot *snapshot, double factor)
{
    struct span now = focus_span(focus, snapshot);
    double length = MAX((double)span_length(now) * factor, SHORTEST_RANGE);
    if (factor > 1 && length >= NEARLY_WHOLE * (double)span_length(whole_span(snapshot))) {
        focus_set_range(focus, snapshot, whole_span(snapshot));
        return;
    }
    int64_t cursor = CLAMP(focus->cursor, now.from, now.to - 1);
    int64_t from =
        cursor - (int64_t)((double)(cursor - now.from) / (double)span_length(now) * length);
    move_range(focus, snapshot, (struct span){from, saturating_add(from, (int64_t)length)});
}

void focus_pan(struct focus *focus, const struct snapshot *snapshot, int64_t distance)
{
    struct span now = focus_span(focus, snapshot);
    int64_t place = CLAMP(focus->cursor, now.from, now.to - 1) - now.from;
    move_range(focus, snapshot, (struct span){now.from + distance, now.to + distance});
    focus->cursor = focus->range.from + place;
}

void focus_fit(struct focus *focus, const struct snapshot *snapshot, int64_t ts, int64_t dur)
{
    int64_t margin = dur > 0 ? MAX(dur / 4, SHORTEST_RANGE / 2) : INSTANT_MARGIN;
    focus->cursor = ts + MAX(dur, 0) / 2;
    focus_set_range(focus, snapshot, (struct span){ts - margin, ts + MAX(dur, 0) + margin});
}

void focus_move_cursor(struct focus *focus, const struct snapshot *snapshot, int64_t ts)
{
    struct span now = focus_span(focus, snapshot);
    int64_t half = span_length(now) / 2;
    focus->cursor = ts;
    if (!focus->is_zoomed)
        focus->cursor = CLAMP(ts, now.from, now.to - 1);
    else if (ts < now.from || ts >= now.to)
        focus_set_range(focus, snapshot, (struct span){ts - half, ts - half + span_length(now)});
}

void focus_leave_start(struct focus *focus, const struct snapshot *snapshot)
{
    struct span range = focus_span(focus, snapshot);
    if (focus->cursor == whole_span(snapshot).from)
        focus->cursor = range.from + span_length(range) / 2;
}

void focus_set_filter(struct focus *focus, const struct filter *filter)
{
    struct filter *old = focus->filter;
    focus->filter = filter ? filter_ref(filter) : NULL;
    g_clear_pointer(&old, filter_unref);
}

void focus_set_feedlets(struct focus *focus, GArray *feedlets, const char *label)
{
    struct focus old = *focus;
    focus->feedlets = feedlets ? g_array_ref(feedlets) : NULL;
    focus->feedlets_label = feedlets ? g_ref_string_new(label) : NULL;
    g_clear_pointer(&old.feedlets, g_array_unref);
    g_clear_pointer(&old.feedlets_label, g_ref_string_release);
}
