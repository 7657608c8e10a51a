/* A description of xterm, for where the system has none: a bare container, or a newer terminal. */
#pragma once

/* Compiled by the build, in the form that ncurses takes from the variable TERMINFO. */
extern const char fallback_terminfo[];

#define FALLBACK_TERMINAL "xterm-256color"
