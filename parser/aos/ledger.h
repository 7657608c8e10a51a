/* Works out what the log tells only over several lines: new samples, levels and queue waits. */
#pragma once

#include "parser/aos/record.h"

struct ledger;

struct ledger *ledger_new(void);
void ledger_free(struct ledger *ledger);

/* Takes each message of a run in turn, and fills in the rest. Returns when its event began. */
int64_t ledger_complete(struct ledger *ledger, struct row *row, int64_t stamp);
