/*
 * Finds which accounts of different sources are of the same pauses. Stamps cannot tell quick pauses
 * apart, but every source has them in the same order: so this aligns sequences, as diff does.
 */
#pragma once

#include "index/pauses/accounts.h"

/*
 * Merges what it can of `accounts`, of which there are some hundreds, and marks those that went
 * into another as absorbed. More are to come from `horizon` on. Returns how many of the first are
 * settled, whatever comes.
 */
unsigned accounts_align(struct account *accounts, unsigned count, enum pause_kind kind,
                        int64_t horizon);
