/* JFR format 0.9: Oracle JDK 7 and 8, JRockit, and async-profiler 1. */
#pragma once

#include "parser/format.h"

extern const struct format jfr_legacy_format;
