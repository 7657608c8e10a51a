/* The actions that change what every pane of the Flame view shows. */
#pragma once

#include "viewer/screen/views/flame/state.h"

/* False for any other action. */
bool flame_choose(struct flame *flame, struct app *app, enum action action);
