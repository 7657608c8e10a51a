#include "index/findings/wording.h"

#include "index/pauses/pauses.h"

#include <inttypes.h>

struct spelling spell_amount(int64_t count, const char *noun)
{
    return spell("%s %s%s", spell_count(count).text, noun, count == 1 ? "" : "s");
}

static bool is_recorded(const struct snapshot *snapshot)
{
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        if (type->count > 0 && g_str_has_prefix(current_type_name(type->name), "jdk."))
            return true;
    }
    return false;
}

static const char *reservation(const struct snapshot *snapshot)
{
    if (is_recorded(snapshot))
        return "";
    if (pauses_exist(snapshot, 0, PAUSE_SAFEPOINT) || pauses_exist(snapshot, 0, PAUSE_GC))
        return " in the pauses, which are all that this trace shows";
    return ", but this trace holds little that can be judged";
}

char *findings_verdict(const GPtrArray *findings, const struct snapshot *snapshot)
{
    int64_t problems = 0;
    for (unsigned i = 0; i < findings->len; i++)
        problems += ((const struct finding *)findings->pdata[i])->severity == SEVERITY_PROBLEM;
    int64_t notes = findings->len - problems;
    GString *text = g_string_new(NULL);
    if (problems > 0)
        g_string_append(text, spell_amount(problems, "problem").text);
    else
        g_string_printf(text, "No problems found%s", reservation(snapshot));
    if (notes > 0)
        g_string_append_printf(text, "%s %s", problems ? "," : ";",
                               spell_amount(notes, "note").text);
    return g_string_free(text, false);
}

char *finding_place(const struct finding *finding)
{
    return finding->line > 0 ? g_strdup_printf("%s:%" PRId64, finding->method, finding->line)
                             : g_strdup(finding->method);
}

const char *finding_confidence(const struct finding *finding)
{
    bool is_problem = finding->severity == SEVERITY_PROBLEM;
    switch (finding->strength) {
    case STRENGTH_NONE:
        return is_problem ? "the trace does not show the culprit" : NULL;
    case STRENGTH_POSSIBLE:
        return "possible culprit";
    case STRENGTH_LIKELY:
        return "likely culprit";
    case STRENGTH_CERTAIN:
        break;
    }
    return is_problem ? "recorded by the JVM" : NULL;
}

char *finding_jvm_label(const struct finding *finding, const struct snapshot *snapshot)
{
    if (snapshot->jvms->len < 2 || !finding->jvm_id)
        return NULL;
    const struct jvm *jvm = &g_array_index(snapshot->jvms, struct jvm, finding->jvm_id - 1);
    if (jvm->name)
        return g_strdup_printf("JVM %u (%s)", finding->jvm_id, jvm->name);
    return jvm->pid ? g_strdup_printf("JVM %u (pid %" PRId64 ")", finding->jvm_id, jvm->pid)
                    : g_strdup_printf("JVM %u", finding->jvm_id);
}
