/* What is fuzzed. A target takes any bytes, and aborts if the program breaks a promise on them. */
#pragma once

#include "index/reports/reports.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct fuzz_target {
    const char *name; /* also of its folder in tests/fuzz/cases */
    /* `path` holds the bytes. False if they are of no interest, being in another format. */
    bool (*run)(const struct fuzz_target *target, const char *path);
    const char *format; /* for a parser: what its format is called */
};

/* Ends with a NULL name. */
extern const struct fuzz_target fuzz_targets[];

/* Targets write under the XDG folders, so those must be private. */
bool fuzz_run(const struct fuzz_target *target, const uint8_t *bytes, size_t length);

/* Reads the file to its end, and checks each batch against the record model. */
bool fuzz_parser(const struct fuzz_target *target, const char *path);

/* Reads all its rows, or why it has none. */
void run_report(const struct report *report, const struct snapshot *snapshot, GError **error);

/* Runs `tine LINE PATH` in this process, without its output, and returns the exit status. */
int run_quietly(const char *line, const char *path);
