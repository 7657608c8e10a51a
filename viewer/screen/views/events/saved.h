/* The view's state as keys, for going back and for bookmarks. docs/sharing.md lists them. */
#pragma once

#include "viewer/screen/views/events/state.h"

void events_save(const struct view *view, GKeyFile *state);
void events_restore(struct view *view, struct app *app, GKeyFile *state);

extern const struct setting events_settings[];
