/*
 * The heap over time, above tables of who fills it. Another view opens it with "list" (classes,
 * sites, threads, old-objects, live, footprint or malloc), "jvm" (an id) and "row".
 */
#pragma once

#include "viewer/screen/view.h"

extern const struct view_ops memory_view;
