/*
 * The mouse. Whatever draws something that can be clicked offers its area, and says which actions
 * lead there from the cursor; a click then does those, so a view needs no code that follows the
 * pointer. A click where the cursor already is opens the item. Offers last for one frame, and of
 * two of a kind in one place the later counts. grid_draw(), ruler_draw(), hint_draw() and pickers
 * make their own. Any other list needs one line where it is drawn:
 *
 *     mouse_offer_rows(canvas, count - list->top, list->row - list->top);
 */
#pragma once

#include "index/query/axis.h"
#include "viewer/screen/actions.h"
#include "viewer/screen/canvas.h"
#include "viewer/screen/terminal/keyboard.h"

struct app;

void mouse_offer_action(struct canvas area, enum action action);
void mouse_offer_key(struct canvas area, gunichar key);

/* Something `distance` steps from the cursor, such as a pane's tab. Negative is by `back`. */
void mouse_offer_steps(struct canvas area, enum action back, enum action forth, int64_t distance);

/* A row of a list, that far below the cursor's. */
void mouse_offer_row(struct canvas area, int64_t distance);

/* The first `count` lines as rows. The cursor's line may be outside the area. */
void mouse_offer_rows(struct canvas area, int64_t count, int64_t cursor_line);

/* The same for a list whose cursor is moved by other actions than up and down. */
void mouse_offer_rows_by(struct canvas area, int64_t count, int64_t cursor_line, enum action back,
                         enum action forth);

/* Something that steps do not reach. A click does ACTION_POINT, which reads mouse_item(). */
void mouse_offer_item(struct canvas area, int64_t item, bool has_cursor);

/* The same for a pane without the cursor. The click then goes on to what the pane offers. */
void mouse_offer_pane(struct canvas area, int64_t pane);

/* What ACTION_POINT is about; negative if it does not come from a click. */
int64_t mouse_item(void);

/* The area's columns are those of the axis: a click is a moment, a drag a range, the wheel zoom. */
void mouse_offer_axis(struct canvas area, const struct axis *axis);

/* For app.c. Offers are withdrawn before a frame, and before an overlay covers them. */
void mouse_withdraw_offers(void);
void mouse_draw_drag(void);
void mouse_act(struct app *app, struct mouse_report report);

/* Takes the mouse or gives it back to the terminal, and says so. */
void mouse_toggle(struct app *app);
