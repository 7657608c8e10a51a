/* What the command and the screen both say of findings. Free each text with g_free(). */
#pragma once

#include "index/findings/finding.h"
#include "index/model/snapshot.h"
#include "index/spelling.h"

/* "1 problem, 2 notes", or "No problems found" and how far that can be trusted. */
char *findings_verdict(const GPtrArray *findings, const struct snapshot *snapshot);

/* "com.shop.Cart.total:88"; NULL if it names no method. */
char *finding_place(const struct finding *finding);

/* Why it names no culprit, or how sure it is of one. NULL for a note, unless it is in doubt. */
const char *finding_confidence(const struct finding *finding);

/* "JVM 2 (pid 4242)"; NULL unless there are several to tell apart. */
char *finding_jvm_label(const struct finding *finding, const struct snapshot *snapshot);

/* "1 pause" or "12 pauses", short enough to pass by value. */
struct spelling spell_amount(int64_t count, const char *noun);
