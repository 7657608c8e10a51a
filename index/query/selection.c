#include "index/query/selection.h"

#include <stdlib.h>

static int compare_ids(const void *left, const void *right)
{
    uint32_t one = *(const uint32_t *)left;
    uint32_t other = *(const uint32_t *)right;
    return (one > other) - (one < other);
}

bool selection_has_feedlet(const struct selection *selection, uint32_t id)
{
    const GArray *ids = selection->feedlets;
    return !ids || (ids->len > 0 && bsearch(&id, ids->data, ids->len, sizeof id, compare_ids));
}
