/* The feedlets that the codes in a block's COLUMN_THREAD stand for, kept between questions. */
#pragma once

#include "index/model/constants.h"

/* For one thread. Set the first two members, which it borrows, and zero the rest. */
struct block_feedlets {
    const struct snapshot *snapshot;
    struct constants *constants; /* it trims them */
    unsigned group;
    GBytes *of_group, *of_block;
};

void block_feedlets_clear(struct block_feedlets *feedlets);

/* An id for each code, until the next call. */
const uint32_t *block_feedlets_get(struct block_feedlets *feedlets, const struct block_ref *ref);
