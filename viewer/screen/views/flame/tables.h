/* The tables of methods and of calls, which a large window also shows under other panes. */
#pragma once

#include "viewer/screen/views/flame/state.h"

struct methods_question {
    char *search_text; /* NULL for all methods */
    bool is_by_total, is_of_edges;
};

/* Borrows the view's search text. */
struct methods_question methods_question_of(const struct flame *flame);

/* struct method_weight; NULL if cancelled. `whole` gains the weight of all, matching or not. */
GArray *methods_find(const struct snapshot *snapshot, const struct profile *profile,
                     const struct methods_question *question, double *whole,
                     struct progress *progress);

void methods_request(struct flame *flame, struct app *app);
void methods_draw(struct flame *flame, struct canvas canvas, bool has_cursor);

/* `method` may be NULL, for none. */
void calls_request(struct flame *flame, struct app *app, const char *method);
void calls_draw(struct flame *flame, struct canvas canvas, bool has_cursor);

/* Goes to the Calls pane. */
void calls_show(struct flame *flame, const char *method);

/* The frame's whole name if it fits, or else a short one. */
char *table_name(const struct named_frame *frame, int width);

/* What a column of weights up to `whole` takes, with its gap. */
int table_weight_width(enum sample_kind kind, double whole);

/* As canvas_rule(), but a long name loses its start. */
void flame_draw_title(struct canvas canvas, const char *name);
