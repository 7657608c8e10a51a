/* Exports for other tools. Each is one file that defines a format, and one row in export.c. */
#pragma once

#include "index/export/sink.h"
#include "index/profile/profile.h"

struct export_request {
    const struct snapshot *snapshot;
    struct selection selection;
    bool shows_secrets;
    struct progress *progress;

    /* For a format of events: how many frames to give with each. */
    unsigned stack_depth;

    /* For a format of samples. */
    struct profile *profile;
    bool is_inverted;
    const char *title, *subtitle;
};

/* What the user may choose of a format. */
enum export_choice {
    CHOICE_KIND = 1, /* only formats of samples have it */
    CHOICE_SHAPE =
        2, /* roots, lines, objects and inversion; without it, a profile has all detail */
    CHOICE_STACK_DEPTH = 4
};

struct export_format {
    const char *name;
    const char *extensions; /* that stand for it, with spaces between */
    unsigned choices;       /* enum export_choice */
    bool is_binary;
    /* Stops short without failing once the sink takes no more. */
    bool (*write)(const struct export_request *request, struct export_sink *sink, GError **error);
};

extern const struct export_format collapsed_export, svg_export, pprof_export, perfetto_export,
    sqlite_export;

/* Both return NULL if there is none. */
const struct export_format *export_format_named(const char *name);
const struct export_format *export_format_of_path(const char *path);

/* The name of a frame of the request's profile, with secrets masked. It may be any bytes. */
char *export_frame_name(const struct export_request *request, uint32_t frame);

/* A weight of a profile without a half-life is a whole number, but may not fit one. */
static inline int64_t whole_weight(double weight)
{
    return weight < (double)INT64_MAX ? (int64_t)weight : INT64_MAX;
}
