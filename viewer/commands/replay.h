/* Prints the table that a bookmark would show on the screen. */
#pragma once

#include "viewer/commands/invocation.h"
#include "viewer/screen/view.h"
#include "viewer/user/bookmarks.h"

/* Opens the invocation's traces. Its options already hold the bookmark's selection. */
bool replay_bookmark(struct invocation *invocation, const struct bookmark *bookmark,
                     GError **error);

/* The same for the table that a view shows in that state. */
bool replay_view(struct invocation *invocation, const struct view_ops *view, GKeyFile *state,
                 GError **error);
