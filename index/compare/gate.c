#include "index/compare/gate.h"

#include <math.h>

#define ALL_BUT_FLAGS ((1U << MEASURE_FLAGS) - 1)

static bool fail_at(const char *word, GError **error)
{
    return fail(error, TINE_ERROR_USAGE,
                "'%s' is not a limit; write regression, a rise such as 20%%, a kind such as alloc "
                "or flags, or both as in cpu:10%%",
                word);
}

static bool add_limit(struct gate *gate, unsigned measures, const char *amount)
{
    if (strcmp(amount, "regression") == 0) {
        gate->strict |= measures;
        return true;
    }
    char *end;
    double impact = g_ascii_strtod(amount, &end) / 100;
    if (end == amount || strcmp(end, "%") != 0 || !isfinite(impact) || impact < 0 ||
        measures == 1U << MEASURE_FLAGS)
        return false;
    /* A kind's own limit holds against a general one, whichever comes first. */
    if (measures == ALL_BUT_FLAGS)
        measures &= ~gate->named;
    for (unsigned measure = 0; measure < MEASURE_COUNT; measure++)
        if (measures & 1U << measure)
            gate->impacts[measure] = MAX(impact, 1e-9);
    return true;
}

static bool parse_limit(const char *word, struct gate *gate, GError **error)
{
    const char *colon = strchr(word, ':');
    g_autofree char *name = g_strndup(word, strcspn(word, ":"));
    unsigned measures;
    if (!measures_named(name, &measures, colon ? error : NULL))
        return !colon && (add_limit(gate, ALL_BUT_FLAGS, word) || fail_at(word, error));
    gate->named |= measures;
    /* Threads wait for the locks of java.util.concurrent by parking. */
    if (measures & 1U << SAMPLE_LOCK)
        measures |= 1U << SAMPLE_PARK;
    return add_limit(gate, measures, colon ? colon + 1 : "regression") || fail_at(word, error);
}

bool gate_parse(const char *text, struct gate *gate, GError **error)
{
    *gate = (struct gate){0};
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (char **word = words; *word; word++)
        if (!parse_limit(g_strstrip(*word), gate, error))
            return false;
    return *words || fail_at(text, error);
}

unsigned gate_missing(const struct gate *gate, unsigned compared)
{
    if ((gate->named & PAUSE_MEASURES) == PAUSE_MEASURES && compared & PAUSE_MEASURES)
        compared |= PAUSE_MEASURES;
    return gate->named & ~compared;
}

bool gate_is_failed_by(const struct gate *gate, const struct change *change)
{
    bool is_strict = gate->strict & 1U << change->measure;
    double least = gate->impacts[change->measure];
    bool is_past = least > 0 && change->impact >= least;
    if (change->verdict == VERDICT_MORE || change->verdict == VERDICT_CHANGED)
        return is_strict || is_past;
    return change->verdict == VERDICT_UNIFORM && is_past;
}
