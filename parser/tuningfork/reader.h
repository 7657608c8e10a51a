/* TuningFork feeds, as Jikes RVM and IBM's trace libraries write them. */
#pragma once

#include "parser/format.h"

extern const struct format tuningfork_format;
