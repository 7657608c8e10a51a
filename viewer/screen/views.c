#include "viewer/screen/view.h"

#include "viewer/screen/views/events.h"
#include "viewer/screen/views/flame.h"
#include "viewer/screen/views/memory.h"
#include "viewer/screen/views/overview.h"
#include "viewer/screen/views/query.h"
#include "viewer/screen/views/safepoints.h"
#include "viewer/screen/views/threads.h"
#include "viewer/screen/views/timeline.h"

const struct view_ops *const views[] = {
    &overview_view, &timeline_view, &threads_view, &events_view, &safepoints_view,
    &flame_view,    &memory_view,   &query_view,   NULL,
};

const struct view_ops *view_named(const char *name)
{
    for (const struct view_ops *const *ops = views; *ops; ops++)
        if (g_ascii_strcasecmp((*ops)->name, name) == 0)
            return *ops;
    return NULL;
}
