/* Numbers with units. What "512m" means depends on the field that it is compared with. */
#pragma once

#include "index/model/snapshot.h"
#include "index/model/value.h"

#include <float.h>

/* A quantity is a long double, in which signed, unsigned and real numbers all compare exactly. */
G_STATIC_ASSERT(LDBL_MANT_DIG >= 64);

/* Reads text as a value of a field that is not textual. Times resolve as in moment_resolve(). */
bool quantity_parse(const char *text, const struct field *field, const struct snapshot *snapshot,
                    GTimeZone *zone, long double *quantity);

/* What quantity_parse() takes for the field, for a message. */
const char *quantity_expectation(const struct field *field);

bool quantity_is_unit(const char *word);

/* Whether the field's bits are in order when read without a sign. */
bool quantity_is_unsigned(const struct field *field);

/* As value_is_null(), except that "forever" is a value. */
static inline bool quantity_is_null(struct value value)
{
    return !value.field ||
           (value_is_null(value) && (!value_is_forever(value) || field_is_real(value.field)));
}

/* Rises with the value. "Forever" is infinite; a value that is "none" is not told apart. */
long double quantity_of(struct value value);

/* Appends a value that is not null, so that it parses to the same quantity. */
void quantity_append(GString *out, struct value value);
