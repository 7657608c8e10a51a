/* JDK Flight Recorder files, versions 1.0, 2.0 and 2.1. */
#pragma once

#include "parser/format.h"

extern const struct format jfr_format;
