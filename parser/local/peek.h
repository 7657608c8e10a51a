/* Tells a trace from any other file at a glance. */
#pragma once

#include "parser/format.h"

/* The format that the start of the regular file is in, wrapped or not; NULL if none. */
const struct format *peek_format(const char *path);
