/* Ways to take what the screen shows elsewhere. */
#pragma once

#include "viewer/screen/app.h"

/* Copies all but the bottom line. */
void share_screen(struct app *app);

/* Shows and copies the command that opens this view again. */
void share_command_line(struct app *app);

/* Asks for a file's name, and writes the view's whole table in the format of its extension. */
void share_table(struct app *app);
