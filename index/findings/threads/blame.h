/* What the rules about threads share: how bad a loss of time is, and whom sums point to. */
#pragma once

#include "index/findings/rule.h"
#include "index/spelling.h"

enum {
    MOST_OF_A_KIND = 3
};

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Whether waits that add up to `sum` over all threads are worth a finding. */
bool loss_matters(const struct context *context, int64_t sum, int64_t longest);
enum severity loss_severity(const struct context *context, int64_t sum, int64_t longest);

/* Adds an item under its thread. */
void sums_add_by_thread(struct sums *by_thread, struct sums_item item);

/* The greatest entry, if it has more than half of `total`. Otherwise NULL. */
const struct sums_entry *sums_majority(const struct sums *sums, int64_t total);

/* The busiest thread of such sums, provided that it or its pool has most of the weight. */
const char *leading_thread(const struct context *context, const struct sums *by_thread);

/* Where a method first is among context_frames(); frames->len if it is not. */
unsigned depth_of(const GArray *frames, const char *method);

/* Whether the text has any of these lower-case words, ignoring its case and punctuation. */
bool text_mentions(const char *text, const char *const *words);

/* The same for the methods of the `depth` frames nearest to a stack's leaf. */
bool stack_mentions(struct context *context, uint64_t stack, unsigned depth,
                    const char *const *words);

/* Whether it belongs to the recorder or to a monitoring agent, whose waits delay no user. */
bool is_monitoring_thread(const char *name);

/* Whether it is the class of one of the recorder's own locks. It may be NULL. */
bool is_recorders_lock(const char *lock_class);
