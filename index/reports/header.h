/* Makes a report from the text of its file, whose leading `-- key: value` lines describe it. */
#pragma once

#include "index/reports/reports.h"

/* `path` is NULL for a built-in report. An error starts with the line. */
struct report *report_parse(const char *name, const char *path, const char *text, GError **error);
