/* A comparison as a table for programs. */
#pragma once

#include "index/compare/comparison.h"
#include "viewer/output/result.h"

/* Adds the columns and a row for each change, and finishes. */
void changes_write_rows(struct result *result, const struct comparison *comparison);
