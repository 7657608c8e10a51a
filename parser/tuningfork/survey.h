/* Fills a feed with its definitions, by a walk over all its chunks that is ahead of the decoding.
 */
#pragma once

#include "parser/tuningfork/feed.h"

struct survey;

/* Borrows the feed, which must be new. */
struct survey *survey_new(struct feed *feed);
void survey_free(struct survey *survey);

/*
 * Reads the definitions that have come since the last call. The batch gets the properties and the
 * damage between chunks. Returns whether there is news of any feedlet.
 */
bool survey_catch_up(struct survey *survey, struct batch *batch);

/* Whether the feed's clock and types are settled: it has an event, or it has ended. */
bool survey_has_begun(const struct survey *survey);
