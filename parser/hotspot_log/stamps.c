#include "parser/hotspot_log/stamps.h"

#define LEAST_EPOCH_MILLISECONDS INT64_C(1000000000000)

enum {
    DATE_LENGTH = sizeof "2027-01-02T08:10:03.363+0100" - 1,
    LAST_YEAR = 2100,
    DAYS_BEFORE_1970 = 719468, /* from the first of March of year 0 */
    DAY_SECONDS = 24 * 60 * 60
};

/* Two digits, or a number so far below zero that any sum with it is too. */
static inline int two_digits(const char *at)
{
    return is_digit(at[0]) && is_digit(at[1]) ? (at[0] - '0') * 10 + (at[1] - '0') : -100000;
}

/* GDateTime would allocate for each line. Years are counted from March, leap day last. */
static int64_t days_since_1970(int year, int month, int day)
{
    year -= month <= 2;
    int day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - DAYS_BEFORE_1970;
}

static inline bool is_between(int number, int least, int greatest)
{
    return number >= least && number <= greatest;
}

static bool take_zone(struct span *span, int32_t *offset)
{
    *offset = 0;
    if (span_take(span, "Z"))
        return true;
    char sign = span_first(*span);
    if (sign != '+' && sign != '-')
        return false;
    size_t length = span->at[3] == ':' ? sizeof "+01:00" - 1 : sizeof "+0100" - 1;
    int minutes = two_digits(span->at + 1) * 60 + two_digits(span->at + length - 2);
    if (span_length(*span) < length || minutes < 0)
        return false;
    *offset = (sign == '-' ? -minutes : minutes) * 60;
    span->at += length;
    return true;
}

bool stamp_take_date(struct span *span, int64_t *wall, int32_t *zone_offset)
{
    const char *at = span->at;
    if (span_length(*span) < sizeof "2027-01-02T08:10:03" || at[4] != '-' || at[10] != 'T')
        return false;
    int year = two_digits(at) * 100 + two_digits(at + 2);
    int month = two_digits(at + 5);
    int day = two_digits(at + 8);
    int second = (two_digits(at + 11) * 60 + two_digits(at + 14)) * 60 + two_digits(at + 17);
    struct span rest = {at + sizeof "2027-01-02T08:10:03" - 1, span->end};
    int64_t fraction = 0;
    span_take_fraction(&rest, &fraction);
    int32_t offset;
    if (!is_between(year, 1971, LAST_YEAR) || !is_between(month, 1, 12) ||
        !is_between(day, 1, 31) || !is_between(second, 0, DAY_SECONDS) ||
        !take_zone(&rest, &offset))
        return false;
    int64_t seconds = days_since_1970(year, month, day) * DAY_SECONDS + second - offset;
    *wall = seconds * SECOND_NS + fraction;
    *zone_offset = offset;
    *span = rest;
    return true;
}

/* The JVM writes decorators in this order, whatever order they were asked for in. */
enum decorator {
    DECORATOR_NONE,
    DECORATOR_DATE,
    DECORATOR_SECONDS,
    DECORATOR_MILLISECONDS,
    DECORATOR_NANOSECONDS,
    DECORATOR_OTHER /* host, ids, level and tags */
};

struct decorators {
    struct stamp *stamp;
    unsigned nanosecond_count;
    int64_t last_nanoseconds;
};

static enum decorator classify(struct span field)
{
    if (!is_digit(span_first(field)))
        return DECORATOR_OTHER;
    if (span_length(field) == DATE_LENGTH && field.at[10] == 'T')
        return DECORATOR_DATE;
    if (span_drop(&field, "ns"))
        return DECORATOR_NANOSECONDS;
    if (span_drop(&field, "ms"))
        return DECORATOR_MILLISECONDS;
    return span_last(field) == 's' ? DECORATOR_SECONDS : DECORATOR_OTHER;
}

static void read_milliseconds(struct stamp *stamp, int64_t number)
{
    if (number < LEAST_EPOCH_MILLISECONDS)
        stamp->uptime = number * MILLISECOND_NS;
    else if (number < TS_GREATEST / MILLISECOND_NS)
        stamp->wall = number * MILLISECOND_NS;
}

static void read_decorator(struct decorators *read, enum decorator kind, struct span field)
{
    struct stamp *stamp = read->stamp;
    int64_t number;
    if (kind == DECORATOR_DATE) {
        stamp_take_date(&field, &stamp->wall, &stamp->zone_offset);
    } else if (kind == DECORATOR_SECONDS) {
        span_take_decimal(&field, SECOND_NS, &stamp->uptime);
    } else if (is_digit(span_first(field)) && span_take_integer(&field, &number)) {
        if (kind == DECORATOR_MILLISECONDS)
            read_milliseconds(stamp, number);
        else if (kind == DECORATOR_NANOSECONDS && read->nanosecond_count++ == 0)
            read->last_nanoseconds = number;
        else if (span_is_empty(field))
            *(stamp->writer == ABSENT ? &stamp->writer : &stamp->pid) = number;
    }
}

static void drop_decorators(struct span *before, struct stamp *stamp)
{
    struct decorators read = {.stamp = stamp};
    struct span rest = *before;
    struct span field;
    for (enum decorator latest = DECORATOR_OTHER;
         span_drop(&rest, "]") && span_drop_until(&rest, '[', &field); *before = rest) {
        enum decorator kind = DECORATOR_OTHER;
        if (is_digit(span_first(field))) {
            span_drop_spaces(&field);
            kind = classify(field);
        }
        if (kind > latest)
            break;
        read_decorator(&read, kind, field);
        latest = kind;
    }
    /* A lone count of nanoseconds may have any origin, so it serves only for want of better. */
    if (read.nanosecond_count > 1 ||
        (read.nanosecond_count == 1 && stamp->uptime == ABSENT && stamp->wall == ABSENT))
        stamp->uptime = read.last_nanoseconds;
}

/* Threads write these without locking, so one that runs into other digits is not believed. */
static void drop_old_stamps(struct span *before, struct stamp *stamp)
{
    struct span rest = *before;
    int64_t uptime;
    if (span_drop(&rest, ":") && span_drop_decimal(&rest, SECOND_NS, &uptime) &&
        span_last(rest) != '+' && span_last(rest) != '-' && span_last(rest) != ':') {
        stamp->uptime = uptime;
        span_drop_spaces(&rest);
        *before = rest;
    }
    rest = *before;
    stamp->follows_text = stamp->uptime != ABSENT && !span_is_empty(rest) && span_last(rest) != ':';
    if (!span_drop(&rest, ":") || span_length(rest) < DATE_LENGTH)
        return;
    struct span date = {rest.end - DATE_LENGTH, rest.end};
    if (stamp_take_date(&date, &stamp->wall, &stamp->zone_offset))
        before->end = rest.end - DATE_LENGTH;
}

void stamp_drop(struct span *before, struct stamp *stamp)
{
    if (span_last(*before) != ' ')
        return;
    span_drop_spaces(before);
    if (span_last(*before) == ']')
        drop_decorators(before, stamp);
    else
        drop_old_stamps(before, stamp);
}
