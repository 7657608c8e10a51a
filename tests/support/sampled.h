/* Writes a recording of CPU samples that a test spells out. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define SAMPLED_START INT64_C(1700000000000000000)
#define SAMPLED_SECONDS 10

struct spelled_sample {
    int64_t offset; /* from the start */
    const char *thread;
    /*
     * From the root: "shop.Till.open:7 ~shop.Till.add:12". A frame is compiled unless it starts
     * with ~ (interpreted), ^ (inlined) or # (native). A first word "..." marks it as truncated.
     */
    const char *stack;
};

/* `samples` holds struct spelled_sample. Returns the path of a scratch file. */
const char *write_samples(const GArray *samples);
