#include "parser/hotspot_log/envelope.h"

#include "parser/hotspot_log/stamps.h"
#include "parser/java_text.h"

enum {
    TAI_LEAD_SECONDS = 10,
    TAI_LABEL_LENGTH = sizeof "5175823c18c9d534 " - 1
};

static bool read_hexadecimal(const char *at, unsigned digits, uint32_t *number)
{
    *number = 0;
    for (unsigned i = 0; i < digits; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return false;
        *number = *number << 4 | (uint32_t)g_ascii_xdigit_value(at[i]);
    }
    return true;
}

static bool take_time(struct span *line, int64_t *collected)
{
    int32_t zone_offset;
    return stamp_take_date(line, collected, &zone_offset);
}

static void take_json_escape(struct span *line, GString *out)
{
    static const char letters[] = "nrtbf";
    char letter = *line->at++;
    const char *known = memchr(letters, letter, sizeof letters - 1);
    uint32_t unit;
    if (letter == 'u' && span_length(*line) >= 4 && read_hexadecimal(line->at, 4, &unit)) {
        java_text_append_unit(out, 0, (uint16_t)unit);
        line->at += 4;
    } else {
        g_string_append_c(out, known ? "\n\r\t\b\f"[known - letters] : letter);
    }
}

static void take_json_string(struct span *line, GString *out)
{
    for (;;) {
        const char *start = line->at;
        while (line->at < line->end && *line->at != '"' && *line->at != '\\')
            line->at++;
        g_string_append_len(out, start, line->at - start);
        if (!span_take(line, "\\") || span_is_empty(*line))
            return;
        take_json_escape(line, out);
    }
}

static void open_docker(struct span line, GString *scratch, struct envelope *envelope)
{
    take_json_string(&line, g_string_truncate(scratch, 0));
    envelope->content = span_of_string(scratch);
    envelope->continues = !span_drop(&envelope->content, "\n") && span_last(line) == '}';
    envelope->is_error_stream = span_starts(line, "\",\"stream\":\"stderr");
    if (span_take_through(&line, "\"time\":") && span_take_through(&line, "\""))
        take_time(&line, &envelope->collected);
}

static bool open_kubernetes(struct span line, struct envelope *envelope)
{
    struct span time;
    if (!span_take_until(&line, ' ', &time))
        return false;
    envelope->is_error_stream = span_take(&line, "stderr ");
    if (!envelope->is_error_stream && !span_take(&line, "stdout "))
        return false;
    envelope->continues = span_take(&line, "P");
    if (!(envelope->continues || span_take(&line, "F")) || !take_time(&time, &envelope->collected))
        return false;
    span_take(&line, " ");
    envelope->content = line;
    return true;
}

/* What follows the opening quote of a member's value. Empty if there is no such string. */
static struct span json_member(struct span object, const char *quoted_name)
{
    struct span none = {object.end, object.end};
    if (!span_take_through(&object, quoted_name))
        return none;
    span_take_spaces(&object);
    span_take(&object, ":");
    span_take_spaces(&object);
    return span_take(&object, "\"") ? object : none;
}

/* From `journalctl -o json`, whose members come in any order. */
static bool open_journal(struct span line, GString *scratch, struct envelope *envelope)
{
    struct span time = json_member(line, "\"__REALTIME_TIMESTAMP\"");
    struct span message = json_member(line, "\"MESSAGE\"");
    struct span process = json_member(line, "\"_PID\"");
    int64_t microseconds;
    if (!span_take_integer(&time, &microseconds) || microseconds > TS_GREATEST / 1000)
        return false;
    take_json_string(&message, g_string_truncate(scratch, 0));
    envelope->content = span_of_string(scratch);
    envelope->collected = microseconds * 1000;
    span_take_until(&process, '"', &envelope->process);
    return true;
}

bool envelope_open(struct span line, GString *scratch, struct envelope *envelope)
{
    *envelope = (struct envelope){.process = {line.at, line.at}, .collected = ABSENT};
    if (is_digit(span_first(line)))
        return open_kubernetes(line, envelope);
    if (!span_take(&line, "{\"log\":"))
        return span_first(line) == '{' && open_journal(line, scratch, envelope);
    span_take_spaces(&line);
    if (!span_take(&line, "\""))
        return false;
    open_docker(line, scratch, envelope);
    return true;
}

/* "orders-1   | " or "[pod/orders-5d/app] ". Capitals would be an application's "INFO | ". */
static bool take_container(struct span *line, struct span *name)
{
    struct span rest = *line;
    if (span_take(&rest, "[pod/")) {
        if (!span_take_until(&rest, ']', name))
            return false;
    } else {
        while (g_ascii_islower(span_first(rest)) ||
               (rest.at > line->at && !span_is_empty(rest) &&
                (is_digit(*rest.at) || *rest.at == '-' || *rest.at == '_' || *rest.at == '.')))
            rest.at++;
        *name = (struct span){line->at, rest.at};
        span_take_spaces(&rest);
        if (span_is_empty(*name) || !span_take(&rest, "|"))
            return false;
    }
    span_take(&rest, " ");
    *line = rest;
    return true;
}

/* "Jan 02 07:00:00 ", which has no year and no zone and so tells no time. */
static bool take_syslog_time(struct span *line)
{
    const size_t length = sizeof "Jan 02 07:00:00" - 1;
    struct span rest = *line;
    struct span fraction;
    if (span_length(rest) <= length || rest.at[3] != ' ' || rest.at[9] != ':' || rest.at[12] != ':')
        return false;
    rest.at += length;
    if (!span_take_until(&rest, ' ', &fraction))
        return false;
    *line = rest;
    return true;
}

/* "host1 java[4242]: " */
static bool take_process(struct span *line, struct span *name)
{
    struct span rest = *line;
    struct span host;
    struct span process;
    if (!span_take_until(&rest, ' ', &host) || !g_ascii_isalnum(span_first(host)) ||
        !span_take_until(&rest, ' ', &process) || !span_drop(&process, "]:"))
        return false;
    *name = (struct span){host.at, process.end + 1};
    *line = rest;
    return true;
}

/* Daemontools' "@400000005175823c18c9d534 ". */
static void take_tai_label(struct span *line, int64_t *collected)
{
    struct span rest = *line;
    uint32_t seconds;
    uint32_t nanoseconds;
    if (!span_take(&rest, "@40000000") || span_length(rest) < TAI_LABEL_LENGTH ||
        !read_hexadecimal(rest.at, 8, &seconds) || !read_hexadecimal(rest.at + 8, 8, &nanoseconds))
        return;
    *collected = MAX((int64_t)seconds - TAI_LEAD_SECONDS, 0) * SECOND_NS + nanoseconds;
    line->at = rest.at + TAI_LABEL_LENGTH;
}

void envelope_take_prefix(struct span *line, struct text_set *texts, struct stamp *stamp)
{
    while (!span_is_empty(*line) && *line->at == '\0')
        line->at++;
    struct span name;
    bool is_named = take_container(line, &name);
    take_tai_label(line, &stamp->collected);
    bool has_time = take_syslog_time(line);
    struct span rest = *line;
    int64_t collected;
    if (take_time(&rest, &collected) && (span_take(&rest, " ") || span_is_empty(rest))) {
        stamp->collected = collected;
        *line = rest;
        has_time = true;
    }
    if (is_named || (has_time && take_process(line, &name)))
        stamp->service = text_set_add(texts, name.at, span_length(name));
}
