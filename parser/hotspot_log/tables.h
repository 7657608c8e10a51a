/* The tables of PrintSafepointStatistics and -Xlog:safepoint+stats, and their summaries. */
#pragma once

#include "parser/hotspot_log/line.h"

/* Rows and counts have no fixed words, so these take the whole line and work from its end. */
enum line_kind read_table_row(struct reading *reading);
enum line_kind read_operation_count(struct reading *reading);

/* After "Maximum ". */
enum line_kind read_maximum(struct reading *reading);

/* After "VM operations coalesced during safepoint". */
enum line_kind read_coalesced(struct reading *reading);
