/* The one terminal. Only this, keyboard.c, modes.c and terminfo.c call curses. */
#pragma once

#include "viewer/screen/canvas.h"
#include "viewer/screen/terminal/keyboard.h"
#include "viewer/screen/terminal/modes.h"

#include <stdio.h>

/* `type` is a terminfo name, or NULL for $TERM. A locale that is not UTF-8 implies ASCII. */
bool terminal_open(const char *type, FILE *output, FILE *input, const struct theme *theme,
                   bool is_ascii, GError **error);
void terminal_close(void);

void terminal_set_theme(const struct theme *theme);
const struct theme *terminal_theme(void);

struct canvas terminal_size(void);
void terminal_resize(int height, int width);
void terminal_fit_window(void);
void terminal_repaint(void);

/* Puts text on the user's clipboard, through the terminal, so that it works over ssh. */
void terminal_copy(const char *text);

/* A frame starts blank, and only what differs from the last one is sent. */
struct canvas terminal_begin_frame(void);
void terminal_end_frame(void);

/* For canvas.c. A character of no width joins the one that was put last. */
void terminal_put(int row, int column, enum role role, gunichar character);
void terminal_restyle(int row, int column, int width, enum role role);
void terminal_place_caret(int row, int column);

/* The text of the last frame, a line per row, without trailing spaces. */
char *terminal_text(void);
