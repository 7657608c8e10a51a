/* Stores the arrays of drafts as blobs. */
#pragma once

#include "index/store/draft.h"
#include "index/store/store.h"

/* Small arrays, for one blob. */
struct bundle {
    GByteArray *bytes;
    uint32_t blob;
};

struct shelf {
    struct store *store;
    struct bundle outline; /* all that a view of the whole trace reads, so that it loads little */
    struct bundle detail;
    GError *error; /* the first failed write; later ones are not tried */
};

void shelf_init(struct shelf *shelf, struct store *store);
void shelf_clear(struct shelf *shelf);

/* Takes the draft's block from it. `ids` has the trace's id for each in the draft's dictionaries.
 */
struct block *shelf_put(struct shelf *shelf, struct draft *draft, const uint32_t *ids);

/* Makes the blocks readable. Those that are put later share no blob with them. */
bool shelf_flush(struct shelf *shelf, GError **error);
