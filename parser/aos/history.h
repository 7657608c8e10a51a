/* Works out what the log tells only over several lines: new samples, levels and queue waits. */
#pragma once

#include "parser/aos/record.h"

struct history;

struct history *history_new(void);
void history_free(struct history *history);

/* Takes each message of a run in turn, and fills in the rest. Returns when its event began. */
int64_t history_complete(struct history *history, struct record *record, int64_t stamp);
