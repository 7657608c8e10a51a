/* JFR format 0.9: Oracle JDK 7 and 8, JRockit, and async-profiler 1. */
#pragma once

#include "parser/format.h"

extern const struct format jfr_legacy_format;

/* This format or the later one, if a chunk's signature lies at `offset`; else NULL. */
const struct format *jfr_format_at(struct source *source, uint64_t offset);
