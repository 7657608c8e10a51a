/* A comparison for people: a headline, a table for each sort of verdict, and remarks. */
#pragma once

#include "index/compare/comparison.h"
#include "viewer/output/result.h"

void changes_write_text(struct output *output, const struct result_style *style,
                        const struct comparison *comparison, const char *const labels[SIDES]);
