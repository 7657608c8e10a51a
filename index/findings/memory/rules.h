#pragma once

#include "index/findings/rule.h"
#include "index/memory/growth.h"
#include "index/profile/frames.h"
#include "index/spelling.h"

#define MEBIBYTE (1024.0 * 1024)

extern const struct rule allocation_rule, leak_rule, class_leak_rule, thread_leak_rule,
    native_memory_rule;

/* `site` may be NULL. The result lasts as the book does. */
struct location location_of_frame(const struct frame_book *book, const struct named_frame *site);

/* Adds a finding that covers the growth, and leads to that list of the Memory view. */
struct finding *report_growth(struct context *context, enum severity severity,
                              const struct growth *growth, const char *list);

void jump_to_memory(struct finding *finding, const char *list);

/* The share, from 0 to 1, of the span that harm still to come has earned, as a stop. */
int64_t cost_of_share(const struct context *context, double share);

/* Whether the JVM was still starting: young, and loading classes apace while this grew. */
bool is_starting_up(const struct context *context, const GPtrArray *levels,
                    const struct growth *growth);
