/* Reads words and numbers from either end of a stretch of a line. A failed read takes nothing. */
#pragma once

#include "parser/cursor.h"

#define MILLISECOND_NS INT64_C(1000000)
#define SECOND_NS INT64_C(1000000000)

enum {
    /* Numbers are refused past this many digits, so that sums of a few never overflow. */
    DIGIT_LIMIT = 18,
    FRACTION_DIGITS = 9
};

/* There is slack after `end`, as for a cursor. */
struct span {
    const char *at, *end;
};

/* Makes the string fit to be a span: see struct span. */
static inline struct span span_of_string(GString *string)
{
    size_t length = string->len;
    memset(g_string_set_size(string, length + CURSOR_SLACK)->str + length, 0, CURSOR_SLACK);
    return (struct span){g_string_truncate(string, length)->str, string->str + length};
}

static inline size_t span_length(struct span span)
{
    return (size_t)(span.end - span.at);
}

static inline bool span_is_empty(struct span span)
{
    return span.at == span.end;
}

/* The first and the last character; NUL if there is none. */
static inline char span_first(struct span span)
{
    return span_is_empty(span) ? '\0' : *span.at;
}

static inline char span_last(struct span span)
{
    return span_is_empty(span) ? '\0' : span.end[-1];
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* These are always inlined so that comparing with a literal needs no call. */
G_ALWAYS_INLINE static inline bool span_starts(struct span span, const char *word)
{
    return span_length(span) >= strlen(word) && memcmp(span.at, word, strlen(word)) == 0;
}

G_ALWAYS_INLINE static inline bool span_take(struct span *span, const char *word)
{
    if (!span_starts(*span, word))
        return false;
    span->at += strlen(word);
    return true;
}

G_ALWAYS_INLINE static inline bool span_drop(struct span *span, const char *word)
{
    size_t length = strlen(word);
    if (span_length(*span) < length || memcmp(span->end - length, word, length) != 0)
        return false;
    span->end -= length;
    return true;
}

static inline bool span_equals(struct span span, const char *word)
{
    return span_take(&span, word) && span_is_empty(span);
}

/* Moves to just after the first `word`. */
static inline bool span_take_through(struct span *span, const char *word)
{
    const char *found = memmem(span->at, span_length(*span), word, strlen(word));
    if (found)
        span->at = found + strlen(word);
    return found != NULL;
}

/* Takes what comes before the first `stop`, and that too. */
static inline bool span_take_until(struct span *span, char stop, struct span *taken)
{
    const char *found = memchr(span->at, stop, span_length(*span));
    if (!found)
        return false;
    *taken = (struct span){span->at, found};
    span->at = found + 1;
    return true;
}

/* Drops what comes after the last `stop`, and that too. */
static inline bool span_drop_until(struct span *span, char stop, struct span *dropped)
{
    const char *found = memrchr(span->at, stop, span_length(*span));
    if (!found)
        return false;
    *dropped = (struct span){found + 1, span->end};
    span->end = found;
    return true;
}

static inline void span_take_spaces(struct span *span)
{
    while (span_first(*span) == ' ')
        span->at++;
}

static inline void span_drop_spaces(struct span *span)
{
    while (span_last(*span) == ' ')
        span->end--;
}

/* Letters, digits and underscores; there may be none. */
static inline struct span span_drop_name(struct span *span)
{
    const char *end = span->end;
    while (g_ascii_isalnum(span_last(*span)) || span_last(*span) == '_')
        span->end--;
    return (struct span){span->end, end};
}

static inline int64_t power_of_ten(size_t exponent)
{
    static const int64_t powers[] = {1,      10,      100,      1000,      10000,
                                     100000, 1000000, 10000000, 100000000, 1000000000};
    return powers[exponent];
}

/* Takes up to eight digits at once, so that the length of a number costs no branch. */
G_ALWAYS_INLINE static inline size_t span_take_digits(struct span *span, uint64_t *number)
{
    uint64_t word = load_little_endian((const uint8_t *)span->at) ^ UINT64_C(0x3030303030303030);
    uint64_t others = (word | (word + UINT64_C(0x7676767676767676))) & VARINT_MORE_BITS;
    size_t count = MIN(others ? (size_t)__builtin_ctzll(others) / 8 : 8, span_length(*span));
    if (count == 0)
        return 0;
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *number = *number * (uint64_t)power_of_ten(count) + (uint32_t)(word * 10000 + (word >> 32));
    span->at += count;
    return count;
}

G_ALWAYS_INLINE static inline bool span_take_integer(struct span *span, int64_t *integer)
{
    struct span rest = *span;
    uint64_t number = 0;
    size_t count = span_take_digits(&rest, &number);
    while (is_digit(span_first(rest)))
        count += span_take_digits(&rest, &number);
    if (count == 0 || count > DIGIT_LIMIT)
        return false;
    span->at = rest.at;
    *integer = (int64_t)number;
    return true;
}

/* A point or a comma and up to nine digits, as billionths. */
G_ALWAYS_INLINE static inline bool span_take_fraction(struct span *span, int64_t *billionths)
{
    if (span_first(*span) != '.' && span_first(*span) != ',')
        return false;
    struct span rest = {span->at + 1, span->end};
    int64_t digits;
    if (!span_take_integer(&rest, &digits) || rest.at - span->at > 1 + FRACTION_DIGITS)
        return false;
    *billionths = digits * power_of_ten(1 + FRACTION_DIGITS - (size_t)(rest.at - span->at));
    span->at = rest.at;
    return true;
}

/* A number with a fraction, times `unit`, which is at most 2^30. */
G_ALWAYS_INLINE static inline bool span_take_decimal(struct span *span, int64_t unit,
                                                     int64_t *product)
{
    struct span rest = {span->at, span->end};
    int64_t whole;
    int64_t fraction;
    if (!span_take_integer(&rest, &whole) || whole >= SECOND_NS ||
        !span_take_fraction(&rest, &fraction))
        return false;
    *product = whole * unit + (unit == SECOND_NS ? fraction : fraction * unit / SECOND_NS);
    span->at = rest.at;
    return true;
}

/* The digits, points and commas at the end, without commas that only come before them. */
static inline struct span span_drop_number(struct span *span)
{
    const char *end = span->end;
    while (is_digit(span_last(*span)) || span_last(*span) == '.' || span_last(*span) == ',')
        span->end--;
    while (span->end < end && !is_digit(*span->end))
        span->end++;
    return (struct span){span->end, end};
}

static inline bool span_drop_decimal(struct span *span, int64_t unit, int64_t *product)
{
    struct span rest = *span;
    struct span number = span_drop_number(&rest);
    int64_t value;
    if (!span_take_decimal(&number, unit, &value) || !span_is_empty(number))
        return false;
    *product = value;
    *span = rest;
    return true;
}
