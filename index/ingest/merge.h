/* Makes one draft of the events of several stored blocks. */
#pragma once

#include "index/store/draft.h"
#include "index/store/store.h"
#include "parser/id_table.h"

/* Drafts number their constants densely, so those of the blocks are numbered afresh. */
struct merger {
    struct store *store;
    struct packer *packer;
    struct id_table place_by_id;
    GArray *ids; /* uint32_t: the trace's for each of the drafts', as shelf_put() takes them */
};

void merger_init(struct merger *merger, struct store *store);
void merger_clear(struct merger *merger);

/* The blocks are of one layout and chunk, in file order, with at most BLOCK_ROWS between them. */
struct draft *merger_join(struct merger *merger, const struct layout *layout,
                          const GPtrArray *blocks);

typedef struct merger Merger;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merger, merger_clear)
