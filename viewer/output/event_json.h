/* Events in the shape of `jfr print --json`. */
#pragma once

#include "viewer/output/printer.h"

/* The events go between these, with ", " between them. */
#define EVENT_JSON_OPENING "{\n  \"recording\": {\n    \"events\": ["
#define EVENT_JSON_CLOSING "]\n  }\n}\n"

/* Appends {"type": ..., "values": {...}}. What passes the printer's limits is null or left out. */
void event_append_json(struct printer *printer, const struct event *event);
