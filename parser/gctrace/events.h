/* Makes events of a GCTrace's lines, in file order: it keeps the clock and joins related lines. */
#pragma once

#include "parser/format.h"
#include "parser/gctrace/lines.h"

struct trace_events;

struct trace_events *trace_events_new(unsigned word_bytes, const struct type_mask *mask);
void trace_events_free(struct trace_events *events);

/*
 * Fills the batch from the lines of `text`, starting at `first`, and returns how far it got. It
 * stops short where ids start again, since that begins another run and so another chunk.
 */
size_t trace_events_write(struct trace_events *events, const char *text,
                          const struct trace_lines *lines, size_t first, struct batch *batch);

/* Adds what was held back, and the counts of lines, to the last batch. */
void trace_events_end(struct trace_events *events, struct batch *batch);
