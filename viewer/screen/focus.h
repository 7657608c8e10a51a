/* The one selection that all views share: narrow it in any, and the others show the same slice. */
#pragma once

#include "index/filter/filter.h"
#include "index/query/selection.h"

struct span {
    int64_t from, to;
};

/* Copy it with focus_copy(). What it points to is counted by reference and never changed. */
struct focus {
    bool is_zoomed; /* otherwise the range is the whole trace, however far that grows */
    struct span range;
    int64_t cursor;        /* the moment that zooming keeps in place */
    struct filter *filter; /* NULL for none */
    GArray *feedlets;      /* as in struct selection */
    GRefString *feedlets_label;
    const struct type_mask *types; /* from --events */
};

struct focus focus_copy(const struct focus *focus);
void focus_clear(struct focus *focus);

struct selection focus_selection(const struct focus *focus);

/* Never empty. */
struct span whole_span(const struct snapshot *snapshot);
struct span focus_span(const struct focus *focus, const struct snapshot *snapshot);

/* Shifts the range into the trace, or nearest to it, and keeps the cursor within the range. */
void focus_set_range(struct focus *focus, const struct snapshot *snapshot, struct span range);

/* A `factor` below 1 zooms in. */
void focus_zoom(struct focus *focus, const struct snapshot *snapshot, double factor);
void focus_pan(struct focus *focus, const struct snapshot *snapshot, int64_t distance);

/* Shows the stretch of time with a margin, with the cursor on it. */
void focus_fit(struct focus *focus, const struct snapshot *snapshot, int64_t ts, int64_t dur);

/* Moves the cursor, and pans if it would leave the range. */
void focus_move_cursor(struct focus *focus, const struct snapshot *snapshot, int64_t ts);

/* A cursor that has never moved is at the start, where little is known yet: centres it. */
void focus_leave_start(struct focus *focus, const struct snapshot *snapshot);

/* Both take a reference of their own; NULL drops the restriction. */
void focus_set_filter(struct focus *focus, const struct filter *filter);
void focus_set_feedlets(struct focus *focus, GArray *feedlets, const char *label);

static inline int64_t span_length(struct span span)
{
    return span.to - span.from;
}
