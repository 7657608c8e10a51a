/* How the parts of a pause are named and drawn. The glyph alone tells them apart. */
#pragma once

#include "index/pauses/pauses.h"
#include "viewer/output/units.h"
#include "viewer/screen/theme.h"

struct phase_look {
    const char *name, *glyph;
    enum role role;
};

/* By enum figure. FIGURE_TOTAL stands for time that no phase accounts for. */
extern const struct phase_look phase_looks[LAST_PHASE + 1];

/* The phase that the pause was in after this fraction of it, or else FIGURE_TOTAL. */
enum figure phase_at(const struct pause *pause, double fraction);

/* "412 ms", "≥ 412 ms", or "-" for FIGURE_NONE. */
struct spelling spell_pause_span(int64_t nanoseconds, bool is_lower_bound);

/* The same for a figure of the pause that is a span. */
struct spelling spell_pause_figure(const struct pause *pause, enum figure figure);

const char *pause_name_or_blank(const char *name);
