/* A rectangle of the screen to draw in. Whatever falls outside it is cut off. */
#pragma once

#include "viewer/screen/theme.h"

struct canvas {
    int top, left, height, width;
};

/* Cut a strip off an edge of `canvas`, as much of it as there is, and return it. */
struct canvas canvas_take_top(struct canvas *canvas, int height);
struct canvas canvas_take_bottom(struct canvas *canvas, int height);
struct canvas canvas_take_left(struct canvas *canvas, int width);
struct canvas canvas_take_right(struct canvas *canvas, int width);

/* The columns from `from` up to `to` of one row, as far as they are within the canvas. */
struct canvas canvas_part(struct canvas canvas, int row, int from, int to);

/*
 * Draws any bytes harmlessly, and returns the column after them. Use Unicode glyphs freely: in
 * ASCII mode each has a stand-in.
 */
int canvas_text(struct canvas canvas, int row, int column, enum role role, const char *text);
int canvas_printf(struct canvas canvas, int row, int column, enum role role, const char *format,
                  ...) G_GNUC_PRINTF(5, 6);

enum fit {
    FIT_LEFT,     /* cut at the end */
    FIT_RIGHT,    /* aligned to the right */
    FIT_KEEP_END, /* cut at the start, which suits a qualified name */
    FIT_KEEP_BOTH /* cut in the middle, which suits a name with a serial number */
};

/* Fills exactly `width` columns, with "…" where it was cut. The last two fits know Java names. */
void canvas_cell(struct canvas canvas, int row, int column, int width, enum role role,
                 const char *text, enum fit fit);

void canvas_repeat(struct canvas canvas, int row, int column, int count, enum role role,
                   const char *glyph);
void canvas_clear(struct canvas canvas);

/* Gives what is already drawn another role, as for a cursor. */
void canvas_restyle(struct canvas canvas, int row, int column, int width, enum role role);

/* "─ title ─────" across a row; `title` may be NULL. */
void canvas_rule(struct canvas canvas, int row, const char *title);

/* Clears a framed box in the middle, no larger than fits, and returns its inside. */
struct canvas canvas_box(struct canvas canvas, int height, int width, const char *title);

/* Lines of text, wrapped at spaces, from `row` down. Returns the row after them. */
int canvas_paragraph(struct canvas canvas, int row, enum role role, const char *text);

/* The same in the middle of the canvas, for saying why it is empty. */
void canvas_notice(struct canvas canvas, const char *text);

/* Shows the terminal's own cursor there, for this frame. */
void canvas_place_caret(struct canvas canvas, int row, int column);

/* A bar that stands on the last row, and fills this fraction of the height. */
void canvas_bar(struct canvas canvas, int column, int width, double fraction, enum role role);

/* " ▁▂▃▄▅▆▇█" by a fraction from 0 to 1. Only 0 is blank. */
const char *level_glyph(double fraction);
