#include "viewer/output/iso_time.h"

#include "index/text/append.h"

#include <stdlib.h>
#include <time.h>

/* A time in seconds need not fit in nanoseconds, so the two parts are kept apart. */
struct split_time {
    int64_t seconds, nanoseconds; /* both have the time's sign */
};

static struct split_time split(struct value value)
{
    int64_t number = (int64_t)value.bits;
    int64_t unit = value_integer((struct value){value.field, 1});
    if (unit == 1)
        return (struct split_time){number / SECOND, number % SECOND};
    return (struct split_time){number / (SECOND / unit), number % (SECOND / unit) * unit};
}

/* Nine digits, less the zeros at the end that make whole groups of `step`, 10 or 1000. */
static void append_fraction(GString *out, uint64_t nanoseconds, uint64_t step)
{
    size_t digits = 9;
    if (nanoseconds == 0)
        return;
    for (; nanoseconds % step == 0; nanoseconds /= step)
        digits -= step == 10 ? 1 : 3;
    append_string(out, ".");
    append_digits(out, nanoseconds, digits);
}

static void append_span_part(GString *out, int64_t count, const char *letter)
{
    if (count != 0) {
        append_integer(out, count);
        append_string(out, letter);
    }
}

void append_iso_span(GString *out, struct value value)
{
    struct split_time span = split(value);
    if ((int64_t)value.bits == INT64_MIN)
        span = (struct split_time){INT64_MIN, 0};
    else if (value_is_forever(value))
        span = (struct split_time){INT64_MAX, SECOND - 1};
    append_string(out, "PT");
    append_span_part(out, span.seconds / 3600, "H");
    append_span_part(out, span.seconds / 60 % 60, "M");
    if (span.seconds % 60 == 0 && span.nanoseconds == 0 && span.seconds != 0)
        return;
    if ((int64_t)value.bits < 0)
        append_string(out, "-");
    append_digits(out, (uint64_t)llabs(span.seconds % 60), 1);
    append_fraction(out, (uint64_t)llabs(span.nanoseconds), 10);
    append_string(out, "S");
}

static void append_minute(GString *out, int64_t number, struct iso_minute *minute)
{
    if (minute->number != number || !minute->text[0]) {
        struct tm parts;
        gmtime_r(&(time_t){number * 60}, &parts);
        int year = parts.tm_year + 1900;
        const char *sign = year < 0 ? "-" : year > 9999 ? "+" : "";
        g_snprintf(minute->text, sizeof minute->text, "%s%04d-%02d-%02dT%02d:%02d", sign, abs(year),
                   parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min);
        minute->number = number;
    }
    append_string(out, minute->text);
}

static void append_sixtieths(GString *out, int64_t count)
{
    append_string(out, ":");
    append_digits(out, (uint64_t)count, 2);
}

static void append_offset(GString *out, int32_t east)
{
    int64_t seconds = llabs(east);
    append_bytes(out, east == 0 ? "Z" : east < 0 ? "-" : "+", 1);
    if (east == 0)
        return;
    append_digits(out, (uint64_t)seconds / 3600, 2);
    append_sixtieths(out, seconds / 60 % 60);
    if (seconds % 60 != 0)
        append_sixtieths(out, seconds % 60);
}

void append_iso_moment(GString *out, struct value value, const struct time_style *style,
                       struct iso_minute *minute)
{
    if ((int64_t)value.bits == INT64_MIN) {
        append_string(out, "-999999999-01-01T00:00+18:00");
        return;
    }
    struct split_time moment = split(value);
    int32_t east = time_style_offset(style, value_integer(value));
    int64_t local = moment.seconds - (moment.nanoseconds < 0) + east;
    int64_t second = (local % 60 + 60) % 60;
    append_minute(out, (local - second) / 60, minute);
    if (second != 0 || moment.nanoseconds != 0)
        append_sixtieths(out, second);
    append_fraction(out, (uint64_t)(moment.nanoseconds + SECOND) % SECOND, 1000);
    append_offset(out, east);
}
