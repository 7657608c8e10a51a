/* The questions that all panes rest on: which kinds there are, the profile, and the search. */
#pragma once

#include "viewer/screen/views/flame/state.h"

struct survey_job {
    struct job job;
    GPtrArray *types[SAMPLE_KIND_COUNT]; /* const struct event_type that give such samples */
    bool has_edges;
};

/* Counted by reference, on the screen's thread. */
struct shared_profile {
    struct profile *profile;
};

/* The first member of a question about a profile, which it keeps alive. */
struct profile_job {
    struct job job;
    struct flame *flame; /* for `apply` */
    struct shared_profile *shared;
};

static inline const struct profile *job_profile(const struct profile_job *job)
{
    return job->shared->profile;
}

/* False until the profile is that of the selection and the options. */
bool flame_request_profile(struct flame *flame, struct app *app);
void flame_clear_questions(struct flame *flame);

/* The latest answers; NULL before the first. */
const struct survey_job *flame_survey(const struct flame *flame);
const struct profile *flame_profile(const struct flame *flame);

/* NULL unless there is a search, and it was run on that very profile. */
const struct search *flame_search(const struct flame *flame, const struct profile *profile);

/* The user's choice, or else the first kind that the trace has. */
enum sample_kind flame_kind(const struct flame *flame);

/* Asks about the latest profile. The job's `clear` must call profile_job_clear(). */
void profile_job_ask(struct profile_job *job, const struct job_ops *ops, struct slot *slot,
                     struct flame *flame, struct app *app);
void profile_job_clear(struct job *job);

struct spelling spell_share(double part, double whole);

/* If the profile has no samples, says why. True unless there is something to draw. */
bool flame_draw_if_empty(const struct flame *flame, const struct app *app, struct canvas canvas);

/* Answers the survey on this thread, for a view that is on no screen. */
void flame_survey_now(struct flame *flame, struct snapshot *snapshot,
                      const struct selection *selection);
