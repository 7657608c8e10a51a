/* Spells out all that an index holds of each event, so that it can be compared as text. */
#pragma once

#include "index/model/snapshot.h"

/*
 * A line per event of one trace, by event_id: `my.Type{startTime=5,name="a",sizes=[1u],next=null}`.
 * Reals are their bits in hex. Events that a partial index left out are NULL. Checks on the way
 * that each block is in order of time, and of the file among equal times.
 */
GPtrArray *transcribe(const struct snapshot *snapshot);

/* In quotes, with \xNN for each byte that is not printable ASCII. */
void transcribe_text(const char *bytes, size_t length, GString *out);

void assert_same_lines(const GPtrArray *actual, const GPtrArray *expected);
