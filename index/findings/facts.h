/* What several rules want to know. Each is worked out once, by the first thread that asks. */
#pragma once

#include "index/findings/context.h"

struct lazy_recording {
    GMutex lock;
    struct recording *recording;
};

/* Of one JVM. It starts zeroed but for `recording`, which all JVMs share. */
struct facts {
    struct lazy_recording *recording;
    GMutex flag_lock;
    GHashTable *flags;
    GMutex level_lock;
    GPtrArray *levels;
};

void facts_add_needed_types(struct type_mask *mask);
void facts_clear(struct facts *facts);
