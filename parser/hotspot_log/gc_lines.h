/* The lines in which the collectors report their pauses. */
#pragma once

#include "parser/hotspot_log/line.h"

/* After "GC(" of unified logging. */
enum line_kind read_unified_gc(struct reading *reading);

/* After "GC" or "Full GC" of JDK 8 and earlier, where an entry is nested brackets. */
enum line_kind read_bracketed_gc(struct reading *reading);
enum line_kind read_bracketed_full_gc(struct reading *reading);

/* A whole line that may close brackets which an earlier one left open. */
enum line_kind read_closing_brackets(struct reading *reading);

/* After "Heap: " in the details of a G1 pause. */
enum line_kind read_g1_heap(struct reading *reading);
