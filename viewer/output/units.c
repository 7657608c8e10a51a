#include "viewer/output/units.h"

#include "index/model/describe.h"
#include "viewer/output/safe_text.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

GTimeZone *time_zone_named(const char *name)
{
    if (g_ascii_strcasecmp(name, "local") == 0)
        return g_time_zone_new_local();
    if (g_ascii_strcasecmp(name, "UTC") == 0)
        return g_time_zone_new_utc();
    return *name ? g_time_zone_new_identifier(name) : NULL;
}

struct time_style time_style_of(const struct snapshot *snapshot, GTimeZone *zone)
{
    struct time_style style = {.zone = zone, .zone_offset = snapshot->zone_offset};
    for (unsigned i = 0; i < snapshot->trace_count && style.clock != CLOCK_WALL; i++)
        if (snapshot->traces[i].clock != CLOCK_NONE)
            style.clock = snapshot->traces[i].clock;
    return style;
}

int32_t time_style_offset(const struct time_style *style, int64_t ts)
{
    if (!style->zone)
        return style->zone_offset;
    int interval = g_time_zone_find_interval(style->zone, G_TIME_TYPE_UNIVERSAL, ts / SECOND);
    return g_time_zone_get_offset(style->zone, interval);
}

struct spelling spell_zone(const struct time_style *style, int64_t ts)
{
    int minutes = time_style_offset(style, ts) / 60;
    return spell("%c%02d:%02d", minutes < 0 ? '-' : '+', ABS(minutes) / 60, ABS(minutes) % 60);
}

/* Cut, not rounded, so that the seconds agree at every precision. */
static struct spelling spell_fraction(uint64_t nanoseconds, int decimals)
{
    struct spelling fraction = spell(".%09" PRIu64, nanoseconds);
    fraction.text[decimals > 0 ? MIN(decimals, 9) + 1 : 0] = '\0';
    return fraction;
}

static struct spelling spell_moment(const struct time_style *style, int64_t ts, int decimals,
                                    bool with_date)
{
    if (style->clock == CLOCK_BYTES)
        return decimals > 0 ? spell("%s B", spell_count(ts).text) : spell_bytes((double)ts);
    if (style->clock != CLOCK_WALL)
        return spell("%s%" PRIu64 "%ss", ts < 0 ? "-" : "", absolute(ts) / SECOND,
                     spell_fraction(absolute(ts) % SECOND, decimals).text);
    int64_t rest = (ts % SECOND + SECOND) % SECOND;
    time_t seconds = ts / SECOND - (ts % SECOND < 0) + time_style_offset(style, ts);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    struct spelling date = {""};
    if (with_date)
        date = spell("%d-%02d-%02d ", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
    return spell("%s%02d:%02d:%02d%s", date.text, parts.tm_hour, parts.tm_min, parts.tm_sec,
                 spell_fraction((uint64_t)rest, decimals).text);
}

struct spelling spell_length(const struct time_style *style, int64_t length)
{
    return style->clock == CLOCK_BYTES ? spell_bytes((double)length) : spell_span(length);
}

struct spelling spell_time(const struct time_style *style, int64_t ts, int decimals)
{
    return spell_moment(style, ts, decimals, false);
}

struct spelling spell_date_time(const struct time_style *style, int64_t ts, int decimals)
{
    return spell_moment(style, ts, decimals, true);
}

struct spelling spell_date(const struct time_style *style, int64_t ts)
{
    struct spelling date = spell_date_time(style, ts, 0);
    date.text[strcspn(date.text, " ")] = '\0';
    return date;
}

struct spelling spell_integer(const struct time_style *style, int64_t number, enum unit unit)
{
    if (unit_is_span(unit))
        return spell_span(number);
    if (unit_is_moment(unit))
        return spell_time(style, number, 3);
    if (unit == UNIT_ADDRESS)
        return spell("0x%08" PRIx64, (uint64_t)number);
    return unit == UNIT_NONE ? spell("%" PRId64, number) : spell_real(style, (double)number, unit);
}

struct spelling spell_real(const struct time_style *style, double number, enum unit unit)
{
    static const char *const bits[] = {"bit", "kbit", "Mbit", "Gbit", "Tbit", "Pbit", NULL};
    static const char *const hertz[] = {"Hz", "kHz", "MHz", "GHz", "THz", NULL};
    bool is_integral = unit_is_span(unit) || unit_is_moment(unit) || unit == UNIT_ADDRESS;
    if (is_integral && fabs(number) < 0x1p63)
        return spell_integer(style, llround(number), unit);
    if (unit == UNIT_BYTES || unit == UNIT_BYTES_PER_SECOND)
        return spell("%s%s", spell_bytes(number).text, unit == UNIT_BYTES ? "" : "/s");
    if (unit == UNIT_BITS || unit == UNIT_BITS_PER_SECOND)
        return spell("%s%s", spell_scaled(number, 1000, bits).text, unit == UNIT_BITS ? "" : "/s");
    if (unit == UNIT_HERTZ)
        return spell_scaled(number, 1000, hertz);
    if (unit == UNIT_FRACTION && isfinite(number))
        return spell_percent(number);
    return fabs(number) >= 1e5 && fabs(number) < 1e15 ? spell("%.0f", number)
                                                      : spell("%.6g", number);
}

void append_readable_value(GString *out, const struct time_style *style,
                           struct constants *constants, struct value value)
{
    if (value_is_forever(value))
        g_string_append(out, "forever");
    if (value_is_null(value))
        return;
    enum unit unit = value.field->unit;
    if (unit == UNIT_NONE) {
        g_autoptr(GString) text = g_string_new(NULL);
        describe_value(constants, value, text);
        append_safe_text(out, text->str, text->len);
    } else if (value.field->kind == FIELD_INTEGER || unit == UNIT_ADDRESS) {
        g_string_append(out, spell_integer(style, value_integer(value), unit).text);
    } else {
        g_string_append(out, spell_real(style, value_real(value), unit).text);
    }
}
