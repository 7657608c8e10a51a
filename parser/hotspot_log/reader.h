/* HotSpot's safepoint and GC logs, in any dialect and among any other text. */
#pragma once

#include "parser/format.h"

extern const struct format hotspot_log_format;
