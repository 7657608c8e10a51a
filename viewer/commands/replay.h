/* Prints the table that a bookmark would show on the screen. */
#pragma once

#include "viewer/commands/invocation.h"
#include "viewer/user/bookmarks.h"

/* Opens the invocation's traces. Its options already hold the bookmark's selection. */
bool replay_bookmark(struct invocation *invocation, const struct bookmark *bookmark,
                     GError **error);
