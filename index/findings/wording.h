/* Words for findings. */
#pragma once

#include "index/findings/finding.h"
#include "index/model/snapshot.h"
#include "index/spelling.h"

/* "1 problem, 2 notes", or "No problems found" and how far that holds. Free it with g_free(). */
char *findings_verdict(const GPtrArray *findings, const struct snapshot *snapshot);

/* "1 pause" or "12 pauses", short enough to pass by value. */
struct spelling spell_amount(int64_t count, const char *noun);

/* Whether the text, which may be NULL, holds any of the words, which have "|" between them. */
bool mentions(const char *text, const char *words);
