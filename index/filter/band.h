/*
 * A comparison of numbers, turned into a range of their stored bits, so that testing a row costs
 * the same whatever the field's kind and unit, and a block can be judged by its bounds.
 */
#pragma once

#include "index/filter/token.h"
#include "index/model/value.h"
#include "index/store/packed.h"

enum outcome {
    OUTCOME_NONE,
    OUTCOME_SOME, /* or not known without looking */
    OUTCOME_ALL
};

static inline enum outcome outcome_opposite(enum outcome outcome)
{
    return OUTCOME_ALL - outcome;
}

/* Keys are bits rearranged so that they rise with the value when read with a sign. */
struct band {
    unsigned shift;         /* brings a float's sign to the top */
    uint64_t flip;          /* for all values */
    uint64_t negative_flip; /* for those whose top bit is set */
    int64_t least, greatest;
    bool has_none;
    uint64_t none;
};

/* The values of the field that are not null. */
struct band band_of_all(const struct field *field);

/* Those that stand in the relation, which is not RELATION_MATCH, to the quantity. */
struct band band_where(const struct field *field, enum relation relation, long double quantity);

static inline int64_t band_key(const struct band *band, uint64_t bits)
{
    bits <<= band->shift;
    return (int64_t)(bits ^ band->flip ^ ((uint64_t)((int64_t)bits >> 63) & band->negative_flip));
}

static inline bool band_holds(const struct band *band, uint64_t bits)
{
    int64_t key = band_key(band, bits);
    return (key >= band->least) & (key <= band->greatest) &
           !(band->has_none & (bits == band->none));
}

enum outcome band_outcome(const struct band *band, const struct packed *bounds);
