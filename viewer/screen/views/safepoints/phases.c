#include "viewer/screen/views/safepoints/phases.h"

const struct phase_look phase_looks[LAST_PHASE + 1] = {
    [FIGURE_TOTAL] = {"not split", "▪", ROLE_EVENT},
    [FIGURE_TTSP] = {"time to safepoint", "▒", ROLE_WARNING},
    [FIGURE_CLEANUP] = {"cleanup", "░", ROLE_IO},
    [FIGURE_VMOP] = {"operation", "█", ROLE_PAUSE},
    [FIGURE_LEAVING] = {"leaving", "▓", ROLE_RUNNING},
};

enum figure phase_at(const struct pause *pause, double fraction)
{
    double left = fraction * (double)pause_total(pause);
    for (unsigned phase = FIRST_PHASE; phase <= LAST_PHASE; phase++) {
        left -= (double)MAX(pause->figures[phase], 0);
        if (left < 0)
            return phase;
    }
    return FIGURE_TOTAL;
}

struct spelling spell_pause_span(int64_t nanoseconds, bool is_lower_bound)
{
    if (nanoseconds == FIGURE_NONE)
        return spell("-");
    return spell("%s%s", is_lower_bound ? "≥ " : "", spell_span(nanoseconds).text);
}

static bool is_lower_bound(const struct pause *pause, enum figure figure)
{
    if (figure == FIGURE_TOTAL)
        return pause->is_lower_bound;
    if (figure == FIGURE_TTSP)
        return pause->is_ttsp_lower_bound;
    return pause->has_truncated_phases && figure != FIGURE_LEAVING && figure != FIGURE_SINCE_LAST;
}

struct spelling spell_pause_figure(const struct pause *pause, enum figure figure)
{
    if (figure > FIGURE_TTSP && pause->figures[figure] == 0 && is_lower_bound(pause, figure))
        return (struct spelling){"< 1 ms"};
    return spell_pause_span(pause->figures[figure], is_lower_bound(pause, figure));
}

const char *pause_name_or_blank(const char *name)
{
    return name ? name : "(not named)";
}
