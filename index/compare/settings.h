/* How each side was recorded, as a table of text. */
#pragma once

#include "index/model/snapshot.h"

/* The latest value of each setting, by "TYPE#SETTING". Types have today's names. */
GHashTable *settings_read(const struct snapshot *snapshot);

/* NULL if it is not known. */
const char *setting_text(GHashTable *settings, const char *type, const char *name);

/* In nanoseconds; 0 unless it is a span. */
int64_t setting_span(GHashTable *settings, const char *type, const char *name);
