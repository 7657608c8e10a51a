#include "viewer/output/finding_text.h"

#include <inttypes.h>

static void detail_clear(struct detail *detail)
{
    g_free(detail->text);
}

GArray *details_new(void)
{
    GArray *details = g_array_new(false, false, sizeof(struct detail));
    g_array_set_clear_func(details, (GDestroyNotify)detail_clear);
    return details;
}

void details_add(GArray *details, const char *label, char *text)
{
    if (text && *text)
        g_array_append_vals(details, &(struct detail){label, text, false}, 1);
    else
        g_free(text);
}

static char *spell_place(const char *method, int64_t line)
{
    return line > 0 ? g_strdup_printf("%s:%" PRId64, method, line) : g_strdup(method);
}

/* A note's culprit is mostly a plain fact, which needs no word on how it is known. */
static const char *spell_basis(const struct finding *finding)
{
    static const char *const bases[] = {[STRENGTH_NONE] = "the trace does not show who did it",
                                        [STRENGTH_POSSIBLE] =
                                            "possible: there is little evidence, but none against",
                                        [STRENGTH_LIKELY] = "likely: inferred from the evidence",
                                        [STRENGTH_CERTAIN] = "certain: recorded by the JVM"};
    bool is_inferred =
        finding->strength == STRENGTH_POSSIBLE || finding->strength == STRENGTH_LIKELY;
    return is_inferred || finding->severity == SEVERITY_PROBLEM ? bases[finding->strength] : NULL;
}

static char *spell_jvm(const struct jvm *jvm, uint32_t id)
{
    if (jvm->name)
        return g_strdup_printf("%u, in %s", id, jvm->name);
    return jvm->pid ? g_strdup_printf("%u, pid %" PRId64, id, jvm->pid) : g_strdup_printf("%u", id);
}

static char *spell_when(const struct finding *finding, const struct time_style *style)
{
    if (finding->ts == FINDING_TIMELESS)
        return NULL;
    struct spelling start = spell_date_time(style, finding->ts, 3);
    if (finding->dur <= 0)
        return g_strdup(start.text);
    return g_strdup_printf("%s, for %s", start.text, spell_length(style, finding->dur).text);
}

GArray *finding_details(const struct finding *finding, const struct snapshot *snapshot,
                        struct time_style style)
{
    GArray *details = details_new();
    details_add(details, "Thread", g_strdup(finding->thread));
    details_add(details, "Method", spell_place(finding->method, finding->line));
    details_add(details, "Object", g_strdup(finding->object));
    for (unsigned i = 0; i < details->len; i++)
        g_array_index(details, struct detail, i).is_culprit = true;
    details_add(details, "Blame", g_strdup(spell_basis(finding)));
    if (finding->jvm_id && snapshot->jvms->len > 1) {
        const struct jvm *jvm = &g_array_index(snapshot->jvms, struct jvm, finding->jvm_id - 1);
        details_add(details, "JVM", spell_jvm(jvm, finding->jvm_id));
        style.clock = jvm->clock;
    }
    details_add(details, "When", spell_when(finding, &style));
    details_add(details, "Evidence", g_strdup(finding->evidence->str));
    details_add(details, "Next", g_strdup(finding->next));
    return details;
}

/* The class is the first part with a capital, or for want of one the last but one. */
static const char *without_package(const char *method)
{
    for (const char *dot;
         !g_ascii_isupper(*method) && (dot = strchr(method, '.')) && strchr(dot + 1, '.');)
        method = dot + 1;
    return method;
}

char *finding_culprit(const struct finding *finding)
{
    if (finding->strength == STRENGTH_NONE)
        return NULL;
    g_autofree char *place =
        finding->method ? spell_place(without_package(finding->method), finding->line) : NULL;
    const char *parts[] = {place, finding->thread, finding->object};
    GString *text = g_string_new(finding->strength == STRENGTH_POSSIBLE ? "possibly " : "");
    size_t start = text->len;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append_printf(text, "%s%s", text->len > start ? ", " : "", parts[i]);
    return g_string_free(text, false);
}

const char *severity_label(enum severity severity)
{
    return severity == SEVERITY_PROBLEM ? "PROBLEM" : severity_name(severity);
}

static struct sql_cell known_cell(bool is_known, int64_t integer)
{
    return is_known ? integer_cell(integer) : text_cell(NULL);
}

void findings_write_rows(struct result *result, const GPtrArray *findings)
{
    static const char *const columns[] = {"severity", "kind",     "thread",  "method",   "object",
                                          "ts",       "dur",      "summary", "evidence", "next",
                                          "line",     "strength", "cost",    "jvm_id",   NULL};
    result_add_names(result, columns);
    for (unsigned i = 0; i < findings->len; i++) {
        const struct finding *finding = findings->pdata[i];
        bool is_timed = finding->ts != FINDING_TIMELESS;
        result_add_row(result,
                       (struct sql_cell[]){
                           text_cell(severity_name(finding->severity)), text_cell(finding->kind),
                           text_cell(finding->thread), text_cell(finding->method),
                           text_cell(finding->object), known_cell(is_timed, finding->ts),
                           known_cell(is_timed, finding->dur), text_cell(finding->summary),
                           text_cell(finding->evidence->str), text_cell(finding->next),
                           known_cell(finding->line > 0, finding->line),
                           text_cell(strength_name(finding->strength)),
                           known_cell(finding->cost > 0, finding->cost),
                           known_cell(finding->jvm_id > 0, finding->jvm_id)});
    }
    result_finish(result);
}
