/* What the adaptive system of Jikes RVM writes: its log, exit reports and advice files. */
#pragma once

#include "parser/format.h"

extern const struct format aos_format;
