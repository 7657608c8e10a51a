/* A box of text that scrolls. Short lines flow into as many columns as fit. */
#pragma once

#include "viewer/screen/app.h"

/* Starts a line that is shown as a heading. */
#define PAGER_HEADING "\v"

void pager_open(struct app *app, const char *title, const char *text);
