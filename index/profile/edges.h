/* Call graphs that were recorded as such, as Jikes RVM's are. Each covers its whole run. */
#pragma once

#include "index/profile/methods.h"

bool edges_exist(const struct snapshot *snapshot);

/* As methods_compute(), with the sampled calls into a method as both its self and its total. */
GArray *edges_methods(const struct snapshot *snapshot, struct frame_book *book,
                      struct progress *progress);

/* As calls_compute(). The total is of the calls into the method. */
struct calls *edges_calls(const struct snapshot *snapshot, struct frame_book *book,
                          const char *method, struct progress *progress);
