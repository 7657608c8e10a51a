/*
 * Everything that a user can ask for. This one table drives the keys, the help and the `:` prompt.
 * A key may serve several actions; the first that the view or the program takes is done.
 */
#pragma once

#include "viewer/screen/terminal/keys.h"

/* X(id, name, keys, section of the help, help) */
// clang-format off
#define ACTIONS(X) \
    X(OVERVIEW, "overview", "1", "Views", "Overview: the trace and its findings") \
    X(TIMELINE, "timeline", "2", "Views", "Timeline: pauses, load and threads") \
    X(THREADS, "threads", "3", "Views", "Threads: states and durations") \
    X(EVENTS, "events", "4", "Views", "Events: tables of every type") \
    X(SAFEPOINTS, "safepoints", "5", "Views", "Safepoints: pauses and their phases") \
    X(FLAME, "flame", "6", "Views", "Flame: where the time and memory went") \
    X(MEMORY, "memory", "7", "Views", "Memory: heap, allocation and leaks") \
    X(QUERY, "query", "8", "Views", "Query: SQL and reports") \
    X(NEXT_VIEW, "next-view", "Tab", "Views", "Next view") \
    X(PREVIOUS_VIEW, "previous-view", "Shift-Tab", "Views", "Previous view") \
    X(UP, "up", "k Up", "Move", "Up") \
    X(DOWN, "down", "j Down", "Move", "Down") \
    X(LEFT, "left", "h Left", "Move", "Left") \
    X(RIGHT, "right", "l Right", "Move", "Right") \
    X(FAR_LEFT, "far-left", "H", "Move", "Left, in long steps") \
    X(FAR_RIGHT, "far-right", "L", "Move", "Right, in long steps") \
    X(PAGE_UP, "page-up", "PgUp Ctrl-B", "Move", "A page up") \
    X(PAGE_DOWN, "page-down", "PgDn Ctrl-F", "Move", "A page down") \
    X(FIRST, "first", "g Home", "Move", "To the top") \
    X(LAST, "last", "G End", "Move", "To the bottom") \
    X(PREVIOUS_ITEM, "previous-item", ",", "Move", "Previous item") \
    X(NEXT_ITEM, "next-item", ".", "Move", "Next item") \
    X(PREVIOUS_PANE, "previous-pane", "[", "Move", "Previous pane") \
    X(NEXT_PANE, "next-pane", "]", "Move", "Next pane") \
    X(OPEN, "open", "Enter", "Move", "Drill in") \
    X(POINT, "point", "Click", "Move", "Go there, with the mouse on") \
    X(BACK, "back", "Esc Backspace", "Move", "Go back") \
    X(ZOOM_IN, "zoom-in", "w +", "Time", "Zoom in at the cursor") \
    X(ZOOM_OUT, "zoom-out", "s -", "Time", "Zoom out") \
    X(PAN_LEFT, "pan-left", "a", "Time", "Pan to earlier") \
    X(PAN_RIGHT, "pan-right", "d", "Time", "Pan to later") \
    X(FIT, "fit", "f", "Time", "Fit the item or the selected range") \
    X(WHOLE_TRACE, "whole-trace", "0", "Time", "Show the whole trace") \
    X(SELECT_RANGE, "select-range", "v", "Time", "Start or end a range") \
    X(LONGEST, "longest", "p", "Time", "Go to the lane's longest item") \
    X(COMPARE, "compare", "=", "Time", "Compare the selection with the rest") \
    X(STACKS, "stacks", "S", "Time", "Every thread's stack at the cursor") \
    X(THREAD_DUMPS, "thread-dumps", "D", "Time", "Browse the recorded thread dumps") \
    X(HOLDER, "holder", "o", "Time", "In a dump, go to the lock's owner") \
    X(RESUME, "follow", "F", "Time", "Slide with a live trace again") \
    X(OSCILLOSCOPE, "oscilloscope", "o", "Oscilloscope", "Fold the Timeline's lane by a period") \
    X(SET_PERIOD, "set-period", "O", "Oscilloscope", "Type the period, or detect it") \
    X(SHORTER_PERIOD, "shorter-period", "(", "Oscilloscope", "Nudge the period down") \
    X(LONGER_PERIOD, "longer-period", ")", "Oscilloscope", "Nudge the period up") \
    X(HALVE_PERIOD, "halve-period", "{", "Oscilloscope", "Halve the period") \
    X(DOUBLE_PERIOD, "double-period", "}", "Oscilloscope", "Double the period") \
    X(CHOOSE_THREAD, "choose-thread", "t", "Narrow", "Only this thread or pool, or all again") \
    X(CLEAR, "clear", "X", "Narrow", "Drop the range, filter and threads") \
    X(FILTER, "filter", "/", "Narrow", "Filter the events") \
    X(INCLUDE, "include", "i", "Narrow", "Only events with this value") \
    X(EXCLUDE, "exclude", "x", "Narrow", "No events with this value") \
    X(NEXT_MATCH, "next-match", "n", "Narrow", "Next match") \
    X(PREVIOUS_MATCH, "previous-match", "N", "Narrow", "Previous match") \
    X(SORT_LEFT, "sort-left", "<", "Tables", "Sort: rising, or by the column before") \
    X(SORT_RIGHT, "sort-right", ">", "Tables", "Sort: falling, or by the next column") \
    X(FOLD, "fold", "Space", "Tables", "Fold or unfold a pool") \
    X(DETAILS, "details", "Space", "Tables", "The row in full, with its stack") \
    X(CHOOSE_TYPE, "choose-type", "e", "Events", "Find an event type") \
    X(LIST_EVENTS, "list-events", "e", "Tables", "The events behind this item") \
    X(GROUP, "group", "b", "Events", "Group by this column, or ungroup") \
    X(GROUP_BY, "group-by", "B", "Events", "Group by any column") \
    X(COLUMNS, "columns", "c", "Events", "Choose columns, or what groups measure") \
    X(NEXT_JVM, "next-jvm", "J", "Narrow", "Next JVM") \
    X(PAUSE_KIND, "pause-kind", "c", "Safepoints", "GC pauses, or safepoints again") \
    X(NOTICES, "notices", "A", "Safepoints", "What to know about the figures") \
    X(SAMPLE_KIND, "sample-kind", "c", "Flame", "CPU, allocation, locks and so on") \
    X(SEARCH, "search", "*", "Flame", "Find frames, and their share") \
    X(INVERT, "invert", "I", "Flame", "Start from the leaves, or the roots") \
    X(ROOTS, "roots", "b", "Flame", "By pool, by thread, or all together") \
    X(LINES, "lines", "#", "Flame", "With or without line numbers") \
    X(FOLD_JDK, "fold-jdk", "z", "Flame", "Fold the JDK's frames, or show them") \
    X(EVERY_FRAME, "every-frame", "u", "Flame", "Unfold or fold long runs of calls") \
    X(HALF_LIFE, "half-life", "~", "Flame", "Let recent samples weigh more") \
    X(CALLS, "calls", "C", "Flame", "The method's callers and callees") \
    X(WHEN, "when", "@", "Flame", "When the method ran") \
    X(EDIT_QUERY, "edit-query", ";", "Query", "Type SQL") \
    X(REPORTS, "reports", "r Ctrl-O", "Query", "Run a report") \
    X(SCHEMA, "tables", "T Ctrl-T", "Query", "Browse tables and columns") \
    X(HISTORY, "history", "Ctrl-R", "Query", "Find an earlier query") \
    X(SAVE_BOOKMARK, "save-bookmark", "m", "Keep", "Save a bookmark of this view") \
    X(SET_MARK, "set-mark", "M", "Keep", "Mark the cursor's moment") \
    X(BOOKMARKS, "bookmarks", "'", "Keep", "Open a bookmark or a mark") \
    X(COPY, "copy", "y", "Share", "Copy the row or cell (OSC 52)") \
    X(COPY_EVENT, "copy-stack", "Y", "Share", "Copy the item with its stack") \
    X(COPY_VIEW, "copy-view", "Ctrl-Y", "Share", "Copy the screen as text") \
    X(SAVE_TABLE, "save-table", "W", "Share", "Write the whole table to a file") \
    X(COMMAND_LINE, "command-line", "$", "Share", "The command that opens this view") \
    X(COMMAND, "command", ":", "Program", "Find an action by name") \
    X(HELP, "help", "? F1", "Program", "This help") \
    X(DAMAGE, "damage", "!", "Program", "What could not be read") \
    X(THEME, "choose-theme", "F2", "Program", "Try and choose a theme") \
    X(MOUSE, "toggle-mouse", "F3", "Program", "Use the mouse, or select text") \
    X(REDRAW, "redraw", "Ctrl-L", "Program", "Redraw the screen") \
    X(SUSPEND, "suspend", "Ctrl-Z", "Program", "Suspend to the shell") \
    X(INTERRUPT, "interrupt", "Ctrl-C", "Program", "Cancel a query, or quit") \
    X(QUIT, "quit", "q", "Program", "Quit")
// clang-format on

#define ACTION_AS_ENUM(id, name, keys, section, help) ACTION_##id,

enum action {
    ACTIONS(ACTION_AS_ENUM) ACTION_COUNT
};

struct action_info {
    const char *name, *keys, *section, *help; /* the usual keys, separated by spaces */
};

extern const struct action_info actions[ACTION_COUNT];

/*
 * Gives the actions that are not NULL in `chosen` those keys instead of their usual ones, and takes
 * the keys from all other actions. NULL brings the usual keys back.
 */
void actions_bind(char *const chosen[ACTION_COUNT]);

/* Those that it has now, which may be none. */
const char *action_keys(enum action action);
bool action_has_key(enum action action, gunichar key);
bool action_has_usual_key(enum action action, gunichar key);

/* The name of its first key, or "", to show in a hint. Free it with g_free(). */
char *action_key_name(enum action action);

#define HINT_SEPARATORS " /"

/* What a hint's usual keys, such as "w/s", are now. "" stands for one that has no successor. */
char **action_hint_keys(enum action action, const char *usual);

/*
 * The text with each "{action-name}" replaced by that action's first key, or by ":action-name" if
 * it has none. The result is kept for good, so pass only literals.
 */
const char *with_keys(const char *text);
