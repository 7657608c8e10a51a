/* Which threads belong together: those of one JVM whose names differ at most in a serial number. */
#pragma once

#include "index/model/snapshot.h"

/* NULL for a thread without a name. */
const char *pool_name(const struct feedlet *feedlet);

/* A uint32_t for each feedlet id and for 0: the first thread of its pool, or else itself. */
GBytes *pool_founders(const struct snapshot *snapshot);
