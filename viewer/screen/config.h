/* The user's standing choices for the viewer, from $XDG_CONFIG_HOME/tine/config. */
#pragma once

#include "viewer/screen/actions.h"
#include "viewer/screen/theme.h"

struct config {
    struct theme theme;
    bool is_ascii, has_mouse;
    GTimeZone *zone;          /* NULL for the recording's */
    char *keys[ACTION_COUNT]; /* for actions_bind(); NULL where the user chose none */
    GString *mistakes;        /* in the config and the theme, a line each; those were skipped */
};

/* `theme` overrides the file's unless it is NULL. Fails only if there is no theme of that name. */
struct config *config_load(const char *theme, GError **error);
void config_free(struct config *config);

typedef struct config Config;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)
