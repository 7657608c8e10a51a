/* Reads the times and ids in front of a message. */
#pragma once

#include "parser/hotspot_log/line.h"

/* ISO 8601 with seconds and a zone, such as 2027-01-02T08:10:03.363+0100. */
bool stamp_take_date(struct span *span, int64_t *wall, int32_t *zone_offset);

/*
 * Drops unified logging's decorators, or the older stamps, from the end of `before` into `stamp`.
 * It works backwards because an unfinished line of the application can stand in front.
 */
void stamp_drop(struct span *before, struct stamp *stamp);
