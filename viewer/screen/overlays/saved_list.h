/* The list of bookmarks and marks, in which they are opened, renamed and deleted. */
#pragma once

#include "viewer/screen/app.h"

void saved_list_open(struct app *app);
