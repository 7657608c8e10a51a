/* Chooses the description by which curses drives the terminal. */
#pragma once

/*
 * The type to open: $TERM, with true colour added if $COLORTERM promises it, or one that is
 * compiled in if the system does not know $TERM. It sets $TERMINFO, so call it before any thread
 * starts.
 */
const char *terminfo_choose(void);
