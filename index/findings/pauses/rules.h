/* The rules about stops of the whole JVM, and what they have in common. */
#pragma once

#include "index/findings/rule.h"
#include "index/pauses/parts.h"

extern const struct rule time_to_safepoint_rule, stuck_safepoint_rule, gc_pause_rule,
    allocation_stall_rule, vm_operation_rule, unexplained_stop_rule;

/* Some pauses, each counted for the part of it that the rule is about. */
struct stops {
    int64_t count, sum, longest;
    struct pause worst;
};

void stops_add(struct stops *stops, const struct pause *pause, int64_t length);

/* Reports them with their cost, at the worst one, to which Enter leads. */
struct finding *stops_report(struct context *context, const struct stops *stops,
                             enum severity severity, enum pause_kind kind);

/* "412 ms", or "1.20 s in 4 pauses" */
struct spelling spell_stops(const struct stops *stops);

/* Adds the share of the time and the longest to the evidence. */
void stops_add_evidence(const struct context *context, const struct stops *stops,
                        struct finding *finding);

/* The part of a safepoint after all threads had stopped. */
int64_t time_at_safepoint(const struct pause *pause);

/* Whether a safepoint's operation, which may be NULL, is the collector's. */
bool is_collection(const char *operation);

/* The thread that asked for the operation of the safepoint around a pause; 0 if unknown. */
uint32_t pause_caller(struct context *context, const struct pause *pause);
