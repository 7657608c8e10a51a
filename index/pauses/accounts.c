#include "index/pauses/accounts.h"

/* How much longer than its total another source may have found a pause. */
#define LOG_SLACK (MILLISECOND / 5)
#define RECORDING_SLACK MILLISECOND
#define TABLE_SLACK (25 * MILLISECOND)

enum {
    FLOAT_STEP_SHIFT = 23
};

/* A table keeps its stamps in a float of 24 bits. */
int64_t table_tolerance(int64_t uptime)
{
    return STAMP_TOLERANCE + (MAX(uptime, 0) >> FLOAT_STEP_SHIFT);
}

static enum grade grade_of(const struct part *part)
{
    if (part->role == PART_UNFINISHED)
        return GRADE_FRAGMENT;
    if (part->role == PART_GC_PHASE)
        return GRADE_RECORDING;
    return part->extras[EXTRA_RESOLUTION] >= MILLISECOND ? GRADE_TABLE : GRADE_LOG;
}

void account_of_part(struct account *account, const struct part *part)
{
    struct pause *pause = &account->pause;
    *pause = part->pause;
    account->grade = grade_of(part);
    account->tolerance = STAMP_TOLERANCE;
    account->is_selected = part->is_selected;
    account->is_shutdown = part->extras[EXTRA_SHUTDOWN] > 0;
    account->source_count = 1;
    account->sources[0] = (struct account_source){part->chunk, account->grade == GRADE_TABLE};
    pause->is_from_recording = account->grade == GRADE_RECORDING;
    pause->is_from_log = !pause->is_from_recording;
    pause->is_lower_bound = pause->is_ttsp_lower_bound = account->grade == GRADE_TABLE;
    pause->has_truncated_phases = part->extras[EXTRA_PHASE_RESOLUTION] >= MILLISECOND;
    pause->is_time_approximate = part->extras[EXTRA_APPROXIMATE_TIME] > 0;
    if (account->grade == GRADE_FRAGMENT)
        pause->figures[FIGURE_TOTAL] = FIGURE_NONE;
}

static bool shares_source(const struct account *earlier, const struct account *later)
{
    for (unsigned i = 0; i < earlier->source_count; i++)
        if (account_source_equal(earlier->sources[i], later->sources[0]))
            return true;
    return false;
}

static bool is_specific(const char *operation)
{
    return operation && strcmp(operation, "no vm operation") != 0;
}

static bool labels_agree(const struct pause *one, const struct pause *other, enum pause_kind kind)
{
    if (kind == PAUSE_SAFEPOINT)
        return one->name == other->name || !is_specific(one->name) || !is_specific(other->name);
    int64_t id = one->figures[FIGURE_GC_ID];
    int64_t other_id = other->figures[FIGURE_GC_ID];
    return id == other_id || id == FIGURE_NONE || other_id == FIGURE_NONE;
}

/* Sources start their clocks at different steps. This much lies within the total of each. */
static int64_t least_total(const struct account *account)
{
    const int64_t *figures = account->pause.figures;
    if (account->grade == GRADE_LOG)
        return pause_total(&account->pause);
    int64_t sync = figures[FIGURE_SPIN] == FIGURE_NONE
                       ? figures[FIGURE_TTSP]
                       : figures[FIGURE_SPIN] + MAX(figures[FIGURE_BLOCK], 0);
    return MAX(sync, 0) + MAX(figures[FIGURE_CLEANUP], 0) + MAX(figures[FIGURE_VMOP], 0);
}

static int64_t greatest_total(const struct account *account)
{
    int64_t total = account->pause.figures[FIGURE_TOTAL];
    if (account->grade == GRADE_TABLE)
        return total + TABLE_SLACK;
    if (total == FIGURE_NONE || account->pause.is_lower_bound)
        return INT64_MAX;
    return total + (account->grade == GRADE_LOG ? LOG_SLACK : RECORDING_SLACK);
}

bool accounts_match(const struct account *earlier, const struct account *later,
                    enum pause_kind kind)
{
    const struct pause *one = &earlier->pause;
    const struct pause *other = &later->pause;
    int64_t tolerance = MAX(earlier->tolerance, later->tolerance);
    int64_t overlap = MIN(pause_end(one), pause_end(other)) - MAX(one->ts, other->ts);
    if (overlap < -tolerance || shares_source(earlier, later) || !labels_agree(one, other, kind))
        return false;
    if (earlier->grade == later->grade)
        return one->figures[FIGURE_TOTAL] == other->figures[FIGURE_TOTAL];
    /* A JVM is in one pause at a time, so for long ones the times alone decide. */
    if (kind == PAUSE_GC || overlap > tolerance)
        return true;
    return least_total(earlier) <= greatest_total(later) &&
           least_total(later) <= greatest_total(earlier);
}

static bool is_truncated_in_tables(enum figure figure)
{
    return figure == FIGURE_SPIN || figure == FIGURE_BLOCK || figure == FIGURE_CLEANUP ||
           figure == FIGURE_VMOP;
}

static void take_figures(struct pause *best, const struct pause *other)
{
    bool is_truncated = false;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        bool is_phase = is_truncated_in_tables(figure);
        bool is_finer = is_phase && best->has_truncated_phases && !other->has_truncated_phases;
        bool takes = other->figures[figure] != FIGURE_NONE &&
                     (best->figures[figure] == FIGURE_NONE || is_finer);
        if (takes)
            best->figures[figure] = other->figures[figure];
        if (takes && figure == FIGURE_TOTAL)
            best->is_lower_bound = other->is_lower_bound;
        if (takes && figure == FIGURE_TTSP)
            best->is_ttsp_lower_bound = other->is_ttsp_lower_bound;
        is_truncated |= is_phase && best->figures[figure] != FIGURE_NONE &&
                        (takes ? other : best)->has_truncated_phases;
    }
    best->has_truncated_phases = is_truncated;
}

/* A recording's times are finer than a log's stamps, if it has the pause's start. */
static bool has_better_time(const struct account *other, const struct pause *best)
{
    if (other->grade == GRADE_FRAGMENT || other->pause.is_time_approximate)
        return false;
    bool has_start =
        !other->pause.is_lower_bound || other->pause.figures[FIGURE_TTSP] != FIGURE_NONE;
    return best->is_time_approximate || (other->grade == GRADE_RECORDING && has_start);
}

void accounts_merge(struct account *earlier, const struct account *later)
{
    const struct account *other = later->grade < earlier->grade ? earlier : later;
    struct pause best = (other == later ? earlier : later)->pause;
    if (has_better_time(other, &best)) {
        best.ts = other->pause.ts;
        best.is_time_approximate = false;
    }
    /* Two lower bounds, such as a table's and a recording's, make the greater one. */
    if (best.is_lower_bound)
        best.figures[FIGURE_TOTAL] =
            MAX(best.figures[FIGURE_TOTAL], other->pause.figures[FIGURE_TOTAL]);
    take_figures(&best, &other->pause);
    best.name = best.name ? best.name : other->pause.name;
    best.cause = best.cause ? best.cause : other->pause.cause;
    best.late_threads = best.late_threads ? best.late_threads : other->pause.late_threads;
    best.is_from_log |= other->pause.is_from_log;
    best.is_from_recording |= other->pause.is_from_recording;
    earlier->is_shutdown = (other == later ? earlier : later)->is_shutdown;
    earlier->pause = best;
    earlier->grade = MIN(earlier->grade, later->grade);
    earlier->is_selected |= later->is_selected;
    if (earlier->source_count < MOST_SOURCES)
        earlier->sources[earlier->source_count++] = later->sources[0];
}
