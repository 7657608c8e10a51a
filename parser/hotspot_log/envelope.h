/* Takes lines out of what Docker, Kubernetes, journald and the like put around them. */
#pragma once

#include "parser/hotspot_log/line.h"

/* A line as a container runtime or journald stores it. A long one comes in several parts. */
struct envelope {
    struct span content;
    struct span process; /* the id of the one that wrote it; empty if unknown */
    int64_t collected;
    bool is_error_stream, continues;
};

/* False if the line is not in one. The content may be put in `scratch`. */
bool envelope_open(struct span line, GString *scratch, struct envelope *envelope);

/* Takes a collector's prefix from `line`. Sets stamp->collected and ->service if it gives them. */
void envelope_take_prefix(struct span *line, struct text_set *texts, struct stamp *stamp);
