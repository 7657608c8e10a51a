#include "index/compare/draft.h"

#include <math.h>

static void keep_text(struct draft *draft, const char **text)
{
    if (*text)
        *text = g_string_chunk_insert_const(draft->comparison->texts, *text);
}

void draft_add(struct draft *draft, struct change change)
{
    keep_text(draft, &change.name);
    keep_text(draft, &change.leaf);
    keep_text(draft, &change.caller);
    keep_text(draft, &change.texts[BEFORE]);
    keep_text(draft, &change.texts[AFTER]);
    g_array_append_val(draft->comparison->changes, change);
}

void draft_note(struct draft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(draft->comparison->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool draft_has_both(struct draft *draft, unsigned measure, const bool has[SIDES],
                    const char *remedy)
{
    const struct comparison_query *query = draft->query;
    if (has[BEFORE] != has[AFTER])
        draft_note(draft, "%s: not compared, since only %s recorded it. %s", measure_name(measure),
                   query->labels[has[BEFORE] ? BEFORE : AFTER], remedy);
    else if (!has[BEFORE] && (query->measures | query->required) & 1U << measure)
        draft_note(draft, "%s: not compared, since neither side recorded it. %s",
                   measure_name(measure), remedy);
    return has[BEFORE] && has[AFTER];
}

unsigned draft_blame(struct draft *draft, struct balance *balance, const struct blame_rules *rules,
                     struct change model)
{
    g_autoptr(GArray) changes = blame(balance, rules);
    unsigned verdicts = 0;
    for (unsigned i = 0; i < changes->len; i++) {
        struct change change = g_array_index(changes, struct change, i);
        change.measure = model.measure;
        change.subject = model.subject;
        change.unit = model.unit;
        draft_add(draft, change);
        verdicts |= 1U << change.verdict;
    }
    return verdicts;
}

double draft_tolerance(const struct draft *draft, unsigned measure, double tolerance)
{
    double asked = draft->query->tolerances[measure];
    return asked > 0 ? MIN(asked, tolerance) : tolerance;
}

struct change draft_judge_total(const struct draft *draft, const struct balance *balance,
                                const struct blame_rules *rules, struct change model)
{
    struct change total = model;
    total.subject = SUBJECT_TOTAL;
    total.name = change_subject_names[SUBJECT_TOTAL];
    for (enum side side = 0; side < SIDES; side++)
        total.figures[side] = balance_figure(balance, &balance->total, side);
    total.basis = balance->basis;
    total.impact = total.figures[AFTER] / total.figures[BEFORE] - 1;
    total.evidence = rate_evidence(&balance->total, balance->exposures,
                                   draft_tolerance(draft, model.measure, rules->tolerance));
    total.verdict = total.evidence > 0 ? VERDICT_MORE : VERDICT_LESS;
    if (fabs(total.evidence) < evidence_needed(1) ||
        fabs(balance_difference(balance, &balance->total)) < rules->least_difference)
        total.verdict = VERDICT_NOISE;
    return total;
}
