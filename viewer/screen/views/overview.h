#pragma once

#include "viewer/screen/view.h"

extern const struct view_ops overview_view;
