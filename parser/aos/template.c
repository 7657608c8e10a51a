#include "parser/aos/template.h"

#include <math.h>

static enum slot find_slot(struct span name)
{
    enum slot slot = SLOT_NONE + 1;
    while (slot < SLOTS && !span_equals(name, slot_fields[slot].name))
        slot++;
    g_assert(slot < SLOTS);
    return slot;
}

/* From what stands between the braces. */
static struct template_part compile_braces(struct span text)
{
    struct span name;
    if (span_equals(text, "*"))
        return (struct template_part){.kind = PART_IS_SKIP};
    if (span_take_until(&text, '=', &name))
        return (struct template_part){PART_IS_CONSTANT, find_slot(name), text};
    enum part_kind kind = PART_IS_VALUE;
    if (span_take(&text, "<"))
        kind = PART_IS_OVERLAPPING_VALUE;
    else if (span_take(&text, "^"))
        kind = PART_IS_HEADING;
    return (struct template_part){.kind = kind, .slot = find_slot(text)};
}

void template_compile(struct line_template *shape, const char *text)
{
    struct template_part *part = shape->parts;
    for (; *text; part++) {
        g_assert(part + 1 < shape->parts + MOST_TEMPLATE_PARTS);
        size_t length = strcspn(text, *text == '{' ? "}" : "{|");
        if (*text == '{')
            *part = compile_braces((struct span){text + 1, text + length++});
        else if (*text == '|')
            *part = (struct template_part){.kind = PART_IS_COMMITMENT};
        else
            *part = (struct template_part){.kind = PART_IS_WORDS, .text = {text, text + length}};
        text += MAX(length, 1);
    }
    *part = (struct template_part){.kind = PART_IS_END};
}

static bool take_words(struct span *line, struct span words)
{
    size_t length = span_length(words);
    const char *at = line->at;
    if (span_length(*line) >= length && *at == *words.at && memcmp(at, words.at, length) == 0) {
        at += length;
        words.at = words.end - (span_last(words) == ' ');
    }
    for (; words.at < words.end; words.at++) {
        if (*words.at != ' ' && (at == line->end || *at++ != *words.at))
            return false;
        while (*words.at == ' ' && at < line->end && (*at == ' ' || *at == '\t'))
            at++;
    }
    line->at = at;
    return true;
}

/*
 * The common form, "30.28161888701518", with one exact division: strtod() takes as long over it as
 * all the rest of a line does. A remainder sets a bit far below those that the rounding looks at.
 */
static bool take_plain_real(struct span *line, double *real)
{
    struct span rest = *line;
    uint64_t digits = 0;
    uint64_t divisor = 1;
    size_t count = span_take_digits(&rest, &digits);
    if (count == 0 || !span_take(&rest, "."))
        return false;
    for (size_t more; (more = span_take_digits(&rest, &digits)); count += more)
        divisor *= (uint64_t)power_of_ten(more);
    if (count > DIGIT_LIMIT || span_first(rest) == 'E' || span_first(rest) == '.')
        return false;
    int shift = 64 + __builtin_clzll(digits | 1);
    __extension__ unsigned __int128 scaled = (unsigned __int128)digits << shift;
    __extension__ unsigned __int128 quotient = scaled / divisor;
    *real = ldexp((double)(quotient | (quotient * divisor != scaled)), -shift);
    *line = rest;
    return true;
}

/* As Java prints a double. */
static bool take_real(struct span *line, double *real)
{
    if (take_plain_real(line, real))
        return true;
    struct span rest = *line;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    span_take(&rest, "-");
    if (!span_take(&rest, "NaN") && !span_take(&rest, "Infinity")) {
        if (!is_digit(span_first(rest)))
            return false;
        while (is_digit(span_first(rest)) || span_first(rest) == '.')
            rest.at++;
        if (span_take(&rest, "E-") || span_take(&rest, "E"))
            while (is_digit(span_first(rest)))
                rest.at++;
    }
    size_t length = (size_t)(rest.at - line->at);
    if (length >= sizeof digits)
        return false;
    memcpy(digits, line->at, length);
    digits[length] = '\0';
    char *end;
    *real = g_ascii_strtod(digits, &end);
    *line = rest;
    return *end == '\0';
}

static bool take_milliseconds(struct span *line, int64_t *nanoseconds)
{
    double real;
    if (!take_real(line, &real))
        return false;
    real *= MILLISECOND_NS;
    *nanoseconds = fabs(real) <= (double)DUR_GREATEST ? llround(real) : NO_FIGURE;
    return true;
}

static bool take_signed(struct span *line, int64_t *integer)
{
    bool is_negative = span_take(line, "-");
    if (!span_take_integer(line, integer))
        return false;
    *integer = is_negative ? -*integer : *integer;
    return true;
}

static bool take_level(struct span *line, int64_t *level)
{
    *level = BASELINE_LEVEL;
    if (span_take(line, "baseline") || span_take(line, "Baseline"))
        return true;
    if (span_take(line, "O"))
        span_take(line, "pt");
    return take_signed(line, level);
}

static struct span take_text(struct span *line, const struct template_part *next)
{
    const char *stop =
        next->kind == PART_IS_WORDS ? memchr(line->at, *next->text.at, span_length(*line)) : NULL;
    struct span text = {line->at, stop ? stop : line->end};
    line->at = text.end;
    return text;
}

static bool take_value(struct span *line, const struct template_part *part, struct record *record)
{
    const struct field *field = &slot_fields[part->slot];
    union cell *cell = record_fill(record, part->slot);
    if (field->kind == FIELD_STRUCT)
        return method_take(line, &cell->method);
    if (field->kind == FIELD_DOUBLE)
        return take_real(line, &cell->real);
    if (field->kind == FIELD_TEXT) {
        cell->text = take_text(line, part + 1);
        return true;
    }
    if (field->unit == UNIT_NANOSECONDS)
        return take_milliseconds(line, &cell->integer);
    return part->slot == SLOT_LEVEL ? take_level(line, &cell->integer)
                                    : take_signed(line, &cell->integer);
}

static bool skip_to(struct span *line, struct span words)
{
    const char *found = memmem(line->at, span_length(*line), words.at, span_length(words));
    line->at = found ? found : line->at;
    return found != NULL;
}

static bool take_part(struct span *line, const char *line_start, const struct template_part *part,
                      struct record *record)
{
    switch (part->kind) {
    case PART_IS_WORDS:
        return take_words(line, part->text);
    case PART_IS_OVERLAPPING_VALUE:
        line->at--;
        return take_value(line, part, record);
    case PART_IS_VALUE:
        return take_value(line, part, record);
    case PART_IS_HEADING:
        record_fill(record, part->slot)->text =
            (struct span){line_start, take_text(line, part + 1).end};
        return true;
    case PART_IS_CONSTANT:
        if (slot_fields[part->slot].kind == FIELD_TEXT)
            record_fill(record, part->slot)->text = part->text;
        else
            record_fill(record, part->slot)->integer = *part->text.at - '0';
        return true;
    case PART_IS_SKIP:
        return skip_to(line, part[1].text);
    default:
        return true;
    }
}

enum match template_match(const struct line_template *shape, struct span line,
                          struct record *record)
{
    const char *line_start = line.at;
    enum match match = MATCH_NONE;
    for (const struct template_part *part = shape->parts; part->kind != PART_IS_END; part++) {
        if (part->kind == PART_IS_COMMITMENT)
            match = MATCH_START;
        else if (!take_part(&line, line_start, part, record))
            return match;
    }
    return span_is_empty(line) ? MATCH_WHOLE : match;
}
