/* What is drawn for a character that the terminal cannot show. */
#pragma once

#include <glib.h>

/* For the viewer's own glyphs a likeness, for a letter with an accent the bare letter, else '?'. */
char ascii_stand_in(gunichar character);
