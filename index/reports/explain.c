/* Works out why a report has no rows, from the counts of its types and the recording's settings. */
#include "index/reports/reports.h"

#include "index/query/recording.h"

/* No setting of a recording governs these. */
#define LOG_TYPE_PREFIX "hotspot."
#define AOS_TYPE_PREFIX "aos."

/* Why a type gave a report nothing. */
enum cause {
    CAUSE_NO_MATCH,
    CAUSE_QUIET,
    CAUSE_DISABLED,
    CAUSE_UNKNOWN,
    CAUSE_UNDECLARED,
    CAUSE_COUNT
};

/* The names of the types go between the two halves. */
static const struct sentence {
    const char *start, *end;
} sentences[CAUSE_COUNT] = {
    [CAUSE_NO_MATCH] = {"There are events of ", ", but none that this report lists."},
    [CAUSE_QUIET] = {"Nothing happened: recording was on for ", ", and there were no events."},
    [CAUSE_DISABLED] = {"Not being recorded: ", "."},
    [CAUSE_UNKNOWN] = {"There are no events of ",
                       ", and the trace does not say whether they were being recorded."},
    [CAUSE_UNDECLARED] = {"Not being recorded, and unknown to what wrote this trace: ", "."},
};

struct explanation {
    struct sql_session *session;
    const struct snapshot *snapshot;
    struct recording *recording; /* NULL until it is needed */
    GString *types[CAUSE_COUNT];
    GString *options; /* that would turn on the types that were, or may have been, off */
};

struct type_mask *report_needed_types(const struct report *report, bool selects_within_types)
{
    g_autoptr(GPtrArray) tables = sql_table_names(report->text);
    bool only_counts = tables->len == 1 && strcmp(tables->pdata[0], "event_types") == 0;
    struct type_mask *mask =
        only_counts && !selects_within_types ? type_mask_new() : sql_needed_types(report->text);
    if (mask)
        recording_add_needed_types(mask);
    return mask;
}

static enum cause find_cause(struct explanation *explanation, const struct event_type *type)
{
    if (!type)
        return CAUSE_UNDECLARED;
    if (type->count > 0)
        return CAUSE_NO_MATCH;
    if (!explanation->recording)
        explanation->recording = recording_read(explanation->snapshot);
    enum switch_state state = recording_settings(explanation->recording, type).state;
    if (state == SWITCH_UNKNOWN)
        return CAUSE_UNKNOWN;
    return state == SWITCH_ON ? CAUSE_QUIET : CAUSE_DISABLED;
}

/* Settings under which an enabled type can still miss what happens. */
static void append_limits(struct type_settings settings, const char *type, GString *out)
{
    if (settings.threshold)
        g_string_append_printf(out, " (from %s up; %s#threshold=0ms records all)",
                               settings.threshold, type);
    if (settings.period)
        g_string_append_printf(out, " (every %s)", settings.period);
}

static void add_type(struct explanation *explanation, const char *name)
{
    const struct sql_table_entry *table = sql_find_table(explanation->session, name);
    const struct event_type *type = table ? table->type : NULL;
    enum cause cause = find_cause(explanation, type);
    GString *names = explanation->types[cause];
    g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    if (cause == CAUSE_QUIET)
        append_limits(recording_settings(explanation->recording, type), type->name, names);
    if (cause == CAUSE_DISABLED || cause == CAUSE_UNKNOWN)
        g_string_append_printf(explanation->options, "%s%s#enabled=true",
                               explanation->options->len ? "," : "", name);
}

static char *compose(const struct explanation *explanation, const struct report *report)
{
    GString *out = g_string_new(NULL);
    /* That some release lacks a type is worth saying only if there is nothing else to say. */
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (explanation->types[cause]->len > 0 && (cause != CAUSE_UNDECLARED || out->len == 0))
            g_string_append_printf(out, "%s%s%s ", sentences[cause].start,
                                   explanation->types[cause]->str, sentences[cause].end);
    if (out->len == 0)
        g_string_append(out, "The trace holds nothing that this report lists. ");
    if (explanation->options->len > 0)
        g_string_append_printf(out,
                               "Record with -XX:StartFlightRecording=%s (before JDK 17, set that "
                               "in a copy of default.jfc and pass it as settings=FILE). ",
                               explanation->options->str);
    g_string_append(out, report->remedy ? report->remedy : "");
    return g_strchomp(g_string_free(out, false));
}

static bool has_rows(const struct report *report, const struct snapshot *snapshot)
{
    g_autoptr(ReportRun) whole = report_start(report, snapshot, &SELECT_ALL, true, NULL, NULL);
    return whole && sql_step(whole->statement, NULL) == SQL_ROW;
}

char *report_explain_empty(const struct report *report, const struct snapshot *snapshot,
                           const struct selection *selection)
{
    if (selection_narrows(selection) && has_rows(report, snapshot))
        return g_strdup("What this report lists is outside the selection: widen the time range or "
                        "drop the filter.");
    g_autoptr(SqlSession) session = sql_open(snapshot, &SELECT_ALL, NULL, NULL);
    g_autoptr(GString) options = g_string_new(NULL);
    struct explanation explanation = {.session = session, .snapshot = snapshot, .options = options};
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        explanation.types[cause] = g_string_new(NULL);
    g_autoptr(GPtrArray) tables = sql_table_names(report->text);
    for (unsigned i = 0; i < tables->len; i++)
        if (!sql_is_fixed_table(tables->pdata[i]) &&
            !g_str_has_prefix(tables->pdata[i], LOG_TYPE_PREFIX) &&
            !g_str_has_prefix(tables->pdata[i], AOS_TYPE_PREFIX))
            add_type(&explanation, tables->pdata[i]);
    char *text = compose(&explanation, report);
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        g_string_free(explanation.types[cause], true);
    g_clear_pointer(&explanation.recording, recording_free);
    return text;
}
