#include "index/filter/band.h"

#include "index/filter/quantity.h"

#define FLOAT_INFINITY UINT64_C(0x7f800000)
#define DOUBLE_INFINITY UINT64_C(0x7ff0000000000000)

struct band band_of_all(const struct field *field)
{
    struct band band = {.least = INT64_MIN, .greatest = INT64_MAX};
    if (field_is_real(field)) {
        band.shift = field->kind == FIELD_FLOAT ? 32 : 0;
        band.negative_flip = INT64_MAX;
        band.greatest = band_key(&band, band.shift ? FLOAT_INFINITY : DOUBLE_INFINITY);
        band.least = ~band.greatest;
    } else {
        band.flip = quantity_is_unsigned(field) ? (uint64_t)INT64_MIN : 0;
        band.has_none = field->has_none;
        band.none = (uint64_t)field->none;
    }
    return band;
}

static long double quantity_at(const struct band *band, const struct field *field, int64_t key)
{
    uint64_t bits = (uint64_t)key ^ band->flip ^ (key < 0 ? band->negative_flip : 0);
    return quantity_of((struct value){field, bits >> band->shift});
}

/*
 * Finds the first key whose value is above the limit, or with `or_equal` not below it. Searching
 * leaves units and rounding to quantity_of() alone. False if there is none.
 */
static bool find_first_above(const struct band *band, const struct field *field, long double limit,
                             bool or_equal, int64_t *key)
{
    int64_t low = band->least;
    for (int64_t high = band->greatest; low < high;) {
        int64_t middle = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
        long double quantity = quantity_at(band, field, middle);
        if (or_equal ? quantity >= limit : quantity > limit)
            high = middle;
        else
            low = middle + 1;
    }
    *key = low;
    return or_equal ? quantity_at(band, field, low) >= limit
                    : quantity_at(band, field, low) > limit;
}

struct band band_where(const struct field *field, enum relation relation, long double quantity)
{
    const struct band all = band_of_all(field);
    struct band band = all;
    bool is_empty = false;
    if (relation != RELATION_LESS && relation != RELATION_AT_MOST)
        is_empty =
            !find_first_above(&all, field, quantity, relation != RELATION_GREATER, &band.least);
    int64_t beyond;
    if (relation != RELATION_GREATER && relation != RELATION_AT_LEAST &&
        find_first_above(&all, field, quantity, relation == RELATION_LESS, &beyond)) {
        is_empty |= beyond == all.least;
        band.greatest = saturating_add(beyond, -1);
    }
    if (is_empty) {
        band.least = INT64_MAX;
        band.greatest = INT64_MIN;
    }
    return band;
}

enum outcome band_outcome(const struct band *band, const struct packed *bounds)
{
    if (band->least > band->greatest)
        return OUTCOME_NONE;
    if (bounds->least == bounds->greatest)
        return band_holds(band, (uint64_t)bounds->least) ? OUTCOME_ALL : OUTCOME_NONE;
    /* Bounds are of the bits read with a sign. Other orders agree only on one side of zero. */
    uint64_t difference = (uint64_t)(bounds->least ^ bounds->greatest);
    if ((band->flip || band->negative_flip) && difference >> (63 - band->shift))
        return OUTCOME_SOME;
    int64_t one = band_key(band, (uint64_t)bounds->least);
    int64_t other = band_key(band, (uint64_t)bounds->greatest);
    if (MAX(one, other) < band->least || MIN(one, other) > band->greatest)
        return OUTCOME_NONE;
    bool may_be_none = band->has_none && (int64_t)band->none >= bounds->least &&
                       (int64_t)band->none <= bounds->greatest;
    bool is_within = MIN(one, other) >= band->least && MAX(one, other) <= band->greatest;
    return is_within && !may_be_none ? OUTCOME_ALL : OUTCOME_SOME;
}
