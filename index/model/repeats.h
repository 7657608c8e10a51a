/* Two dumps of one recording share chunks. Of the copies of a chunk, only the fullest counts. */
#pragma once

#include "index/model/snapshot.h"

/*
 * For snapshot_take(), once its traces, types and `refs` (struct block_ref) are in: takes the other
 * copies out of the blocks and the counts, and marks them as dropped. Returns, for each of
 * snapshot->jvms, the place of the one that it is a copy of, or else its own.
 */
uint32_t *repeats_leave_out(struct snapshot *snapshot, GArray *refs);

/* What was left out, for the user; NULL if nothing was. */
char *repeats_notice(const struct snapshot *snapshot);
