/* What can be said of a query before there is a trace to ask it of. */
#pragma once

#include "index/mistake.h"

/* False for a mistake of syntax. Names are not checked. */
bool sql_is_well_formed(const char *text, struct mistake *mistake);
