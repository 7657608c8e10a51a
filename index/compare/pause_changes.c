/* GC pauses or safepoints: the time stopped, in all and by name, and how long pauses are. */
#include "index/compare/draft.h"
#include "index/compare/extent.h"
#include "index/compare/settings.h"
#include "index/pauses/pauses.h"
#include "index/spelling.h"

#include <math.h>

/* A busy host can double a pause, since it stops the collector's threads too. */
#define PAUSE_TOLERANCE 1.0
#define LEAST_STOPPED_DIFFERENCE (10 * MILLISECOND) /* a second */
#define LEAST_TYPICAL_DIFFERENCE (10 * MILLISECOND)
#define LEAST_LONGEST_DIFFERENCE (200 * MILLISECOND)
#define LEAST_LONGEST_RATIO 10

static const struct pause_measure {
    enum pause_kind kind;
    const char *type; /* whose settings say what a recording has of them */
    const char *remedy;
} pause_measures[] = {
    {PAUSE_GC, "jdk.GCPhasePause", "Record with the JDK's recorder, or with -Xlog:gc."},
    {PAUSE_SAFEPOINT, "jdk.ExecuteVMOperation", "Record with settings=profile or -Xlog:safepoint."},
};

struct pause_tally {
    const struct pause_measure *about;
    struct balance *balance;
    int64_t threshold;
    struct lengths lengths[SIDES];
    double longest[SIDES], seconds[SIDES];
};

/* One side's pauses, by name. */
struct named_amount {
    const char *name;
    struct amount amount;
};

static bool has_log(const struct snapshot *snapshot, enum pause_kind kind)
{
    enum pause_part part = kind == PAUSE_GC ? PART_GC_PAUSE : PART_SAFEPOINT;
    for (unsigned i = 0; i < snapshot->block_count; i++)
        if (snapshot->blocks[i].type->meaning->pause_part == part)
            return true;
    return false;
}

static bool was_recorded(const struct draft *draft, const struct pause_measure *about,
                         enum side side)
{
    const struct snapshot *snapshot = draft->query->snapshots[side];
    for (uint32_t jvm_id = 1; jvm_id <= snapshot->jvms->len; jvm_id++)
        if (pauses_exist(snapshot, jvm_id, about->kind))
            return true;
    return g_strcmp0(setting_text(draft->settings[side], about->type, "enabled"), "true") == 0;
}

static struct amount *amount_named(GArray *amounts, struct id_table *numbers, const char *name)
{
    uint32_t number = id_table_get(numbers, (uintptr_t)name, 0);
    if (!number) {
        number = g_array_append_vals(amounts, &(struct named_amount){.name = name}, 1)->len;
        id_table_set(numbers, (uintptr_t)name, 0, number);
    }
    return &g_array_index(amounts, struct named_amount, number - 1).amount;
}

static void read_piece(const struct pause_query *query, const struct extent *extent,
                       struct pause_tally *tally, enum side side)
{
    g_autoptr(GArray) amounts = g_array_new(false, false, sizeof(struct named_amount));
    g_auto(IdTable) numbers = {0};
    g_autoptr(PauseReader) reader = pause_reader_of(query, BASIC_FIGURES);
    for (const struct pause *pause; (pause = pause_reader_next(reader));) {
        if (pause_total(pause) < tally->threshold)
            continue;
        double length = (double)pause_total(pause);
        amount_note(amount_named(amounts, &numbers, pause->name), extent_slice(extent, pause->ts),
                    length, 1);
        lengths_note(&tally->lengths[side], length);
        tally->longest[side] = MAX(tally->longest[side], length);
    }
    for (unsigned i = 0; i < amounts->len; i++) {
        const struct named_amount *named = &g_array_index(amounts, struct named_amount, i);
        balance_add_label(tally->balance, side, named->name ?: "unnamed", &named->amount);
    }
}

static void read_pauses(const struct comparison_query *query, struct pause_tally *tally,
                        enum side side)
{
    g_auto(Extent) extent = extent_of(query, side, NULL);
    tally->seconds[side] = (double)extent.length / SECOND;
    struct piece pieces[MOST_PIECES];
    unsigned count = extent.length > 0 ? side_pieces(query, side, pieces) : 0;
    for (unsigned i = 0; i < count; i++) {
        struct pause_query asked = {query->snapshots[side], pieces[i].selection, tally->about->kind,
                                    .progress = query->progress};
        read_piece(&asked, &extent, tally, side);
    }
}

/* Pauses that one side could not have recorded are left out of both. */
static int64_t common_threshold(struct draft *draft, unsigned measure,
                                const struct pause_measure *about, const bool is_logged[SIDES])
{
    int64_t thresholds[SIDES];
    for (enum side side = 0; side < SIDES; side++)
        thresholds[side] =
            is_logged[side] ? 0 : setting_span(draft->settings[side], about->type, "threshold");
    if (thresholds[BEFORE] == thresholds[AFTER])
        return 0;
    enum side higher = thresholds[AFTER] > thresholds[BEFORE] ? AFTER : BEFORE;
    draft_note(draft, "%s: %s left out pauses under %s, so those are left out of both.",
               measure_name(measure), draft->query->labels[higher],
               setting_text(draft->settings[higher], about->type, "threshold"));
    return thresholds[higher];
}

static struct change plain_figure(unsigned measure, const char *name, double before, double after)
{
    return (struct change){measure,
                           SUBJECT_FIGURE,
                           VERDICT_UNTESTED,
                           name,
                           .figures = {before, after},
                           .unit = UNIT_NANOSECONDS,
                           .impact = after / before - 1};
}

static void add_typical(struct draft *draft, unsigned measure, const struct pause_tally *tally,
                        double tolerance)
{
    struct change change =
        plain_figure(measure, "typical pause", lengths_typical(&tally->lengths[BEFORE]),
                     lengths_typical(&tally->lengths[AFTER]));
    change.evidence = length_evidence(tally->lengths, draft_tolerance(draft, measure, tolerance));
    change.verdict = change.evidence > 0 ? VERDICT_MORE : VERDICT_LESS;
    if (fabs(change.evidence) < evidence_needed(1) ||
        fabs(change.figures[AFTER] - change.figures[BEFORE]) < LEAST_TYPICAL_DIFFERENCE)
        change.verdict = isnan(change.impact) ? VERDICT_UNTESTED : VERDICT_NOISE;
    draft_add(draft, change);
}

/* One pause is no statistic, so it must be gross, and not just the luck of a longer run. */
static void add_longest(struct draft *draft, unsigned measure, const struct pause_tally *tally)
{
    const double *longest = tally->longest;
    struct change change = plain_figure(measure, "longest pause", longest[BEFORE], longest[AFTER]);
    enum side high = longest[AFTER] > longest[BEFORE] ? AFTER : BEFORE;
    enum side low = other_side(high);
    if (longest[high] >= LEAST_LONGEST_RATIO * longest[low] &&
        longest[high] - longest[low] >= LEAST_LONGEST_DIFFERENCE &&
        tally->seconds[high] <= 2 * tally->seconds[low])
        change.verdict = high == AFTER ? VERDICT_MORE : VERDICT_LESS;
    draft_add(draft, change);
}

static void add_changes(struct draft *draft, unsigned measure, const struct pause_tally *tally,
                        bool has_same_names)
{
    double tolerance = (1 + PAUSE_TOLERANCE) * draft->drift - 1;
    struct blame_rules rules = {tolerance,
                                tolerance,
                                0.05,
                                LEAST_STOPPED_DIFFERENCE,
                                .blames_bulk = true,
                                .progress = draft->query->progress};
    struct change model = {measure, SUBJECT_PAUSE, .unit = UNIT_NANOSECONDS};
    if (has_same_names)
        draft_blame(draft, tally->balance, &rules, model);
    draft_add(draft, draft_judge_total(draft, tally->balance, &rules, model));
    if (tally->lengths[BEFORE].count + tally->lengths[AFTER].count == 0)
        return;
    struct change count =
        plain_figure(measure, "pauses", tally->lengths[BEFORE].count / tally->seconds[BEFORE],
                     tally->lengths[AFTER].count / tally->seconds[AFTER]);
    count.unit = UNIT_NONE;
    count.basis = BASIS_PER_SECOND;
    draft_add(draft, count);
    add_typical(draft, measure, tally, rules.tolerance);
    add_longest(draft, measure, tally);
}

void compare_pauses(struct draft *draft, unsigned measure)
{
    const struct comparison_query *query = draft->query;
    const struct pause_measure *about = &pause_measures[measure - MEASURE_GC];
    bool has[SIDES] = {was_recorded(draft, about, BEFORE), was_recorded(draft, about, AFTER)};
    if (!draft_has_both(draft, measure, has, about->remedy))
        return;
    bool is_logged[SIDES] = {has_log(query->snapshots[BEFORE], about->kind),
                             has_log(query->snapshots[AFTER], about->kind)};
    g_autoptr(Balance) balance = balance_new();
    struct pause_tally tally = {about, balance,
                                .threshold = common_threshold(draft, measure, about, is_logged)};
    for (enum side side = 0; side < SIDES; side++) {
        read_pauses(query, &tally, side);
        if (tally.seconds[side] == 0) {
            draft_note(draft, "%s: not compared, since %s covers no known length of time.",
                       measure_name(measure), query->labels[side]);
            return;
        }
    }
    if (is_logged[BEFORE] != is_logged[AFTER])
        draft_note(draft,
                   "%s: a log and a recording name and time pauses a little differently, "
                   "so only totals are compared.",
                   measure_name(measure));
    balance_close(balance, tally.seconds);
    add_changes(draft, measure, &tally, is_logged[BEFORE] == is_logged[AFTER]);
    draft->comparison->compared |= 1U << measure;
}
