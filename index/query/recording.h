/* What a recording says of itself: its settings, its JVMs' command lines, and what it lost. */
#pragma once

#include "index/model/snapshot.h"

enum switch_state {
    SWITCH_UNKNOWN,
    SWITCH_OFF,
    SWITCH_ON /* at any time */
};

struct type_settings {
    enum switch_state state;
    char *threshold; /* the latest, such as "20 ms"; NULL if there is none or it is zero */
    char *period;    /* the latest, such as "1 s"; NULL unless it is a time */
};

/* As recorded, so mask them before showing them. NULL where unknown. */
struct command_line {
    char *jvm_arguments, *java_arguments;
};

struct recording {
    GHashTable *settings;  /* a type's name to struct type_settings */
    GArray *command_lines; /* struct command_line, as snapshot.jvms */
    int64_t lost_bytes;    /* of events that the JVM dropped */
    uint64_t losses;
};

/* Adds the types that recording_read() reads, for workspace_options.needed_types. */
void recording_add_needed_types(struct type_mask *mask);

/* Of the whole snapshot, since settings apply beyond the moment at which they were written. */
struct recording *recording_read(const struct snapshot *snapshot);
void recording_free(struct recording *recording);

struct type_settings recording_settings(const struct recording *recording,
                                        const struct event_type *type);

/*
 * If no event shows the topic, the best of its types that the producer has. NULL if some event
 * does, or if the producer has none of them.
 */
const struct event_type *topic_missing_type(const struct topic *topic,
                                            const struct snapshot *snapshot);

typedef struct recording Recording;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)
