/* Where an export's bytes go. The caller supplies it, and reports its failures. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct export_sink {
    GString *text; /* append here, then call sink_offer() */
    bool (*offer)(struct export_sink *sink);
    const char *scratch_folder; /* has room for a file as large as the export */
};

/* Lets the sink take what is held, if that is much. False once there is no point in more. */
static inline bool sink_offer(struct export_sink *sink)
{
    return sink->offer(sink);
}
