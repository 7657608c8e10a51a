/* The actions that lead on from the frame under the cursor, in whichever pane. */
#pragma once

#include "viewer/screen/views/flame/state.h"

/* False for any other action. */
bool flame_act_on_subject(struct flame *flame, struct app *app, enum action action);
