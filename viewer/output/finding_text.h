/* A finding as people read it, in the command and on the screen. No text here is made safe yet. */
#pragma once

#include "index/findings/finding.h"
#include "viewer/output/result.h"
#include "viewer/output/units.h"

struct detail {
    const char *label;
    char *text;
    bool is_culprit;
};

/* An array of struct detail that owns their texts. */
GArray *details_new(void);

/* Takes the text. If that is NULL or empty, nothing is added. */
void details_add(GArray *details, const char *label, char *text);

/* All but its severity, kind and summary, leaving out what is unknown. */
GArray *finding_details(const struct finding *finding, const struct snapshot *snapshot,
                        struct time_style style);

/* Who did it in a few words, without the package; NULL if nobody. Free it with g_free(). */
char *finding_culprit(const struct finding *finding);

/* A problem stands out even without colour. */
const char *severity_label(enum severity severity);

/* The same for programs: a whole table, with a row for each finding. */
void findings_write_rows(struct result *result, const GPtrArray *findings);
