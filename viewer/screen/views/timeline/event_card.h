/* One event in a few lines: what, when, its fields and as much of its stack as fits. */
#pragma once

#include "index/query/find.h"
#include "viewer/output/units.h"
#include "viewer/screen/canvas.h"

struct event_card {
    char *title, *fields;
    GPtrArray *frames;
    int application_frame; /* the first that is not the JDK's; negative if there is none */
};

/* Reads the index, so call it from a job. */
struct event_card *event_card_new(const struct snapshot *snapshot, const struct time_style *style,
                                  const struct found *event, bool shows_secrets);
void event_card_free(struct event_card *card);

/* The title goes in a rule on the first row. */
void event_card_draw(const struct event_card *card, struct canvas canvas);
char *event_card_text(const struct event_card *card);
