#include "index/pauses/accounts.h"

/* Totals that differ by this much are still alike: a table cuts three phases to milliseconds. */
#define TOTAL_NOISE (MILLISECOND / 20)
#define TABLE_NOISE (2 * MILLISECOND)

/* Pauses that overlap by this much are one, since a JVM is in one at a time. */
#define SURE_OVERLAP (5 * MILLISECOND)

enum {
    FLOAT_STEP_SHIFT = 23,
    /* What makes up the likeness of two accounts. */
    BASE_POINTS = 100,
    TOTAL_POINTS = 600,
    TIME_POINTS = 300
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
    return part->pause.is_lower_bound ? GRADE_TABLE : GRADE_LOG;
}

void account_of_part(struct account *account, const struct part *part)
{
    struct pause *pause = &account->pause;
    *pause = part->pause;
    account->grade = grade_of(part);
    account->tolerance = STAMP_TOLERANCE;
    account->order = pause->event_id;
    account->is_absorbed = false;
    account->is_selected = part->is_selected;
    account->is_shutdown = part->extras[EXTRA_SHUTDOWN] > 0;
    account->source_count = 1;
    account->sources[0] = (struct account_source){part->chunk, account->grade == GRADE_TABLE};
    if (account->grade == GRADE_FRAGMENT)
        pause->figures[FIGURE_TOTAL] = FIGURE_NONE;
}

bool account_has_source(const struct account *account, struct account_source source)
{
    for (unsigned i = 0; i < account->source_count; i++)
        if (account_source_equal(account->sources[i], source))
            return true;
    return false;
}

static bool shares_source(const struct account *one, const struct account *other)
{
    for (unsigned i = 0; i < other->source_count; i++)
        if (account_has_source(one, other->sources[i]))
            return true;
    return false;
}

static bool have_same_basic_figures(const struct pause *one, const struct pause *other)
{
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (BASIC_FIGURES & FIGURE_BIT(figure) && one->figures[figure] != other->figures[figure])
            return false;
    return true;
}

bool accounts_are_twins(const struct account *one, const struct account *other)
{
    return one->pause.ts == other->pause.ts && one->pause.name == other->pause.name &&
           one->grade == other->grade && !one->is_absorbed && !shares_source(one, other) &&
           have_same_basic_figures(&one->pause, &other->pause);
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

/* The same record in two files, such as standard output and a GC log. */
static bool is_copy(const struct account *one, const struct account *other)
{
    static const enum figure exact[] = {FIGURE_TOTAL, FIGURE_TTSP, FIGURE_SINCE_LAST};
    const int64_t *figures = one->pause.figures;
    const int64_t *others = other->pause.figures;
    for (size_t i = 0; i < G_N_ELEMENTS(exact); i++)
        if (figures[exact[i]] != others[exact[i]] && figures[exact[i]] != FIGURE_NONE &&
            others[exact[i]] != FIGURE_NONE)
            return false;
    return ABS(one->pause.ts - other->pause.ts) <=
           (one->grade == GRADE_TABLE ? 0 : 2 * MILLISECOND);
}

/* From 1 for equal totals down to 0. */
static double total_likeness(const struct account *one, const struct account *other)
{
    if (one->grade == GRADE_FRAGMENT || other->grade == GRADE_FRAGMENT)
        return 0;
    int64_t noise =
        one->grade == GRADE_TABLE || other->grade == GRADE_TABLE ? TABLE_NOISE : TOTAL_NOISE;
    int64_t total = pause_total(&one->pause) + noise;
    int64_t other_total = pause_total(&other->pause) + noise;
    return (double)MIN(total, other_total) / (double)MAX(total, other_total);
}

/* Sources start their clocks at different steps, and some stop early: the nearer end counts. */
static double time_likeness(const struct pause *one, const struct pause *other, int64_t tolerance)
{
    int64_t distance = MIN(ABS(one->ts - other->ts), ABS(pause_end(one) - pause_end(other)));
    return 1 - (double)MIN(distance, tolerance) / (double)tolerance;
}

/* Operations can share a safepoint, and then each source may name another of them. */
unsigned accounts_likeness(const struct account *one, const struct account *other,
                           enum pause_kind kind)
{
    int64_t tolerance = MAX(one->tolerance, other->tolerance);
    int64_t overlap =
        MIN(pause_end(&one->pause), pause_end(&other->pause)) - MAX(one->pause.ts, other->pause.ts);
    if (overlap < -tolerance || one->is_absorbed || other->is_absorbed ||
        shares_source(one, other) ||
        (overlap < SURE_OVERLAP && !labels_agree(&one->pause, &other->pause, kind)) ||
        (one->grade == other->grade && !is_copy(one, other)))
        return 0;
    return BASE_POINTS +
           (unsigned)(TOTAL_POINTS * total_likeness(one, other) +
                      TIME_POINTS * time_likeness(&one->pause, &other->pause, tolerance));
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

static void take_pause(struct pause *best, const struct account *other)
{
    if (has_better_time(other, best)) {
        best->ts = other->pause.ts;
        best->is_time_approximate = false;
    }
    /* Two lower bounds, such as a table's and a recording's, make the greater one. */
    if (best->is_lower_bound)
        best->figures[FIGURE_TOTAL] =
            MAX(best->figures[FIGURE_TOTAL], other->pause.figures[FIGURE_TOTAL]);
    int64_t since_last = best->figures[FIGURE_SINCE_LAST];
    take_figures(best, &other->pause);
    if (other->grade == GRADE_TABLE) /* whose gaps are only differences of stamps */
        best->figures[FIGURE_SINCE_LAST] = since_last;
    best->name = best->name ? best->name : other->pause.name;
    best->cause = best->cause ? best->cause : other->pause.cause;
    best->late_threads = best->late_threads ? best->late_threads : other->pause.late_threads;
    best->is_from_log |= other->pause.is_from_log;
    best->is_from_recording |= other->pause.is_from_recording;
}

void accounts_merge(struct account *kept, struct account *absorbed)
{
    const struct account *better = absorbed->grade < kept->grade ? absorbed : kept;
    struct pause best = better->pause;
    take_pause(&best, better == kept ? absorbed : kept);
    kept->pause = best;
    kept->is_shutdown = better->is_shutdown;
    kept->grade = better->grade;
    kept->is_selected |= absorbed->is_selected;
    for (unsigned i = 0; i < absorbed->source_count && kept->source_count < MOST_SOURCES; i++)
        kept->sources[kept->source_count++] = absorbed->sources[i];
    absorbed->is_absorbed = true;
}
