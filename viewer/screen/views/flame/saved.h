/* The Flame view in a bookmark, and in the places that Esc goes back to. */
#pragma once

#include "viewer/screen/view.h"

void flame_save(const struct view *view, GKeyFile *state);
void flame_restore(struct view *view, struct app *app, GKeyFile *state);

extern const struct setting flame_settings[];
