#include "index/filter/quantity.h"

#include "index/query/moment.h"

#include <inttypes.h>
#include <math.h>

enum {
    /* A plain number of fewer digits is more likely an offset that lacks its unit. */
    RAW_TS_DIGITS = 10,
    NANOSECONDS_PER_SECOND = 1000000000
};

/* A suffix multiplies by a power of two and a power of ten, so that nothing is rounded twice. */
static const struct suffix {
    const char *text;
    enum unit unit;
    int twos, tens;
} suffixes[] = {{"B", UNIT_BYTES, 0, 0},    {"k", UNIT_BYTES, 10, 0},  {"kB", UNIT_BYTES, 10, 0},
                {"KiB", UNIT_BYTES, 10, 0}, {"M", UNIT_BYTES, 20, 0},  {"MB", UNIT_BYTES, 20, 0},
                {"MiB", UNIT_BYTES, 20, 0}, {"G", UNIT_BYTES, 30, 0},  {"GB", UNIT_BYTES, 30, 0},
                {"GiB", UNIT_BYTES, 30, 0}, {"T", UNIT_BYTES, 40, 0},  {"TB", UNIT_BYTES, 40, 0},
                {"TiB", UNIT_BYTES, 40, 0}, {"bit", UNIT_BITS, 0, 0},  {"kbit", UNIT_BITS, 0, 3},
                {"Mbit", UNIT_BITS, 0, 6},  {"Gbit", UNIT_BITS, 0, 9}, {"Hz", UNIT_HERTZ, 0, 0},
                {"kHz", UNIT_HERTZ, 0, 3},  {"MHz", UNIT_HERTZ, 0, 6}, {"GHz", UNIT_HERTZ, 0, 9},
                {"%", UNIT_FRACTION, 0, -2}};

static bool unit_is_rate(enum unit unit)
{
    return unit == UNIT_BYTES_PER_SECOND || unit == UNIT_BITS_PER_SECOND;
}

static const struct suffix *find_suffix(const char *text, bool may_be_rate)
{
    size_t length = strlen(text) - (may_be_rate && g_str_has_suffix(text, "/s") ? 2 : 0);
    for (const struct suffix *at = suffixes; at < suffixes + G_N_ELEMENTS(suffixes); at++)
        if (strlen(at->text) == length && g_ascii_strncasecmp(at->text, text, length) == 0)
            return at;
    return NULL;
}

bool quantity_is_unit(const char *word)
{
    g_autofree char *span = g_strconcat("1", word, NULL);
    int64_t nanoseconds;
    return find_suffix(word, true) || (!g_ascii_isdigit(*word) && span_parse(span, &nanoseconds));
}

/* The suffix as it applies to a field of this unit. False if it does not. */
static bool read_suffix(const char *text, enum unit unit, struct suffix *result)
{
    *result = (struct suffix){0};
    const struct suffix *suffix = find_suffix(text, unit_is_rate(unit));
    if (!suffix)
        return !*text;
    *result = *suffix;
    bool is_size = suffix->unit == UNIT_BYTES || suffix->unit == UNIT_BITS;
    bool counts_bits = unit == UNIT_BITS || unit == UNIT_BITS_PER_SECOND;
    if (is_size && (counts_bits || unit == UNIT_BYTES || unit_is_rate(unit))) {
        result->twos += 3 * (counts_bits - (suffix->unit == UNIT_BITS));
        return true;
    }
    /* Applications often leave the unit off their sizes. */
    return suffix->unit == unit ||
           (unit == UNIT_NONE && suffix->unit == UNIT_BYTES && strchr(suffix->text, 'B'));
}

static bool parse_magnitude(const char *text, enum unit unit, long double *magnitude)
{
    guint64 whole;
    if (g_ascii_strncasecmp(text, "0x", 2) == 0) {
        bool is_valid = g_ascii_string_to_unsigned(text + 2, 16, 0, UINT64_MAX, &whole, NULL);
        *magnitude = is_valid ? (long double)whole : 0;
        return is_valid;
    }
    char *end;
    g_ascii_strtod(text, &end);
    struct suffix suffix;
    if (end == text || !(g_ascii_isdigit(*text) || *text == '.') ||
        !read_suffix(end + (*end == ' '), unit, &suffix))
        return false;
    g_autofree char *digits = g_strndup(text, (size_t)(end - text));
    g_autofree char *scaled =
        suffix.tens ? g_strdup_printf("%se%d", digits, suffix.tens) : g_strdup(digits);
    if (g_ascii_string_to_unsigned(scaled, 10, 0, UINT64_MAX, &whole, NULL))
        *magnitude = (long double)whole;
    else if (*magnitude = g_ascii_strtod(scaled, &end), *end)
        return false;
    *magnitude = ldexpl(*magnitude, suffix.twos);
    return true;
}

static bool parse_number(const char *text, const struct field *field, long double *quantity)
{
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    bool is_span = unit_is_span(field->unit);
    int64_t nanoseconds;
    if (g_ascii_strcasecmp(text, is_span ? "forever" : "inf") == 0)
        *quantity = INFINITY;
    else if (is_span && span_parse(text, &nanoseconds))
        *quantity = (long double)nanoseconds;
    else if (!parse_magnitude(text, field->unit, quantity))
        return false;
    if (field_is_real(field))
        *quantity = (double)*quantity;
    *quantity *= is_negative ? -1 : 1;
    return true;
}

bool quantity_parse(const char *text, const struct field *field, const struct snapshot *snapshot,
                    GTimeZone *zone, long double *quantity)
{
    if (field->kind == FIELD_BOOLEAN) {
        *quantity = g_ascii_strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
        return *quantity > 0 || g_ascii_strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
    }
    if (!unit_is_moment(field->unit))
        return parse_number(text, field, quantity);
    struct moment moment;
    if (!moment_parse(text, &moment, NULL))
        return strlen(text) >= RAW_TS_DIGITS && parse_number(text, field, quantity);
    *quantity = (long double)moment_resolve(moment, snapshot, zone);
    return moment_check(moment, snapshot, NULL);
}

const char *quantity_expectation(const struct field *field)
{
    if (field->kind == FIELD_BOOLEAN)
        return "true or false";
    if (unit_is_moment(field->unit))
        return "a time such as 90s, -10s, 14:03:07 or 2026-03-01T14:03:07Z (in a GCTrace, 25MB)";
    if (unit_is_span(field->unit))
        return "a duration such as 10ms (ns, us, ms, s, m, h, d)";
    if (unit_is_rate(field->unit))
        return "a rate such as 10MB/s or 100Mbit/s";
    if (field->unit == UNIT_BYTES || field->unit == UNIT_BITS)
        return "a size such as 64kB (B, kB, MB, GB, TB)";
    if (field->unit == UNIT_HERTZ)
        return "a frequency such as 2.4GHz";
    return field->unit == UNIT_FRACTION ? "a share such as 90% or 0.9" : "a number";
}

bool quantity_is_unsigned(const struct field *field)
{
    bool is_time = unit_is_span(field->unit) || unit_is_moment(field->unit);
    return field->kind == FIELD_BOOLEAN || (field->kind == FIELD_UNSIGNED && !is_time);
}

long double quantity_of(struct value value)
{
    if (field_is_real(value.field))
        return value_real(value);
    if (value.field->kind == FIELD_BOOLEAN)
        return value.bits != 0;
    if (quantity_is_unsigned(value.field))
        return (long double)value.bits;
    return value_is_forever(value) ? INFINITY : (long double)value_integer(value);
}

static void append_span(GString *out, int64_t number)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; number % 1000 == 0 && unit + 1 < G_N_ELEMENTS(units); unit++)
        number /= 1000;
    /* A span's magnitude saturates one short of INT64_MIN; a plain number does not. */
    g_string_append_printf(out, "%" PRId64 "%s", number, number == INT64_MIN ? "" : units[unit]);
}

static void append_moment(GString *out, int64_t ts)
{
    if (ts < 0) {
        g_string_append_printf(out, "%0*" PRId64, RAW_TS_DIGITS, ts);
        return;
    }
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(ts / NANOSECONDS_PER_SECOND);
    g_autofree char *seconds = g_date_time_format(time, "%Y-%m-%dT%H:%M:%S");
    g_string_append_printf(out, "%s.%09" PRId64 "Z", seconds, ts % NANOSECONDS_PER_SECOND);
}

void quantity_append(GString *out, struct value value)
{
    const struct field *field = value.field;
    if (field->kind == FIELD_BOOLEAN)
        g_string_append(out, value.bits ? "true" : "false");
    else if (field_is_real(field))
        append_shortest_real(out, value_real(value), field->kind == FIELD_FLOAT);
    else if (value_is_forever(value))
        g_string_append(out, "forever");
    else if (unit_is_span(field->unit))
        append_span(out, value_integer(value));
    else if (unit_is_moment(field->unit))
        append_moment(out, value_integer(value));
    else if (!quantity_is_unsigned(field))
        g_string_append_printf(out, "%" PRId64, value_integer(value));
    else if (field->unit == UNIT_ADDRESS)
        g_string_append_printf(out, "0x%" PRIx64, value.bits);
    else
        g_string_append_printf(out, "%" PRIu64, value.bits);
}
