/* A scrolling list of lanes, each with its strip of activity. The Timeline and Threads are one. */
#pragma once

#include "index/query/timeline.h"
#include "viewer/screen/app.h"
#include "viewer/screen/views/lanes/lanes.h"
#include "viewer/screen/widgets/list.h"

/* Starts zeroed. */
struct lane_list {
    struct slot lanes, strips;
    struct list list;
    int height;
    int64_t painted_top; /* the strips reach a screen above and below the one that starts here */
    enum lane_order order;
    GHashTable *folds;
    unsigned fold_changes;
    uint64_t wanted_key; /* the lane that the cursor returns to when the rows change */
    bool wants_key;
    uint32_t revealed;
};

/*
 * With `follows_range` it lists the threads of the selected range. Without, those of the whole
 * trace, so that lanes stay in place while the user zooms.
 */
void lane_list_request(struct lane_list *list, struct app *app, int height, unsigned columns,
                       bool follows_range);

/* Moving, folding, sorting and choosing threads. */
bool lane_list_act(struct lane_list *list, struct app *app, enum action action);

/* Negative until it is known. */
int64_t lane_list_count(const struct lane_list *list);

/* NULL if there is no such row. */
const struct lane *lane_list_at(const struct lane_list *list, int64_t row);
const struct lane *lane_list_current(const struct lane_list *list);

/* The width that would show every label. */
int lane_list_label_width(const struct lane_list *list);
char *lane_list_label(const struct lane_list *list, const struct lane *lane);

/* What the lane shows in that column; STATE_NONE while it is not known. */
enum state lane_list_state(const struct lane_list *list, const struct lane *lane, unsigned column);

void lane_list_draw_labels(const struct lane_list *list, struct canvas canvas, bool has_cursor);
void lane_list_draw_strips(const struct lane_list *list, struct canvas canvas);

/* Puts the cursor on a thread, unfolding its pool. */
void lane_list_reveal(struct lane_list *list, uint32_t feedlet);

/* Narrows the focus to the lane's threads. */
void lane_list_choose(const struct lane_list *list, const struct lane *lane, struct focus *focus);

/* For the setting "order". The two below also use "pool" and "feedlet". */
const char *lane_order_choice(unsigned place);
void lane_list_save(const struct lane_list *list, GKeyFile *state);
void lane_list_restore(struct lane_list *list, GKeyFile *state);
void lane_list_clear(struct lane_list *list);

/* Why a view of threads has nothing to show. */
const char *no_lanes_reason(const struct app *app);
