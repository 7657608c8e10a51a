/* Lets the user try the themes, each shown as the cursor reaches it. */
#pragma once

#include "viewer/screen/app.h"

void theme_picker_open(struct app *app);
