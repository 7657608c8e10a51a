/* What the open traces are, in a few labelled lines: arrays of struct detail. */
#pragma once

#include "viewer/output/finding_text.h"
#include "viewer/screen/jobs.h"

/* From the catalogs alone, so the screen's thread may ask. */
GArray *identity_at_a_glance(const struct snapshot *snapshot, const struct time_style *style);

/* What takes reading: the program, the pauses, and what was not recorded. */
GArray *identity_read(struct job *job);
