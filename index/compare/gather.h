/* Reads one side's samples of a kind into balances. */
#pragma once

#include "index/compare/balance.h"
#include "index/compare/extent.h"

/* A balance for each of the subjects that samples have. */
enum {
    SAMPLE_SUBJECTS = SUBJECT_THREAD + 1
};

struct gathering {
    const struct comparison_query *query;
    enum sample_kind kind;
    int64_t threshold; /* shorter events are left out */
    bool needs_lock;   /* so are parks on anything but a lock */
    struct balance *balances[SAMPLE_SUBJECTS];
};

void gather_samples(const struct gathering *gathering, enum side side, const struct extent *extent);
