/* Finds the stretch of time in which a measure stands well above its usual level. */
#pragma once

#include "index/findings/threads/blame.h"

enum {
    MOST_SLOTS = 2048
};

/* A measure in slots of equal width. A slot that nothing was recorded for is NAN. */
struct series {
    int64_t from, width;
    unsigned count;
    double values[MOST_SLOTS];
};

/* Covers the context's range, with slots no narrower than that. All start as NAN. */
struct series *series_new(const struct context *context, int64_t least_width);

/* Times outside the range count for the nearest slot. */
unsigned series_slot(const struct series *series, int64_t ts);

/* The lower quartile, which is outside even a burst that fills most of the range; or NAN. */
double series_low(const struct series *series);

struct burst {
    int64_t from, to;
    double level;     /* the mean within it */
    double usual;     /* the mean of the calm slots outside it */
    double threshold; /* a slot is calm if it is at or below this */
    int64_t calm_time;
};

/*
 * The greatest one that lasts a second and follows a calm, as start-up does not. It must pass the
 * usual level by `least_rise` and by half. False if there is none.
 */
bool burst_find(const struct series *series, double least_rise, struct burst *burst);

/* Whether the moment is in one of the calm slots outside the burst. */
bool burst_is_calm_at(const struct burst *burst, const struct series *series, int64_t ts);
