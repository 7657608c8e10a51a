#include "index/progress.h"

bool progress_advance(struct progress *progress, uint64_t amount, GError **error)
{
    if (!progress)
        return true;
    progress->done += amount;
    if (progress->changed)
        progress->changed(progress);
    return !progress->is_cancelled || fail(error, TINE_ERROR_CANCELLED, "cancelled");
}
