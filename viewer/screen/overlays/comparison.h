/* `=`: how the selection differs from the rest of the trace, over whichever view is shown. */
#pragma once

#include "viewer/screen/overlays/covers.h"

void comparison_open(struct app *app);

extern const struct cover comparison_cover;
