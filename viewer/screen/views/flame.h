/*
 * A profile of the selection as a flame graph, tables and a heat map. Its parts are in the folder
 * flame/. Other views may open it with "kind" (as in sample_kinds), "search", and "pane" (graph,
 * methods, calls or heat) with the "method" that the last two are about.
 */
#pragma once

#include "viewer/screen/view.h"

extern const struct view_ops flame_view;
