/* The event types, and a table of one or all of them. Its parts are in the folder events/. */
#pragma once

#include "viewer/screen/view.h"

extern const struct view_ops events_view;
