/* Events for people, in the manner of `jfr print`. */
#pragma once

#include "viewer/output/printer.h"

/* Appends "type {", a line a field, "}" and an empty line. What passes the limits is "...". */
void event_append_text(struct printer *printer, const struct event *event);
