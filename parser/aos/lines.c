#include "parser/aos/lines.h"

#define BANNER "Logging enabled"

enum {
    TYPICAL_LINE_BYTES = 100,
    /* Bounds the memory that a text of very short lines takes. */
    MOST_LINES = 1 << 16
};

static struct aos_line *add_line(struct aos_lines *lines)
{
    if (lines->count == lines->capacity)
        lines->lines = g_renew(struct aos_line, lines->lines, lines->capacity *= 2);
    return &lines->lines[lines->count++];
}

void aos_lines_read_unstamped(struct aos_lines *lines, struct span text, struct row *row)
{
    struct record record;
    grammar_read_line(lines->grammar, text, &record);
    emitter_make_row(&lines->emitter, &record, row);
}

static void read_message(struct aos_lines *lines, int64_t clock, struct aos_line *line)
{
    struct record record;
    grammar_read_message(lines->grammar, line->message, &record);
    if (record.type == RECORD_RATE_UPDATE)
        lines->line_count += grammar_take_rates(lines->grammar, &lines->rest, &record);
    record_fill(&record, SLOT_CLOCK)->integer = clock;
    emitter_make_row(&lines->emitter, &record, &line->row);
}

static const struct aos_line *read_line(struct aos_lines *lines, struct span text)
{
    struct aos_line *line = add_line(lines);
    struct stamp stamp = {0};
    line->text = line->message = text;
    line->number = lines->line_count;
    line->is_stamped = stamp_take(&line->message, &stamp);
    line->is_banner = line->is_stamped && span_equals(line->message, BANNER);
    line->ts = stamp.ts;
    if (line->is_stamped)
        read_message(lines, stamp.clock, line);
    else
        aos_lines_read_unstamped(lines, text, &line->row);
    return line;
}

struct aos_lines aos_lines_read(struct span text, const struct grammar *grammar,
                                struct batch *batch, const struct type_mask *mask)
{
    struct aos_lines lines = {grammar, emitter_open(batch, mask), .rest = text,
                              .capacity = span_length(text) / TYPICAL_LINE_BYTES + 1};
    lines.lines = g_new(struct aos_line, lines.capacity);
    bool has_stamp = false;
    for (struct span next; lines.count < MOST_LINES && line_take(&lines.rest, &next);) {
        lines.line_count++;
        if (span_is_empty(next))
            continue;
        const struct aos_line *line = read_line(&lines, next);
        if (line->is_banner && has_stamp)
            break;
        has_stamp |= line->is_stamped;
    }
    return lines;
}

void aos_lines_clear(struct aos_lines *lines)
{
    emitter_clear(&lines->emitter);
    g_free(lines->lines);
    *lines = (struct aos_lines){0};
}

static bool is_known_message(enum record_type type)
{
    return type != RECORD_MESSAGE && type != RECORD_UNREADABLE;
}

bool aos_line_sets_clock(const struct aos_line *line)
{
    return line->is_banner || (line->is_stamped && is_known_message(line->row.type));
}

static bool is_telling(const struct grammar *grammar, struct span line)
{
    struct span message = line;
    struct stamp stamp;
    struct record record;
    if (stamp_take(&message, &stamp)) {
        grammar_read_message(grammar, message, &record);
        if (span_equals(message, BANNER) || is_known_message(record.type))
            return true;
    }
    grammar_read_line(grammar, line, &record);
    return record.type == RECORD_STATISTIC ? span_starts(line, "\tTotal number of clock ticks")
                                           : !record_is_foreign(record.type);
}

bool aos_text_has_record(struct span text, size_t line_count)
{
    g_autoptr(Grammar) grammar = grammar_new();
    for (struct span line; line_count-- > 0 && line_take(&text, &line);)
        if (is_telling(grammar, line))
            return true;
    return false;
}
