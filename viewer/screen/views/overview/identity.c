#include "viewer/screen/views/overview/identity.h"

#include "index/findings/wording.h"
#include "index/pauses/pauses.h"
#include "index/query/recording.h"
#include "index/secrets.h"

static char *spell_producer(const struct snapshot *snapshot)
{
    if (snapshot->jvms->len > 1)
        return g_strdup(spell_amount(snapshot->jvms->len, "JVM").text);
    const char *producer = NULL;
    for (unsigned i = 0; !producer && i < snapshot->trace_count; i++)
        producer = snapshot->traces[i].producer;
    int64_t pid = snapshot->jvms->len ? g_array_index(snapshot->jvms, struct jvm, 0).pid : 0;
    return producer && pid ? g_strdup_printf("pid %" G_GINT64_FORMAT ", %s", pid, producer)
                           : g_strdup(producer);
}

GArray *identity_at_a_glance(const struct snapshot *snapshot, const struct time_style *style)
{
    GArray *details = details_new();
    GString *text = g_string_new(spell_amount((int64_t)snapshot->event_count, "event").text);
    if (snapshot->trace_count > 1)
        g_string_append_printf(text, " in %s", spell_amount(snapshot->trace_count, "file").text);
    if (style->clock != CLOCK_NONE && snapshot->end_ts > snapshot->start_ts)
        g_string_append_printf(text, " over %s, from %s",
                               spell_length(style, snapshot->end_ts - snapshot->start_ts).text,
                               spell_date_time(style, snapshot->start_ts, 0).text);
    details_add(details, "Trace", g_string_free(text, false));
    details_add(details, "JVM", spell_producer(snapshot));
    return details;
}

static char *spell_pauses(struct job *job)
{
    enum pause_kind kind = pauses_best_kind(job->snapshot, 1);
    struct pause_query query = {job->snapshot, job->selection, kind, 1, &job->progress};
    g_autoptr(PauseReader) reader = pause_reader_of(&query, BASIC_FIGURES);
    int64_t count = 0;
    int64_t sum = 0;
    int64_t longest = 0;
    for (const struct pause *pause; (pause = pause_reader_next(reader)); count++) {
        sum = saturating_add(sum, pause_total(pause));
        longest = MAX(longest, pause_total(pause));
    }
    if (count == 0)
        return NULL;
    return g_strdup_printf("%s in %s recorded; the longest %s", spell_span(sum).text,
                           spell_amount(count, kind == PAUSE_GC ? "GC pause" : "safepoint").text,
                           spell_span(longest).text);
}

static char *spell_unrecorded(const struct snapshot *snapshot, const struct recording *recording)
{
    GString *text = g_string_new(NULL);
    for (const struct topic *topic = topics; topic->name; topic++) {
        const struct event_type *type = topic_missing_type(topic, snapshot);
        if (type && recording_settings(recording, type).state != SWITCH_ON)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", topic->name);
    }
    return g_string_free(text, false);
}

GArray *identity_read(struct job *job)
{
    GArray *details = details_new();
    g_autoptr(Recording) recording = recording_read(job->snapshot);
    if (job->snapshot->jvms->len == 1) {
        const struct command_line *line =
            &g_array_index(recording->command_lines, struct command_line, 0);
        char *(*copy)(const char *) = job->options->shows_secrets ? g_strdup : secrets_mask;
        details_add(details, "Program", copy(line->java_arguments));
        details_add(details, "Stopped", spell_pauses(job));
        details_add(details, "Options", copy(line->jvm_arguments));
    }
    details_add(details, "Lacks", spell_unrecorded(job->snapshot, recording));
    return details;
}
