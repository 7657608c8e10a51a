#include "index/query/moment.h"

#include "index/model/value.h"

#define SECOND INT64_C(1000000000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define DIGITS "0123456789"

static int64_t saturating_multiply(int64_t number, int64_t positive)
{
    int64_t product;
    if (!__builtin_mul_overflow(number, positive, &product))
        return product;
    return number > 0 ? INT64_MAX : INT64_MIN;
}

static bool take(const char **at, char wanted)
{
    bool is_there = **at == wanted;
    *at += is_there;
    return is_there;
}

/* Reads the digits after a decimal point as a part of `whole`. */
static int64_t take_fraction(const char **at, int64_t whole)
{
    const char *first = *at;
    *at += strspn(*at, DIGITS);
    int64_t part = 0;
    for (const char *digit = *at; digit > first; digit--)
        part = (part + (digit[-1] - '0') * whole) / 10;
    return part;
}

/* Passes "12", "1.5" or ".5" and a space after it. False if there is no digit. */
static bool take_number(const char **at)
{
    const char *start = *at;
    *at += strspn(*at, DIGITS);
    bool has_point = take(at, '.');
    *at += strspn(*at, DIGITS);
    bool has_digits = *at - start > has_point;
    take(at, ' ');
    return has_digits;
}

/* The number that take_number() passed, times `unit`. */
static int64_t scale_number(const char *number, int64_t unit)
{
    int64_t whole = saturating_multiply(g_ascii_strtoll(number, NULL, 10), unit);
    number += strspn(number, DIGITS);
    return saturating_add(whole, take(&number, '.') ? take_fraction(&number, unit) : 0);
}

static int64_t take_unit(const char **at)
{
    static const struct {
        const char *name;
        int64_t nanoseconds;
    } units[] = {{"ns", 1},     {"us", 1000},  {"µs", 1000}, {"ms", 1000000}, {"min", MINUTE},
                 {"s", SECOND}, {"m", MINUTE}, {"h", HOUR},  {"d", DAY}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_str_has_prefix(*at, units[i].name)) {
            *at += strlen(units[i].name);
            return units[i].nanoseconds;
        }
    }
    return 0;
}

bool span_parse(const char *text, int64_t *nanoseconds)
{
    *nanoseconds = 0;
    if (strcmp(text, "0") == 0)
        return true;
    do {
        const char *number = text;
        int64_t unit = take_number(&text) ? take_unit(&text) : 0;
        if (!unit)
            return false;
        *nanoseconds = saturating_add(*nanoseconds, scale_number(number, unit));
        take(&text, ' ');
    } while (*text);
    return true;
}

/* Reads from `fewest` to `most` digits; -1 if they are not there. */
static int take_digits(const char **at, int fewest, int most)
{
    int number = 0;
    int count = 0;
    for (; count < most && g_ascii_isdigit(**at); count++)
        number = number * 10 + *(*at)++ - '0';
    return count < fewest ? -1 : number;
}

static bool take_time_of_day(const char **at, int64_t *nanoseconds)
{
    int hour = take_digits(at, 1, 2);
    int minute = take(at, ':') ? take_digits(at, 2, 2) : -1;
    bool has_seconds = take(at, ':');
    int second = has_seconds ? take_digits(at, 2, 2) : 0;
    int64_t fraction = has_seconds && take(at, '.') ? take_fraction(at, SECOND) : 0;
    *nanoseconds = hour * HOUR + minute * MINUTE + second * SECOND + fraction;
    return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60;
}

static bool take_date(const char **at, int64_t *nanoseconds)
{
    int year = take_digits(at, 4, 4);
    int month = take(at, '-') ? take_digits(at, 2, 2) : -1;
    int day = take(at, '-') ? take_digits(at, 2, 2) : -1;
    g_autoptr(GDateTime) midnight = g_date_time_new_utc(year, month, day, 0, 0, 0);
    if (midnight)
        *nanoseconds = saturating_multiply(g_date_time_to_unix(midnight), SECOND);
    return midnight != NULL;
}

/* Takes "Z", "+02", "+0200" or "+02:00". */
static bool take_zone(const char **at, int64_t *east)
{
    *east = 0;
    if (take(at, 'Z'))
        return true;
    bool is_west = take(at, '-');
    int hours = is_west || take(at, '+') ? take_digits(at, 2, 2) : -1;
    int minutes = take(at, ':') || **at ? take_digits(at, 2, 2) : 0;
    *east = (hours * HOUR + minutes * MINUTE) * (is_west ? -1 : 1);
    return hours >= 0 && hours < 24 && minutes >= 0 && minutes < 60;
}

static bool parse_date_and_time(const char *text, struct moment *moment)
{
    int64_t midnight;
    int64_t time = 0;
    int64_t east = 0;
    if (!take_date(&text, &midnight))
        return false;
    if (*text && !((take(&text, 'T') || take(&text, ' ')) && take_time_of_day(&text, &time)))
        return false;
    moment->kind = *text ? MOMENT_ABSOLUTE : MOMENT_LOCAL;
    if (*text && !take_zone(&text, &east))
        return false;
    moment->nanoseconds = saturating_add(midnight, time - east);
    return !*text;
}

/* Takes "4096B", "64kB" or "1.5 MiB". All count in powers of 1024. */
static bool size_parse(const char *text, int64_t *bytes)
{
    static const char prefixes[] = "KMGT";
    const char *number = text;
    take_number(&text);
    const char *prefix = *text ? strchr(prefixes, g_ascii_toupper(*text)) : NULL;
    int64_t unit = prefix ? INT64_C(1) << 10 * (prefix - prefixes + 1) : 1;
    text += prefix ? 1 + (text[1] == 'i') : 0;
    *bytes = scale_number(number, unit);
    return g_ascii_isdigit(*number) && g_ascii_strcasecmp(text, "B") == 0;
}

bool moment_check(struct moment moment, const struct snapshot *snapshot, GError **error)
{
    bool fits = moment.nanoseconds == 0 || (moment.kind == MOMENT_ABSOLUTE && !moment.is_in_bytes);
    for (unsigned i = 0; i < snapshot->trace_count; i++)
        fits |= snapshot->traces[i].clock == CLOCK_NONE ||
                (snapshot->traces[i].clock == CLOCK_BYTES) == moment.is_in_bytes;
    if (fits || snapshot->trace_count == 0)
        return true;
    return fail(error, TINE_ERROR_USAGE, "%s",
                moment.is_in_bytes ? "this trace's clock counts time, not bytes; write 90s or -10s"
                                   : "this trace's clock counts bytes allocated; write 25MB, +1MB "
                                     "from the start or -1MB from the end");
}

bool moment_parse(const char *text, struct moment *moment, GError **error)
{
    bool has_sign = *text == '-' || *text == '+';
    moment->kind = *text == '-' ? MOMENT_FROM_END : MOMENT_FROM_START;
    moment->is_in_bytes = size_parse(text + has_sign, &moment->nanoseconds);
    if (moment->is_in_bytes) {
        moment->kind = has_sign ? moment->kind : MOMENT_ABSOLUTE;
        return true;
    }
    if (span_parse(text + has_sign, &moment->nanoseconds))
        return true;
    const char *rest = text;
    moment->kind = MOMENT_TIME_OF_DAY;
    return (take_time_of_day(&rest, &moment->nanoseconds) && !*rest) ||
           parse_date_and_time(text, moment) ||
           fail(error, TINE_ERROR_USAGE,
                "not a time; write 90s or 1m30s from the start, -10s from the end, 14:03:07, or "
                "2026-03-01T14:03:07Z");
}

/* How far the zone's clocks are ahead of UTC at `time`, which is local or universal. */
static int64_t zone_lead(const struct snapshot *snapshot, GTimeZone *zone, GTimeType type,
                         int64_t time)
{
    if (!zone)
        return snapshot->zone_offset * SECOND;
    gint64 seconds = time / SECOND;
    return g_time_zone_get_offset(zone, g_time_zone_adjust_time(zone, type, &seconds)) * SECOND;
}

static int64_t from_local(const struct snapshot *snapshot, GTimeZone *zone, int64_t local)
{
    return saturating_add(local, -zone_lead(snapshot, zone, G_TIME_TYPE_STANDARD, local));
}

static int64_t resolve_time_of_day(int64_t time, const struct snapshot *snapshot, GTimeZone *zone)
{
    int64_t start = snapshot->start_ts;
    int64_t local_start = start + zone_lead(snapshot, zone, G_TIME_TYPE_UNIVERSAL, start);
    int64_t local_next = local_start + ((time - local_start) % DAY + DAY) % DAY;
    int64_t next = from_local(snapshot, zone, local_next);
    int64_t previous = from_local(snapshot, zone, local_next - DAY);
    return next - snapshot->end_ts <= start - previous ? next : previous;
}

int64_t moment_resolve(struct moment moment, const struct snapshot *snapshot, GTimeZone *zone)
{
    switch (moment.kind) {
    case MOMENT_FROM_START:
        return saturating_add(snapshot->start_ts, moment.nanoseconds);
    case MOMENT_FROM_END:
        return saturating_add(snapshot->end_ts, -moment.nanoseconds);
    case MOMENT_TIME_OF_DAY:
        return resolve_time_of_day(moment.nanoseconds, snapshot, zone);
    case MOMENT_LOCAL:
        return from_local(snapshot, zone, moment.nanoseconds);
    case MOMENT_ABSOLUTE:
        break;
    }
    return moment.nanoseconds;
}
