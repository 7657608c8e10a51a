/* Puts pauses together from the several events that a flight recording has for each. */
#pragma once

#include "index/pauses/accounts.h"

struct recorded;

struct recorded *recorded_new(const struct part_source *source, enum pause_kind kind);
void recorded_free(struct recorded *recorded);

bool recorded_next(struct recorded *recorded, struct account *account);
