/* Names for people to choose from: one a line, first on it, with a few words after each. */
#pragma once

#include <glib.h>

/* `texts` are a name and its words in turn, which are made safe here. */
void append_listing(GString *out, const GPtrArray *texts);
