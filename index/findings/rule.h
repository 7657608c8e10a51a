/*
 * A rule looks for one kind of trouble. It is one file, and a row in its folder's rules.c. It runs
 * once for each JVM, on some thread, beside other rules. It may be given anything: a log, a
 * profiler's output, an old release that lacks fields, a second of a long trace, a damaged file.
 *
 *     static void examine(struct context *context)
 *     {
 *         g_autoptr(Sums) by_site = sums_new();
 *         g_autoptr(Reading) reading = reading_open(context, "jdk.FileForce", SCOPE_SELECTED);
 *         while (reading_next(reading))
 *             sums_add_event(by_site, sums_key(reading_site(reading).method), reading);
 *         const struct sums_entry *worst = sums_greatest(by_site);
 *         if (!worst || worst->sum < FELT_DELAY)
 *             return;
 *         struct finding *finding = context_report(context, SEVERITY_PROBLEM);
 *         ...
 *     }
 *
 * finding.h says how to cost a finding, and when it is a problem. Report one finding for each
 * cause, and no more than a few of a kind. wording.h and index/spelling.h spell figures.
 */
#pragma once

#include "index/findings/context.h"
#include "index/findings/reading.h"
#include "index/findings/sums.h"
#include "index/findings/wording.h"

struct rule {
    const char *kind;
    /* All the types that it reads, by today's names, or a partial index will lack them. */
    const char *const *types;
    void (*add_types)(struct type_mask *mask); /* optional, for those that meanings give */
    void (*examine)(struct context *context);
};

#define RULE_TYPES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* One list a folder. Each ends with NULL. */
extern const struct rule *const pause_rules[];
extern const struct rule *const thread_rules[];
extern const struct rule *const memory_rules[];
extern const struct rule *const system_rules[];
