/* A stop of the whole JVM stretches every wait that spans it. That time is the stop's cost. */
#pragma once

#include "index/findings/threads/blame.h"

/* The JVM's longer stops in the selected range. There are none unless it has events of the type. */
GArray *standstills_find(struct context *context, const char *type_name);

/* For how long the JVM stood still in that time. */
int64_t standstills_between(const GArray *standstills, int64_t from, int64_t to);

/* The current event, weighing only the time in which the JVM ran. */
static inline struct sums_item standstills_deduct(const GArray *standstills,
                                                  struct reading *reading)
{
    struct sums_item item = sums_item_of(reading);
    item.weight -= standstills_between(standstills, reading->ts, reading->ts + reading->dur);
    return item;
}
