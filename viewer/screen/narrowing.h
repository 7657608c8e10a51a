/* Adds a term to the filter that is in force, which is how every view drills in. */
#pragma once

#include "viewer/screen/app.h"

/* The app's filter and `term` together. NULL, with a message, if that is wrong. */
struct filter *narrowed_filter(struct app *app, const char *term);

/* Puts that in force. False, with a message, if it is wrong. */
bool narrow(struct app *app, const char *term);

/* The same, as a step that Esc takes back. */
bool narrow_as_step(struct app *app, const char *term);

/* Shows the events of a type, or with NULL of all. Remember the place first. */
void show_events_of(struct app *app, const char *type);
