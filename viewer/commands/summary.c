#include "viewer/commands/command.h"

#include "index/pauses/notices.h"
#include "index/query/recording.h"
#include "index/query/scan.h"
#include "index/secrets.h"
#include "viewer/output/safe_text.h"

enum {
    LABEL_WIDTH = 11,
    TOPIC_WIDTH = 18,
    STATE_WIDTH = 17
};

struct type_count {
    const struct event_type *type;
    uint64_t count;
};

/* Events are counted even if they are not decoded, so most types need not be. */
static struct type_mask *needed_types(const struct invocation *invocation)
{
    if (invocation_selects_within_types(invocation) && !invocation->types)
        return NULL;
    struct type_mask *mask = type_mask_new();
    recording_add_needed_types(mask);
    meanings_add_pause_types(mask);
    for (unsigned i = 0;
         invocation_selects_within_types(invocation) && i < invocation->types->patterns->len; i++)
        type_mask_add(mask, invocation->types->patterns->pdata[i]);
    return mask;
}

static int compare_commonest_first(gconstpointer left, gconstpointer right)
{
    uint64_t one = ((const struct type_count *)left)->count;
    uint64_t other = ((const struct type_count *)right)->count;
    return (one < other) - (one > other);
}

/* struct type_count, for the types that have selected events. */
static GArray *count_types(struct invocation *invocation)
{
    const struct snapshot *snapshot = invocation->snapshot;
    g_autofree uint64_t *selected = NULL;
    if (invocation_selects_within_types(invocation))
        selected = scan_count_by_type(snapshot, &invocation->selection,
                                      progress_bar_start(&invocation->bar, "Counting"));
    GArray *counts = g_array_new(false, false, sizeof(struct type_count));
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        struct type_count entry = {type, selected ? selected[i] : type->count};
        if (entry.count > 0 && !type->is_derived && type_mask_has(invocation->types, type->name))
            g_array_append_val(counts, entry);
    }
    g_array_sort(counts, compare_commonest_first);
    return counts;
}

static void write_counts(struct invocation *invocation, const GArray *counts)
{
    g_autoptr(Result) result = invocation_new_result(invocation);
    static const struct sql_column columns[] = {{.name = "type", .type = SQL_TEXT},
                                                {.name = "count"}};
    result_add_columns(result, columns, G_N_ELEMENTS(columns));
    for (unsigned i = 0; i < counts->len; i++) {
        const struct type_count *entry = &g_array_index(counts, struct type_count, i);
        result_add_row(result, (struct sql_cell[]){text_cell(entry->type->name),
                                                   integer_cell((int64_t)entry->count)});
    }
    result_finish(result);
}

G_GNUC_PRINTF(3, 4)
static void append_fact(GString *out, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append_printf(out, "%-*s", LABEL_WIDTH, label);
    append_safe_text(out, text, strlen(text));
    g_string_append_c(out, '\n');
}

static void append_span(GString *out, const struct time_style *style, const struct trace_view *view)
{
    int decimals = style->clock == CLOCK_WALL ? 0 : 3;
    struct spelling zone =
        style->clock == CLOCK_WALL
            ? spell_zone(style, view->start_ts)
            : spell("%s", style->clock == CLOCK_BYTES ? "allocated" : "of uptime");
    append_fact(out, "Span", "%s, from %s to %s %s",
                spell_length(style, view->end_ts - view->start_ts).text,
                spell_date_time(style, view->start_ts, decimals).text,
                spell_date_time(style, view->end_ts, decimals).text, zone.text);
}

static void append_trace(struct invocation *invocation, const struct trace_view *view)
{
    GString *out = invocation->output.text;
    append_fact(out, "Trace", "%s", trace_name(view->trace));
    append_fact(out, "Format", "%s, %u chunk%s", view->format, view->chunks->len,
                view->chunks->len == 1 ? "" : "s");
    append_fact(out, "Producer", "%s", view->producer ? view->producer : "unknown");
    if (view->chunks->len > 0 && view->clock != CLOCK_NONE) {
        int32_t offset = g_array_index(view->chunks, struct chunk, 0).zone_offset;
        append_span(out, &(struct time_style){view->clock, invocation->zone, offset}, view);
    }
}

static void append_arguments(struct invocation *invocation, const char *label, const char *text)
{
    g_autofree char *shown =
        invocation_option(invocation, OPTION_SHOW_SECRETS) ? g_strdup(text) : secrets_mask(text);
    if (shown)
        append_fact(invocation->output.text, label, "%s", shown);
}

static void append_jvm(struct invocation *invocation, const struct jvm *jvm,
                       const struct command_line *line)
{
    g_autoptr(GString) facts = g_string_new(jvm->version ? jvm->version : "version unknown");
    if (jvm->name)
        g_string_append_printf(facts, ", in %s", jvm->name);
    if (jvm->pid)
        g_string_append_printf(facts, ", pid %" G_GINT64_FORMAT, jvm->pid);
    if (jvm->start_ts)
        g_string_append_printf(facts, ", started %s",
                               spell_date_time(&invocation->time_style, jvm->start_ts, 0).text);
    append_fact(invocation->output.text, "JVM", "%s", facts->str);
    append_arguments(invocation, "  Options", line->jvm_arguments);
    append_arguments(invocation, "  Program", line->java_arguments);
}

static void append_totals(struct invocation *invocation, const GArray *counts,
                          const struct recording *recording)
{
    const struct snapshot *snapshot = invocation->snapshot;
    GString *out = invocation->output.text;
    uint64_t total = 0;
    for (unsigned i = 0; i < counts->len; i++)
        total += g_array_index(counts, struct type_count, i).count;
    if (invocation->types || invocation_selects_within_types(invocation))
        append_fact(out, "Events", "%s selected of %s", spell_count((int64_t)total).text,
                    spell_count((int64_t)snapshot->event_count).text);
    else
        append_fact(out, "Events", "%s", spell_count((int64_t)total).text);
    for (unsigned i = 0; i < snapshot->damage->len; i++)
        append_fact(out, "Damage", "%s", (const char *)snapshot->damage->pdata[i]);
    if (recording->losses > 0)
        append_fact(out, "Data loss",
                    "the JVM dropped %s of events (jdk.DataLoss); record less, or raise "
                    "-XX:FlightRecorderOptions=memorysize",
                    spell_bytes((double)recording->lost_bytes).text);
}

static char *spell_state(struct type_settings settings)
{
    if (settings.state != SWITCH_ON)
        return g_strdup(settings.state == SWITCH_OFF ? "off" : "off, or none");
    return settings.threshold ? g_strconcat("none over ", settings.threshold, NULL)
                              : g_strdup("none happened");
}

/* Without `type_name` the line leaves out the setting to change. */
static void append_missing(GString *out, const struct topic *topic, const char *type_name,
                           struct type_settings settings)
{
    bool is_on = settings.state == SWITCH_ON;
    g_autofree char *state = spell_state(settings);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "  %-*s %-*s ", TOPIC_WIDTH, topic->name, STATE_WIDTH, state);
    if (type_name && (!is_on || settings.threshold))
        g_string_append_printf(line, "%s#%s", type_name, is_on ? "threshold=0ms" : "enabled=true");
    append_safe_text(out, line->str, strlen(g_strchomp(line->str)));
    append_string(out, "\n");
}

static bool is_from_profilers_only(const struct snapshot *snapshot)
{
    for (unsigned i = 0; i < snapshot->jvms->len; i++)
        if (!g_array_index(snapshot->jvms, struct jvm, i).is_from_agent)
            return false;
    return true;
}

static void append_not_recorded(struct invocation *invocation, const struct recording *recording)
{
    static const char jvm_remedy[] =
        "To record one, start the JVM with -XX:StartFlightRecording=SETTING (JDK 17 and\n"
        "later; before that, put the setting in a copy of default.jfc).\n";
    static const char profiler_remedy[] =
        "To record one, use the profiler's options (async-profiler: -e, --alloc, --lock).\n";
    bool is_from_profiler = is_from_profilers_only(invocation->snapshot);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (const struct topic *topic = topics; topic->name; topic++) {
        const struct event_type *type = topic_missing_type(topic, invocation->snapshot);
        if (type && type_mask_has(invocation->types, type->name))
            append_missing(lines, topic, is_from_profiler ? NULL : current_type_name(type->name),
                           recording_settings(recording, type));
    }
    if (lines->len > 0)
        g_string_append_printf(invocation->output.text, "\nNot recorded:\n%s%s", lines->str,
                               is_from_profiler ? profiler_remedy : jvm_remedy);
}

static void append_warnings(struct invocation *invocation)
{
    g_autoptr(GArray) notices = pause_notices(invocation->snapshot);
    for (unsigned i = 0; i < notices->len; i++) {
        const struct pause_notice *notice = &g_array_index(notices, struct pause_notice, i);
        if (notice->kind == NOTICE_STUCK || notice->kind == NOTICE_UNRELATED_CLOCKS)
            append_fact(invocation->output.text, "Warning", "%s", notice->text);
    }
}

static void write_for_people(struct invocation *invocation, const GArray *counts)
{
    const struct snapshot *snapshot = invocation->snapshot;
    g_autoptr(Recording) recording = recording_read(snapshot);
    append_warnings(invocation);
    for (unsigned i = 0; i < snapshot->trace_count; i++) {
        append_trace(invocation, &snapshot->traces[i]);
        append_string(invocation->output.text, snapshot->trace_count > 1 ? "\n" : "");
    }
    for (unsigned i = 0; i < snapshot->jvms->len; i++)
        append_jvm(invocation, &g_array_index(snapshot->jvms, struct jvm, i),
                   &g_array_index(recording->command_lines, struct command_line, i));
    append_totals(invocation, counts, recording);
    if (counts->len > 0) {
        append_string(invocation->output.text, "\n");
        write_counts(invocation, counts);
    }
    append_not_recorded(invocation, recording);
}

static bool run(struct invocation *invocation, GError **error)
{
    g_autoptr(TypeMask) needed = needed_types(invocation);
    if (!invocation_open(invocation, needed, error))
        return false;
    g_autoptr(GArray) counts = count_types(invocation);
    if (invocation->format == RESULT_TABLE)
        write_for_people(invocation, counts);
    else
        write_counts(invocation, counts);
    return true;
}

const struct command summary_command = {
    .name = "summary",
    .operands = "TRACE...",
    .purpose = "what is in it, and what was not recorded",
    .details = "Tells what wrote each trace and what time it covers, counts the selected events\n"
               "by type, and lists useful events that are missing, with the setting that\n"
               "records each. Formats other than table give only the rows of type and count.\n",
    .run = run,
};
