#include "index/findings/wording.h"

#include "index/pauses/pauses.h"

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

bool mentions(const char *text, const char *words)
{
    while (text && *words) {
        size_t length = strcspn(words, "|");
        if (memmem(text, strlen(text), words, length))
            return true;
        words += length + (words[length] == '|');
    }
    return false;
}
