/* What the Timeline asks of the index: its gauges, the event under the cursor, and where to jump.
 */
#pragma once

#include "viewer/screen/views/timeline/state.h"

void timeline_request(struct view *view, struct app *app);

/* Moves the cursor to an event, once it is found in its lane, or with `is_any_lane` in any thread.
 */
void timeline_jump(struct timeline_view *timeline, struct app *app, struct find_question question,
                   bool is_any_lane);
void timeline_jump_to_longest(struct timeline_view *timeline, struct app *app);

/* The time that the cursor's column covers. */
struct span cursor_column(const struct axis *axis, int64_t cursor);
