/* The interactive viewer. */
#pragma once

#include "index/query/selection.h"

struct screen_options {
    const char *view;  /* to open on; NULL for the first */
    GKeyFile *state;   /* for that view, once the traces are indexed; may be NULL */
    const char *theme; /* NULL for the config's */
    bool is_ascii, has_mouse, shows_secrets;
    GTimeZone *zone;               /* NULL for the config's, or else the recording's */
    const struct type_mask *types; /* NULL for all */
    /* As typed, or NULL. They depend on the traces, and so are applied once those are indexed. */
    const char *from, *to, *filter;
};

/* Runs until the user quits, building the workspace's indexes meanwhile. */
bool screen_run(struct workspace *workspace, const struct screen_options *options, GError **error);
