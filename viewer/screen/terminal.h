/* The one terminal, and the only code that calls curses. */
#pragma once

#include "viewer/screen/canvas.h"
#include "viewer/screen/keys.h"

#include <stdio.h>

/* `type` is a terminfo name, or NULL for $TERM. A locale that is not UTF-8 implies ASCII. */
bool terminal_open(const char *type, FILE *output, FILE *input, const struct theme *theme,
                   bool is_ascii, GError **error);
void terminal_close(void);

/* Puts the terminal back as it was, from a signal handler that is about to end the process. */
void terminal_rescue(void);

struct canvas terminal_size(void);
void terminal_resize(int height, int width);
void terminal_fit_window(void);
void terminal_suspend(void);
void terminal_repaint(void);

/* Never waits; PRESS_NONE if no key has been typed. */
gunichar terminal_read_key(void);

/* Puts text on the user's clipboard, through the terminal, so that it works over ssh. */
void terminal_copy(const char *text);

/* A frame starts blank, and only what differs from the last one is sent. */
struct canvas terminal_begin_frame(void);
void terminal_end_frame(void);

/* For canvas.c. A character of no width joins the one before the position. */
void terminal_put(int row, int column, enum role role, gunichar character);
void terminal_restyle(int row, int column, int width, enum role role);
void terminal_place_caret(int row, int column);

/* The text of the last frame, a line per row, without trailing spaces. */
char *terminal_text(void);
