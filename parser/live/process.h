/* The JVM that writes a followed trace, as far as its process id tells of it. */
#pragma once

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

/* False too for one that has exited and not been waited for. */
bool process_exists(int64_t pid);

/* Updates is_dead. `silence` is the time in microseconds since anything was written. */
void process_check(struct process *process, int64_t silence);
