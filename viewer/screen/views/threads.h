/* For each thread: time by state, activity over time, and a histogram of its durations. */
#pragma once

#include "viewer/screen/view.h"

extern const struct view_ops threads_view;
