/* The action table, shown to the user. */
#pragma once

#include "viewer/screen/app.h"

void help_open(struct app *app);

/* Lets the user find an action by a few letters, and does it. */
void help_find_action(struct app *app);
