#include "index/compare/wording.h"

#include <math.h>

static struct spelling spell_number(double figure, enum unit unit)
{
    if (figure == 0)
        return spell("0");
    if (unit == UNIT_BYTES)
        return spell_bytes(figure);
    int64_t whole = llround(MIN(figure, 9e18));
    if (unit == UNIT_NANOSECONDS)
        return spell_span(whole);
    return figure < 100 ? spell(figure < 10 ? "%.2f" : "%.1f", figure) : spell_count(whole);
}

struct spelling spell_figure(double figure, enum unit unit, enum basis basis)
{
    if (isnan(figure))
        return (struct spelling){""};
    if (basis == BASIS_SHARE)
        return spell_percent(figure);
    bool is_rate = basis == BASIS_PER_SECOND && figure != 0;
    return spell("%s%s", spell_number(figure, unit).text, is_rate ? "/s" : "");
}

struct spelling spell_growth(const double figures[SIDES])
{
    double ratio = figures[AFTER] / figures[BEFORE];
    if (isnan(ratio))
        return (struct spelling){""};
    if (ratio == 0 || isinf(ratio))
        return spell("%s", ratio == 0 ? "gone" : "new");
    if (ratio >= 2)
        return spell(ratio < 10 ? "%.1fx" : "%.0fx", MIN(ratio, 1e12));
    return spell("%+.0f%%", MAX(100 * (ratio - 1), -99));
}

struct spelling spell_unit(const struct change *change)
{
    if (change->subject == SUBJECT_FLAG || change->basis == BASIS_SHARE)
        return spell("%s", change->basis == BASIS_SHARE ? "share" : "");
    const char *counted =
        change->measure < MEASURE_GC ? sample_kinds[change->measure].counted : "pauses";
    const char *unit = change->unit == UNIT_BYTES         ? "bytes"
                       : change->unit == UNIT_NANOSECONDS ? "ns"
                                                          : counted;
    return spell("%s%s", unit, change->basis == BASIS_PER_SECOND ? "/s" : "");
}

char *change_title(const struct change *change)
{
    if (change->subject == SUBJECT_THREAD)
        return g_strconcat("thread ", change->name, NULL);
    if (change->subject == SUBJECT_OBJECT)
        return g_strconcat(change->measure == SAMPLE_IO ? "peer or file " : "class ", change->name,
                           NULL);
    bool is_stopped_time = change->subject == SUBJECT_TOTAL && change->measure >= MEASURE_GC;
    return g_strdup(is_stopped_time ? "time stopped" : change->name);
}

char *change_value(const struct change *change, enum side side)
{
    if (change->subject == SUBJECT_FLAG)
        return g_strdup(change->texts[side] ? change->texts[side] : "(not set)");
    return g_strdup(spell_figure(change->figures[side], change->unit, change->basis).text);
}

char *change_sentence(const struct change *change)
{
    g_autofree char *title = change_title(change);
    g_autofree char *before = change_value(change, BEFORE);
    g_autofree char *after = change_value(change, AFTER);
    struct spelling growth = spell_growth(change->figures);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s, %s -> %s", measure_name(change->measure), title,
                    *before ? before : "none", *after ? after : "none");
    if (*growth.text)
        g_string_append_printf(text, " (%s)", growth.text);
    if (change->leaf)
        g_string_append_printf(text, ", in %s", change->leaf);
    if (change->caller)
        g_string_append_printf(text, ", called by %s", change->caller);
    return g_string_free(text, false);
}

static void append_count(GString *text, unsigned count, const char *what)
{
    if (count > 0)
        g_string_append_printf(text, "%s%u %s%s", text->len > 0 ? ", " : "", count, what,
                               count == 1 ? "" : "s");
}

char *comparison_headline(const struct comparison *comparison)
{
    unsigned counts[VERDICT_COUNT] = {0};
    for (unsigned i = 0; i < comparison->changes->len; i++)
        counts[g_array_index(comparison->changes, struct change, i).verdict]++;
    GString *text = g_string_new(NULL);
    append_count(text, counts[VERDICT_MORE], "significant increase");
    append_count(text, counts[VERDICT_LESS], "significant decrease");
    if (text->len == 0)
        g_string_append(text,
                        comparison->compared ? "Nothing significant" : "Nothing could be compared");
    append_count(text, counts[VERDICT_UNIFORM], "uniform shift");
    append_count(text, counts[VERDICT_CHANGED], "changed flag");
    return g_string_free(g_string_append_c(text, '.'), false);
}

const char *verdict_meaning(enum verdict verdict)
{
    static const char *const meanings[VERDICT_COUNT] = {
        [VERDICT_MORE] = "It rose by more than noise explains.",
        [VERDICT_LESS] = "It fell by more than noise explains.",
        [VERDICT_CHANGED] = "The JVM was set up differently.",
        [VERDICT_UNIFORM] = "The total changed but no method stands out, as with another load or "
                            "a busier host.",
        [VERDICT_MOVED] = "Its caller's own figure changed the other way, as when the JIT inlines "
                          "differently.",
        [VERDICT_NOISE] = "Sampling, and what two runs do anyway, can explain the difference.",
        [VERDICT_UNTESTED] = "This figure is only for information.",
    };
    return meanings[verdict];
}
