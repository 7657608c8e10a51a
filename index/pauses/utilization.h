/* Minimum mutator utilisation: the least share of any window of time that the application had. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    UTILIZATION_WINDOWS = 16 /* 1, 2, 5, 10 ms and so on to 100 s */
};

struct utilization_point {
    int64_t window;
    int64_t stopped; /* the most in any window of that length... */
    int64_t end;     /* ...which is the one that ends here */
};

/* Holds only the pauses of the longest window. */
struct utilization {
    struct utilization_point points[UTILIZATION_WINDOWS];
    GArray *stops;
    unsigned oldest[UTILIZATION_WINDOWS]; /* no earlier stop reaches into that window */
    /* A window cannot beat its point until `stopped` has passed its value here. */
    int64_t rests_to[UTILIZATION_WINDOWS], all_rest_to;
    int64_t stopped, last_end;
};

void utilization_init(struct utilization *utilization);
void utilization_clear(struct utilization *utilization);

/* In order of their starts. Time that an earlier pause covers is not counted again. */
void utilization_add(struct utilization *utilization, int64_t start, int64_t end);

static inline double utilization_share(const struct utilization_point *point)
{
    return (double)(point->window - point->stopped) / (double)point->window;
}
