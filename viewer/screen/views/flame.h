#pragma once

#include "viewer/screen/view.h"

extern const struct view_ops flame_view;
