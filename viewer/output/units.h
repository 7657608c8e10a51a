/* Numbers and values as people read them. All of it is ASCII, but for the trace's own text. */
#pragma once

#include "index/model/constants.h"
#include "index/spelling.h"

/* Takes "UTC", "local", "+05:30" or "Europe/Paris". NULL if there is no such zone. */
GTimeZone *time_zone_named(const char *name);

#define TIME_ZONE_ADVICE "no such time zone; write UTC, local, +05:30 or a name like Europe/Paris"

/* How moments are shown. */
struct time_style {
    enum clock clock;
    GTimeZone *zone;     /* the user's choice; if NULL, `zone_offset` applies */
    int32_t zone_offset; /* the recording's */
};

struct time_style time_style_of(const struct snapshot *snapshot, GTimeZone *zone);

/* Seconds east of UTC at that moment. */
int32_t time_style_offset(const struct time_style *style, int64_t ts);

/* The same as "+05:30". */
struct spelling spell_zone(const struct time_style *style, int64_t ts);

/* The distance between two moments: a span, or a size on the clock of bytes allocated. */
struct spelling spell_length(const struct time_style *style, int64_t length);

/*
 * 14:03:06.118 with 0 to 9 decimals; on a clock that is not the wall's, 186.118s. Bytes allocated
 * are 23.6 MiB without decimals, and 24,772,752 B with any.
 */
struct spelling spell_time(const struct time_style *style, int64_t ts, int decimals);

/* 2027-01-02, on a wall clock. */
struct spelling spell_date(const struct time_style *style, int64_t ts);

/* 2027-01-02 14:03:06.118 */
struct spelling spell_date_time(const struct time_style *style, int64_t ts, int decimals);

/* Times are in nanoseconds whatever their unit, as value_integer() and SQL give them. */
struct spelling spell_integer(const struct time_style *style, int64_t number, enum unit unit);
struct spelling spell_real(const struct time_style *style, double number, enum unit unit);

/* Any value in its unit, or as its safe text. Null appends nothing; "forever" is spelled. */
void append_readable_value(GString *out, const struct time_style *style,
                           struct constants *constants, struct value value);
