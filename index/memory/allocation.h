/* How much was allocated when. */
#pragma once

#include "index/memory/levels.h"
#include "index/profile/tally.h"

/*
 * A throttled sample weighs all that its thread allocated since the sample before. So a thread's
 * first in a selection is partly from earlier, and can be all since the thread began.
 */
struct allocation {
    struct axis axis;
    double *bytes; /* per column, without the heavy first samples */
    double total;
    bool is_sampled;      /* otherwise it is the rise of the heap, which is a lower bound */
    GArray *heavy_firsts; /* struct sample, by feedlet */
    double carried;       /* their bytes */
};

/*
 * The axis stands in for the selection's range. `heap`, which may be NULL, is a level of the same
 * axis to fall back on if the JVM has no samples at all.
 */
struct allocation *allocation_read(const struct snapshot *snapshot,
                                   const struct selection *selection, uint32_t jvm_id,
                                   const struct axis *axis, const struct level *heap,
                                   struct progress *progress);
void allocation_free(struct allocation *allocation);

/* Takes the heavy first samples out of a tally by stack, feedlet and object of that stretch. */
void allocation_discount(const struct allocation *allocation, int64_t from, int64_t to,
                         GArray *tally);

/* The type that has most of the JVM's samples of the kind; NULL if it has none. */
const struct event_type *main_sample_type(const struct snapshot *snapshot, uint32_t jvm_id,
                                          enum sample_kind kind);

typedef struct allocation Allocation;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Allocation, allocation_free)
