/* Works out which thread was late for safepoints, and where it was. */
#pragma once

#include "index/findings/pauses/rules.h"

/* A thread's name and line, with a sentence on why. Without a strength, it is only a lead. */
struct late_thread {
    enum strength strength;
    const char *thread;
    struct location site;
    char *evidence; /* owned; may be NULL */
};

/* `waits` are struct pause, the worst of those in `late`. */
struct late_thread late_thread_find(struct context *context, const GArray *waits,
                                    const struct stops *late);

/* For want of samples, by elimination. These are part of late_thread_find(). */
struct late_thread late_thread_by_load(struct context *context, const struct stops *late,
                                       const struct sums *samples_by_thread);
struct late_thread late_thread_by_waits(struct context *context, const GArray *waits);

static inline struct sums_key thread_key(uint32_t feedlet)
{
    return (struct sums_key){.first = feedlet};
}
