#include "parser/hotspot_log/splitter.h"

#include "parser/hotspot_log/envelope.h"
#include "parser/hotspot_log/messages.h"
#include "parser/hotspot_log/stamps.h"

enum {
    TYPICAL_LINE_BYTES = 128
};

bool piece_may_cut_log(struct span line, G_GNUC_UNUSED struct span rest)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    struct envelope envelope;
    return !envelope_open(line, scratch, &envelope) || !envelope.continues;
}

struct splitter {
    struct piece_lines *out;
    struct reading reading;
    GString *unescaped;
    GString *unfinished[2]; /* the parts so far of a line of standard output, and of error */
    uint32_t service;       /* that the current line's envelope names */
};

static void begin_line(struct splitter *splitter, int64_t collected)
{
    struct piece_lines *out = splitter->out;
    if (out->count == out->capacity)
        out->lines = g_renew(struct line, out->lines, out->capacity *= 2);
    struct line *line = splitter->reading.line = &out->lines[out->count];
    line->number = out->line_count;
    line->stamp = (struct stamp){
        .wall = ABSENT, .uptime = ABSENT, .collected = collected, .pid = ABSENT, .writer = ABSENT};
    line->stamp.service = splitter->service;
}

/* These kinds could be an application's own words, unless nothing else is on the line. */
static bool must_stand_alone(enum line_kind kind)
{
    return kind == LINE_OPERATION_COUNT || kind == LINE_BANNER || kind == LINE_VERSION;
}

static void end_line(struct splitter *splitter, enum line_kind kind, struct span text)
{
    struct reading *reading = &splitter->reading;
    struct line *line = reading->line;
    struct span before = reading->before;
    line->kind = kind;
    /* Only a line that starts with decorators is sure to have no prefix. */
    if (!span_is_empty(before) && !(before.at[0] == '[' && is_digit(before.at[1])))
        envelope_take_prefix(&before, reading->texts, &line->stamp);
    if (kind != LINE_GC_CLOSING)
        stamp_drop(&before, &line->stamp);
    if (kind == LINE_MILLISECOND_ROW)
        line->stamp.follows_text = !span_is_empty(before);
    bool is_stamped = line->stamp.wall != ABSENT || line->stamp.uptime != ABSENT;
    if (must_stand_alone(kind) && !span_is_empty(before) && !is_stamped)
        return;
    if (kind == LINE_UNREADABLE) {
        text.at = MAX(text.at, text.end - MIN(span_length(text), QUOTED_LINE_BYTES));
        while (!span_is_empty(text) && *text.at == '\0')
            text.at++;
        line->text = reading_keep(reading, text);
    }
    splitter->out->count++;
}

static void refuse_negative_pause(struct splitter *splitter, struct span text, int64_t collected)
{
    begin_line(splitter, collected);
    end_line(splitter,
             reading_refuse(&splitter->reading, "the clock was set back during the pause"), text);
}

/* Threads that log at once can leave several messages on one line. */
static void read_line(struct splitter *splitter, struct span text, int64_t collected)
{
    struct reading *reading = &splitter->reading;
    while (span_last(text) == '\r' || span_last(text) == ' ')
        text.end--;
    enum line_kind previous = LINE_NONE;
    for (const char *from = text.at; from < text.end;) {
        begin_line(splitter, collected);
        enum line_kind kind = message_find(reading, text, &from);
        if (kind == LINE_NONE) {
            if (previous == LINE_NONE && (kind = message_find_by_shape(reading, text)))
                end_line(splitter, kind, text);
            return;
        }
        if (kind != LINE_UNREADABLE || previous != LINE_UNREADABLE)
            end_line(splitter, kind, text);
        if (kind == LINE_STOPPED && reading->line->entry.dur < 0)
            refuse_negative_pause(splitter, text, collected);
        previous = kind;
    }
}

static void read_stored_line(struct splitter *splitter, struct span text)
{
    struct envelope envelope;
    if (span_first(text) == '[' || !envelope_open(text, splitter->unescaped, &envelope)) {
        read_line(splitter, text, ABSENT);
        return;
    }
    GString *parts = splitter->unfinished[envelope.is_error_stream];
    if (envelope.continues || parts->len > 0) {
        g_string_append_len(parts, envelope.content.at, (gssize)span_length(envelope.content));
        envelope.content = span_of_string(parts);
    }
    if (envelope.continues)
        return;
    if (!span_is_empty(envelope.process))
        splitter->service = reading_keep(&splitter->reading, envelope.process);
    read_line(splitter, envelope.content, envelope.collected);
    splitter->service = 0;
    g_string_truncate(parts, 0);
}

static void split(struct span text, struct piece_lines *out)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GString) unescaped = g_string_new(NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GString) error = g_string_new(NULL);
    struct splitter splitter = {
        out, {.texts = &out->texts, .scratch = scratch}, unescaped, {output, error}, 0};
    for (struct span line; span_take_until(&text, '\n', &line); out->line_count++)
        read_stored_line(&splitter, line);
    read_stored_line(&splitter, text);
    read_line(&splitter, span_of_string(output), ABSENT);
    read_line(&splitter, span_of_string(error), ABSENT);
}

struct piece_lines piece_lines_read(struct span text)
{
    struct piece_lines lines = {.capacity = span_length(text) / TYPICAL_LINE_BYTES + 1};
    lines.lines = g_new(struct line, lines.capacity);
    text_set_init(&lines.texts);
    split(text, &lines);
    return lines;
}

void piece_lines_clear(struct piece_lines *lines)
{
    if (lines->lines)
        text_set_clear(&lines->texts);
    g_clear_pointer(&lines->lines, g_free);
}
