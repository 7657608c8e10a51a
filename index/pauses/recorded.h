/* Puts pauses together from the several events that a flight recording has for each. */
#pragma once

#include "index/pauses/accounts.h"

#define RECORDED_SAFEPOINT_ROLES                                                                \
    (ROLE(PART_BEGIN) | ROLE(PART_SYNCHRONIZATION) | ROLE(PART_BLOCKING) | ROLE(PART_CLEANUP) | \
     ROLE(PART_OPERATION) | ROLE(PART_END))
#define RECORDED_GC_ROLES (ROLE(PART_GC_PHASE) | ROLE(PART_COLLECTION) | ROLE(PART_HEAP))

struct recorded;

/* As parts_new(), for the blocks of one JVM. */
struct recorded *recorded_new(struct scan *scan, const struct block_ref *const *blocks,
                              unsigned count, enum pause_kind kind, int64_t from);
void recorded_free(struct recorded *recorded);

bool recorded_next(struct recorded *recorded, struct account *account);
