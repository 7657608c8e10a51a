/*
 * The viewer on followed traces. While it slides, the range and the cursor keep to the newest
 * moment. Once the user moves back they stay where they are, however the trace grows.
 */
#pragma once

#include "viewer/screen/app.h"

struct live;

/* Once what the traces hold so far is indexed. Sets app->live. */
void live_start(struct app *app);
void live_free(struct live *live);

/* Before the views ask their questions: takes in what is new, unless they are still waiting. */
void live_update(struct app *app);

/* After they have asked, and after an action that was taken. */
void live_note_requests(struct app *app);
void live_note_action(struct app *app, enum action action);

/* A few words for the header: the lag, and whether it slides or has ended. */
char *live_status(const struct app *app);

/* A line for each thing that has befallen the sources. */
void live_append_history(const struct app *app, GString *text);

/* The rest are for any app, live or not. */

/* Moves to the newest moment, and keeps to it. False if there will be no newer one. */
bool live_slide(struct app *app);
bool live_is_sliding(const struct app *app);

/* Whether the screen has just asked again for news alone, which the user need not be told. */
bool live_is_refreshing(const struct app *app);

/* The milliseconds until the screen should be updated unasked; negative for never. */
int live_patience(const struct app *app);
