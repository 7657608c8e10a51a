/*
 * Pairs starts with stops, and writes the intervals as derived events. A stop closes the newest
 * open start of its timer: within a feedlet in file order, and across feedlets in order of time.
 * Counted by reference, and used on one thread.
 */
#pragma once

#include "parser/tuningfork/events.h"

struct pairing;

struct pairing *pairing_new(struct feed *feed);
struct pairing *pairing_ref(struct pairing *pairing);
void pairing_unref(struct pairing *pairing);

/* Takes the pieces in file order, each with the batch that it was decoded into. */
void pairing_add(struct pairing *pairing, const struct feed_piece *piece, struct batch *batch);

/*
 * For a growing feed, in which a feedlet's edges can come after later ones of others. Writes some
 * of what has waited since before the previous round, or of all that waits. True if there is more.
 */
bool pairing_catch_up(struct pairing *pairing, bool takes_all, struct batch *batch);

/* Writes some of what had to wait for the end of the feed. True if there is more. */
bool pairing_end(struct pairing *pairing, struct batch *batch);
