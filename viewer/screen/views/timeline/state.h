/* What the Timeline's files share: questions.c asks, timeline.c acts, and draw.c draws. */
#pragma once

#include "viewer/screen/views/lanes/lane_list.h"
#include "viewer/screen/views/timeline/event_card.h"
#include "viewer/screen/views/timeline/oscilloscope.h"

struct timeline_view {
    struct view view;
    struct lane_list lanes;
    struct oscilloscope scope; /* takes the place of the lanes while it is open */
    struct slot gauges, item, jump;
    bool is_on_gauge; /* the cursor's lane is in `gauge_list`, not in `lanes` */
    struct list gauge_list;
    struct slot ceilings; /* the gauges over the whole trace, so that zooming keeps their scale */
    bool is_selecting;
    int64_t anchor; /* where the selection began */
    bool has_opened;
    bool is_pinned; /* the card shows the event that was jumped to, until the cursor leaves... */
    int64_t pinned_cursor; /* ...this moment */
};

struct gauges_job {
    struct job job;
    struct axis axis;
    GArray *gauges;
};

struct find_job {
    struct job job;
    struct timeline_view *view;
    struct find_question question;
    struct gauge gauge;
    GArray *feedlets; /* of the lane that is searched, if it is one of threads */
    struct found found;
    struct event_card *card; /* NULL if nothing was found */
};

struct timeline_layout {
    struct canvas ruler, gauges, lanes, card, legend;
    int label_width; /* at the left of the first three */
    int gauge_height;
    struct axis axis;
};

struct timeline_layout timeline_lay_out(const struct timeline_view *timeline,
                                        const struct app *app);
const char *gauge_name(const struct gauge *gauge);
unsigned timeline_gauge_count(const struct timeline_view *timeline);
const struct gauge *timeline_gauge(const struct timeline_view *timeline, int64_t row);

/* The search whose event is under the cursor; NULL before the first. */
const struct find_job *timeline_item(const struct timeline_view *timeline);

void timeline_draw(struct view *view, const struct app *app, struct canvas canvas);
