/* Finds the JVM's messages in a line, wherever in it they start. */
#pragma once

#include "parser/hotspot_log/line.h"

/*
 * Reads the first message from `*from` on in `text`, a whole line, into reading->line, and leaves
 * what stands before it in reading->before. Moves `*from` to where another message could start.
 */
enum line_kind message_find(struct reading *reading, struct span text, const char **from);

/* The same for the kinds of line that have no fixed words. */
enum line_kind message_find_by_shape(struct reading *reading, struct span text);
