/* Pauses over time with their phases, what they come to, and the chosen one in detail. */
#pragma once

#include "viewer/screen/view.h"

extern const struct view_ops safepoints_view;
