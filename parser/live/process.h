/* The JVMs that write a followed trace, as far as their process ids tell of them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct process {
    int64_t pid;
    bool was_seen;   /* alive */
    bool is_foreign; /* it wrote although no such process exists, so it is in a container */
    bool is_dead;
    int64_t chunk_end_ts; /* where its next chunk is to start; 0 if that is not known */
};

/* The id that ends the name of a JFR repository, "2027_01_02_14_03_07_4242"; else 0. */
int64_t repository_pid(const char *folder);

/* The JVMs that write one operand. */
struct processes {
    GArray *list;       /* struct process */
    int64_t checked_at; /* monotonic time */
};

/* Adds it if it is new. `is_vouched_for` if the user has named it. Valid until the next call. */
struct process *processes_meet(struct processes *processes, int64_t pid, bool is_vouched_for);

/* Whether any has been alive, and whether one still is. */
bool processes_were_seen(const struct processes *processes);
bool processes_are_in_sight(const struct processes *processes);

/* False if there are none. `silence` is the time in microseconds since anything was written. */
bool processes_are_dead(struct processes *processes, int64_t now, int64_t silence);
