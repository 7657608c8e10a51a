/* Spans and moments in ISO 8601, spelled as java.time spells them. */
#pragma once

#include "viewer/output/units.h"

/* The latest date, hour and minute that were worked out. Start with a zeroed one. */
struct iso_minute {
    int64_t number; /* from 1970, on the local clock */
    char text[sizeof "+292278994-08-17T07:12"];
};

/* "PT1M0.25S". The value's unit is one of the spans. */
void append_iso_span(GString *out, struct value value);

/* "2021-03-04T08:10:19.212+01:00". The value's unit is one of the moments. */
void append_iso_moment(GString *out, struct value value, const struct time_style *style,
                       struct iso_minute *minute);
