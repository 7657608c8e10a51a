#include "parser/gctrace/lines.h"

#include "parser/cursor.h"

#include <xxhash.h>

enum {
    GROUP_DIGITS = 8,
    NUMBER_PREFIX = 3,  /* " 0x" */
    CITATION_HEAD = 24, /* "0x169d0055->[0x00002d3a]" */
    CITATION_BCI = 11,  /* ":0x0000000b" */
    TYPICAL_LINE_BYTES = 48,
    /* No heap has ids this large, and below it the clock cannot overflow. */
    ID_BITS = 56
};

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Reads eight hex digits at once, and spells them again to see that they were digits. */
HOT_INLINE bool read_group(const char *at, uint64_t *number)
{
    uint64_t text = load_little_endian((const uint8_t *)at);
    uint64_t digits = ((text & EACH_BYTE(0x0f)) + (text >> 6 & EACH_BYTE(1)) * 9) & EACH_BYTE(0x0f);
    uint64_t letters = (digits + EACH_BYTE(6)) >> 4 & EACH_BYTE(1);
    uint64_t joined = (digits << 4 | digits >> 8) & 0x00ff00ff00ff00ff;
    joined = (joined << 8 | joined >> 16) & 0x0000ffff0000ffff;
    *number = (joined << 16 | joined >> 32) & UINT32_MAX;
    return digits + EACH_BYTE('0') + letters * ('a' - '0' - 10) == text;
}

HOT_INLINE bool read_number(const char *at, unsigned word_bytes, uint64_t *number)
{
    uint64_t low = 0;
    if (memcmp(at, " 0x", NUMBER_PREFIX) != 0 || !read_group(at + NUMBER_PREFIX, number))
        return false;
    if (word_bytes == 4)
        return true;
    bool is_valid = read_group(at + NUMBER_PREFIX + GROUP_DIGITS, &low);
    *number = *number << 32 | low;
    return is_valid;
}

static const struct form {
    uint8_t kind, number_count;
    uint8_t bits[4]; /* the most that each number may have; 0 for any */
} forms[256] = {
    ['B'] = {TRACE_BOOT, 2, {ID_BITS, 32}},
    ['a'] = {TRACE_ALLOCATION, 4, {ID_BITS, 32}},
    ['A'] = {TRACE_ALLOCATION, 4, {ID_BITS, 32}},
    ['i'] = {TRACE_ALLOCATION, 4, {ID_BITS, 32}},
    ['I'] = {TRACE_ALLOCATION, 4, {ID_BITS, 32}},
    ['T'] = {TRACE_TYPE, 2, {ID_BITS}},
    ['U'] = {TRACE_STORE, 3, {ID_BITS, 0, ID_BITS}},
    ['D'] = {TRACE_DEATH, 2, {ID_BITS, ID_BITS}},
    ['S'] = {TRACE_UNUSED, 2, {0}},
};

HOT_INLINE bool read_record(struct span text, unsigned word_bytes, struct trace_line *line)
{
    const struct form *form = &forms[(uint8_t)*text.at];
    size_t width = NUMBER_PREFIX + (size_t)2 * word_bytes;
    if (form->number_count == 0 || span_length(text) != 1 + form->number_count * width)
        return false;
    for (unsigned i = 0; i < form->number_count; i++) {
        uint64_t number;
        if (!read_number(text.at + 1 + i * width, word_bytes, &number) ||
            (form->bits[i] && number >> form->bits[i]))
            return false;
        if (i < G_N_ELEMENTS(line->numbers))
            line->numbers[i] = number;
    }
    line->kind = form->kind;
    line->letter = *text.at;
    return true;
}

/* Whether the text there is `before` and eight hex digits. */
HOT_INLINE bool has_group(const char *at, const char *before)
{
    uint64_t number;
    return memcmp(at, before, strlen(before)) == 0 && read_group(at + strlen(before), &number);
}

static bool is_citation(struct span text)
{
    const char *tab = memchr(text.at, '\t', span_length(text));
    return tab && tab - text.at > CITATION_HEAD + CITATION_BCI && tab + 1 < text.end &&
           has_group(text.at, "0x") && has_group(text.at + 2 + GROUP_DIGITS, "->[0x") &&
           text.at[CITATION_HEAD - 1] == ']' && has_group(tab - CITATION_BCI, ":0x") &&
           (tab[1] == '[' || (tab[1] == 'L' && text.end[-1] == ';'));
}

void citation_split(struct span line, char **site, char **type)
{
    const char *tab = memchr(line.at, '\t', span_length(line));
    const char *name = line.at + CITATION_HEAD;
    uint64_t index;
    read_group(tab - GROUP_DIGITS, &index);
    g_autofree char *method = g_utf8_make_valid(name, tab - CITATION_BCI - name);
    *site = g_strdup_printf("%s:%d", method, (int32_t)index);
    *type = g_utf8_make_valid(tab + 1, line.end - tab - 1);
}

HOT_INLINE void read_line(struct span text, const char *origin, unsigned word_bytes,
                          struct trace_line *line)
{
    while (text.at < text.end && (text.end[-1] == '\r' || text.end[-1] == ' '))
        text.end--;
    size_t length = span_length(text);
    if (length > 0 && read_record(text, word_bytes, line))
        return;
    *line = (struct trace_line){{(uint64_t)(text.at - origin), length}, .kind = TRACE_TEXT};
    if (length == 0) {
        line->kind = TRACE_BLANK;
    } else if (is_citation(text)) {
        line->kind = TRACE_CITATION;
        line->numbers[2] = XXH3_64bits(text.at + CITATION_HEAD, length - CITATION_HEAD);
    } else if (length == 3 && (memcmp(text.at, "GCB", 3) == 0 || memcmp(text.at, "GCE", 3) == 0)) {
        line->kind = TRACE_UNUSED;
    }
}

/* Numbers have a fixed width, so a last record that is cut short is never read as one. */
struct trace_lines trace_lines_read(struct span text, unsigned word_bytes)
{
    size_t capacity = span_length(text) / TYPICAL_LINE_BYTES + 1;
    struct trace_lines out = {.lines = g_new(struct trace_line, capacity)};
    const char *origin = text.at;
    for (struct span line; span_take_line(&text, &line);) {
        if (out.count == capacity)
            out.lines = g_renew(struct trace_line, out.lines, capacity *= 2);
        read_line(line, origin, word_bytes, &out.lines[out.count]);
        if (line.end == text.end && out.lines[out.count].kind == TRACE_TEXT)
            break;
        bool is_blank = out.lines[out.count].kind == TRACE_BLANK;
        out.blank_count += is_blank;
        out.count += !is_blank;
    }
    return out;
}

unsigned trace_word_bytes(struct span text)
{
    for (struct span line; span_take_line(&text, &line);) {
        for (unsigned word_bytes = 4; word_bytes <= 8; word_bytes *= 2) {
            struct trace_line read;
            read_line(line, line.at, word_bytes, &read);
            if (read.kind == TRACE_BOOT || read.kind == TRACE_ALLOCATION)
                return word_bytes;
        }
    }
    return 0;
}
