/* A mode of the Timeline: one lane, folded by a period. Its cursor is the focus's. */
#pragma once

#include "index/query/fold.h"
#include "viewer/screen/app.h"

/* Starts zeroed. */
struct oscilloscope {
    bool is_open;
    bool has_placed_cursor;
    char *label;
    GArray *feedlets; /* the lane's threads; NULL if it is a gauge */
    struct gauge gauge;
    int64_t period; /* 0 while it is left to be detected */
    struct slot fold;
};

/* Takes the label and the feedlets. `gauge` is NULL for a lane of threads. */
void oscilloscope_open(struct oscilloscope *scope, char *label, GArray *feedlets,
                       const struct gauge *gauge);
void oscilloscope_close(struct oscilloscope *scope);

/* As in struct view_ops. */
void oscilloscope_request(struct oscilloscope *scope, struct app *app);
bool oscilloscope_act(struct oscilloscope *scope, struct app *app, enum action action);
void oscilloscope_draw(const struct oscilloscope *scope, const struct app *app);
extern const struct hint oscilloscope_hints[];

/* The latest answer; NULL before the first. */
const struct fold *oscilloscope_fold(const struct oscilloscope *scope);

/* Where the strips go. */
struct canvas oscilloscope_strips(const struct app *app);
