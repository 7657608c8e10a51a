/* What the Safepoints view holds, and the questions that fill it. It shows one JVM at a time. */
#pragma once

#include "index/pauses/lookup.h"
#include "index/pauses/notices.h"
#include "index/pauses/statistics.h"
#include "index/query/axis.h"
#include "viewer/screen/app.h"
#include "viewer/screen/widgets/list.h"

enum pane {
    PANE_PAUSE,
    PANE_THREADS,
    PANE_OPERATIONS,
    PANE_HISTOGRAM,
    PANE_BURSTS,
    PANE_UTILIZATION,
    PANE_COUNT
};

/* The first member of each question about the selected pauses. */
struct pauses_job {
    struct job job;
    uint32_t jvm_id;
    enum pause_kind kind;
    int64_t from, to;
};

struct chart_job {
    struct pauses_job pauses;
    struct axis axis;
    struct time_style time_style;
    struct pause_column *columns;
};

struct statistics_job {
    struct pauses_job pauses;
    struct pause_statistics *statistics;
};

struct details_job {
    struct job job;
    enum pause_kind kind;
    struct pause pause;
    GArray *gc_pauses, *sightings;
};

struct safepoints_view {
    struct view view;
    uint32_t jvm_id;  /* 0 until there is a JVM */
    bool is_jvm_kept; /* the user chose it */
    bool prefers_gc;
    enum pause_kind kind;
    struct focus own_time; /* the range of a JVM whose clock is not the other views' */

    struct pause chosen;                /* its event_id is 0 if there is none */
    bool is_pinned;                     /* otherwise it is the longest in sight */
    const struct filter *chosen_filter; /* only compared */
    int64_t ranked_id;                  /* of the pause last chosen for its length */
    int steps;                          /* from `chosen`, asked for and not yet answered */

    enum pane pane;
    struct list lists[PANE_COUNT];
    struct slot notices, chart, statistics, details, step;
};

/* Asks for whatever is out of date. */
void safepoints_ask(struct safepoints_view *view, struct app *app, unsigned columns);
void safepoints_clear(struct view *base);

/* The latest answers, or NULL. */
const GArray *safepoints_notices(const struct safepoints_view *view);
const struct chart_job *safepoints_chart(const struct safepoints_view *view);
const struct pause_statistics *safepoints_statistics(const struct safepoints_view *view);
const struct details_job *safepoints_details(const struct safepoints_view *view);

/* These need a JVM. */
const struct jvm *safepoints_jvm(const struct safepoints_view *view, const struct app *app);
bool safepoints_has_own_clock(const struct safepoints_view *view, const struct app *app);
struct time_style safepoints_time_style(const struct safepoints_view *view, const struct app *app);

/* The focus that holds the JVM's range and cursor. */
struct focus *safepoints_time(struct safepoints_view *view, struct app *app);

/* A snapshot with nothing but the JVM's span, which keeps the moves of focus.h within that. */
struct snapshot safepoints_extent(const struct safepoints_view *view, const struct app *app);

/* The next JVM with pauses after the one shown, going round; or else the one shown. */
uint32_t safepoints_next_jvm(const struct safepoints_view *view, const struct snapshot *snapshot);

/* Puts the cursor on the pause, and pans to it if need be. */
void safepoints_choose(struct safepoints_view *view, struct app *app, const struct pause *pause);

/* Chooses the pause that many after the chosen one, or before it, once that is found. */
void safepoints_step(struct safepoints_view *view, struct app *app, int steps);

/* Chooses a pause by its place, once it is found. */
void safepoints_seek(struct safepoints_view *view, struct app *app, int64_t ts, int64_t event_id);
