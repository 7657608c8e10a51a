/* Pauses, counters and a lane per thread, from the whole trace down to nanoseconds. */
#pragma once

#include "viewer/screen/view.h"

extern const struct view_ops timeline_view;
