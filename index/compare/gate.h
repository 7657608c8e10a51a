/* What `tine diff --fail-on` fails on. */
#pragma once

#include "index/compare/comparison.h"

struct gate {
    unsigned named;                /* the measures that were named, and so must be compared */
    unsigned strict;               /* those of which any significant rise fails */
    double impacts[MEASURE_COUNT]; /* the least that fails; 0 for no such limit */
};

/* Takes "regression", "20%", "cpu", "cpu:10%" and "flags", with commas between. */
bool gate_parse(const char *text, struct gate *gate, GError **error);

/* The measures that it names but that are not among `compared`. Either kind of pause will do. */
unsigned gate_missing(const struct gate *gate, unsigned compared);

bool gate_is_failed_by(const struct gate *gate, const struct change *change);
