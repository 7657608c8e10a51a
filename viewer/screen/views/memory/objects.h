/* Object lifetimes from a GCTrace: the heap over the clock, and tables that lead to objects. */
#pragma once

#include "viewer/screen/view.h"

extern const struct view_ops object_memory_view;
