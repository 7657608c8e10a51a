/* One event as lines of text, and the job that reads them. */
#pragma once

#include "viewer/screen/views/events/state.h"

/* A field, or a frame. Its `text` is safe to show. */
struct line {
    char *name; /* a field's column; NULL for a frame */
    char *text;
    char *preview; /* the text with credentials masked; NULL where that is the same */
    char *note;    /* what a field means, or how a frame was run; may be NULL */
    char *method;  /* of a frame, as filters know it */
    bool is_application;
};

struct details_job {
    struct slice_job base;
    struct table_row row;
    bool shows_secrets;
    char *title;
    GArray *lines; /* the fields, then the frames */
    unsigned field_count;
    bool is_truncated;
};

void details_job_run(struct job *job);
void details_job_clear(struct job *job);

static inline const struct line *line_at(const struct details_job *details, int64_t place)
{
    return &g_array_index(details->lines, struct line, place);
}

/* A line's text with its line breaks, which a thread dump needs. It is safe but for those. */
char *line_whole_text(const struct details_job *details, const struct line *line);
