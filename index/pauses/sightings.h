/* What each Java thread was last seen doing when a pause stopped it, from a recording's events. */
#pragma once

#include "index/pauses/pauses.h"

/* How long before a pause an event may have ended. */
#define SIGHTING_REACH INT64_C(10000000000)

enum {
    MOST_SIGHTINGS = 1000
};

/* A thread's latest event that has a stack and tells its state. */
struct sighting {
    uint32_t feedlet;
    const char *thread, *type; /* these belong to the snapshot */
    bool is_late;              /* SafepointTimeout named it */
    enum state state;
    int64_t ts, dur;
    int64_t age; /* from its end to the pause's start; 0 if it reaches into the pause */
    uint64_t stack;
    char *frame;             /* the top one */
    char *application_frame; /* the first that is not the JDK's, or NULL */
};

/*
 * struct sighting, of events that began before the last thread stopped. Late threads are first,
 * then running ones, and among equals the most recently seen.
 */
GArray *pause_sightings(const struct snapshot *snapshot, const struct pause *pause,
                        struct progress *progress);
