/* One value of an event or of a constant, exactly as it was recorded. */
#pragma once

#include "parser/layout.h"

struct value {
    const struct field *field; /* NULL if there is no such field */
    uint64_t bits;             /* as field->kind says; a constant's id includes its trace */
};

/* True where SQL says NULL: absent, a null reference, NaN, "none" or "forever". */
bool value_is_null(struct value value);
bool value_is_forever(struct value value);

/* Whole numbers, flags and times. Spans and moments are in nanoseconds, saturating. */
int64_t value_integer(struct value value);

/* Any number, in the same units. A float gives the double that its shortest digits spell. */
double value_real(struct value value);

static inline bool field_is_real(const struct field *field)
{
    return field->kind == FIELD_FLOAT || field->kind == FIELD_DOUBLE;
}

/* Whether it reads as text: a character or any constant. */
static inline bool field_is_textual(const struct field *field)
{
    return field->kind == FIELD_CHARACTER || field_is_constant(field);
}

/* The fewest digits that read back as the same float or double, in the style of "%g". */
void append_shortest_real(GString *out, double number, bool is_float);

static inline int64_t saturating_add(int64_t left, int64_t right)
{
    int64_t sum;
    if (G_LIKELY(!__builtin_add_overflow(left, right, &sum)))
        return sum;
    return right > 0 ? INT64_MAX : INT64_MIN;
}
