/* Plain figures as people read them, in ASCII. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define SECOND INT64_C(1000000000)

/* Short enough to pass by value, so that it can be an argument: spell_span(dur).text. */
struct spelling {
    char text[48];
};

struct spelling spell_count(int64_t count);      /* 214,310 */
struct spelling spell_span(int64_t nanoseconds); /* 850 ns, 12.3 us, 412 ms, 2.40 s, 5m 03s */
struct spelling spell_bytes(double bytes);       /* 512 B, 1.20 GiB */
struct spelling spell_percent(double fraction);  /* 93.1% */

struct spelling spell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Three significant digits, in the first of `names` that leaves fewer than four whole ones. */
struct spelling spell_scaled(double number, double step, const char *const *names);

static inline uint64_t absolute(int64_t number)
{
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}
