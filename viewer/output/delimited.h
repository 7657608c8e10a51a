/*
 * Text cells of CSV and TSV. A cell that a spreadsheet would run gets an apostrophe in front, and
 * what would act on a terminal is spelled out, as append_safe_text() does.
 */
#pragma once

#include "index/model/constants.h"

/* Quoted as in RFC 4180, so tabs and line ends are kept; but not a return that a terminal gets. */
void csv_append_text(GString *out, struct text text, bool is_for_terminal);

/* Never quoted: a tab, a line end and a backslash become \t, \n, \r and \\. */
void tsv_append_text(GString *out, struct text text);
