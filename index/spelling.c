#include "index/spelling.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

struct spelling spell(const char *format, ...)
{
    struct spelling spelling;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(spelling.text, sizeof spelling.text, format, arguments);
    va_end(arguments);
    return spelling;
}

struct spelling spell_count(int64_t count)
{
    struct spelling digits = spell("%" PRIu64, absolute(count));
    struct spelling grouped = {"-"};
    char *out = grouped.text + (count < 0);
    for (size_t left = strlen(digits.text), i = 0; left > 0; left--, i++) {
        if (i > 0 && left % 3 == 0)
            *out++ = ',';
        *out++ = digits.text[i];
    }
    return grouped;
}

struct spelling spell_scaled(double number, double step, const char *const *names)
{
    if (!isfinite(number))
        return spell("%g", number);
    bool is_whole = number == floor(number);
    for (; fabs(number) >= 999.5 && names[1]; names++) {
        number /= step;
        is_whole = false;
    }
    int decimals = fabs(number) >= 99.95 || is_whole ? 0 : fabs(number) >= 9.995 ? 1 : 2;
    return spell("%.*f %s", decimals, number, *names);
}

struct spelling spell_span(int64_t nanoseconds)
{
    static const char *const names[] = {"ns", "us", "ms", "s", NULL};
    const char *sign = nanoseconds < 0 ? "-" : "";
    uint64_t seconds = (absolute(nanoseconds) + SECOND / 2) / SECOND;
    uint64_t minutes = seconds / 60;
    uint64_t hours = minutes / 60;
    if (absolute(nanoseconds) < 60 * SECOND)
        return spell_scaled((double)nanoseconds, 1000, names);
    if (hours == 0)
        return spell("%s%" PRIu64 "m %02" PRIu64 "s", sign, minutes, seconds % 60);
    if (hours < 48)
        return spell("%s%" PRIu64 "h %02" PRIu64 "m", sign, hours, minutes % 60);
    return spell("%s%" PRIu64 "d %02" PRIu64 "h", sign, hours / 24, hours % 24);
}

struct spelling spell_bytes(double bytes)
{
    static const char *const names[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", NULL};
    return spell_scaled(bytes, 1024, names);
}

struct spelling spell_percent(double fraction)
{
    return spell("%.*f%%", fraction != 0 && fabs(fraction) < 0.09995 ? 2 : 1, fraction * 100);
}
