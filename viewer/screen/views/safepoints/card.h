/* The chosen pause: its phases, the GC inside it, and the threads that held it up. */
#pragma once

#include "viewer/screen/views/safepoints/state.h"

void pause_card_draw(const struct details_job *details, const struct time_style *style,
                     struct canvas canvas);

/* The same as safe text, for the clipboard. */
char *pause_card_text(const struct details_job *details, const struct time_style *style);
