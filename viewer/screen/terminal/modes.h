/*
 * The modes that the viewer puts the terminal in, beyond those of curses, and the way out of all of
 * them when a signal stops or ends the program.
 */
#pragma once

#include <stdbool.h>

/* For terminal.c: before curses starts, once it has set the terminal up, and before it ends. */
void modes_note_shell(int descriptor);
void modes_enter(void);
void modes_leave(void);

/* Puts the terminal back as it was, from a signal handler that is about to end the process. */
void terminal_rescue(void);

/* Stops the job as Ctrl-Z does. SIGWINCH follows when it goes on, so that all is drawn again. */
void terminal_suspend(void);

/* While the viewer has the mouse, the terminal does not select text with it. */
void terminal_take_mouse(bool is_taken);
bool terminal_has_mouse(void);

void terminal_show_caret(bool is_shown);
