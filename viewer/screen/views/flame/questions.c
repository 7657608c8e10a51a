#include "viewer/screen/views/flame/questions.h"

#include "index/profile/edges.h"

#include <inttypes.h>

struct compute_job {
    struct profile_job base;
    struct profile_options options;
    struct frame_book *book;
};

struct search_job {
    struct profile_job base;
    char *text;
    bool is_inverted;
    struct search *search;
};

static void survey_run(struct job *job)
{
    struct survey_job *survey = (struct survey_job *)job;
    survey->has_edges = edges_exist(job->snapshot);
    for (enum sample_kind kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        g_autoptr(Sampling) sampling = sampling_new(job->snapshot, &job->selection, kind);
        survey->types[kind] = g_ptr_array_new();
        for (unsigned i = 0; i < job->snapshot->block_count; i++) {
            const struct block_ref *ref = &job->snapshot->blocks[i];
            if (sampling_source(sampling, ref) &&
                !g_ptr_array_find(survey->types[kind], ref->type, NULL))
                g_ptr_array_add(survey->types[kind], (gpointer)ref->type);
        }
    }
}

static void survey_clear(struct job *job)
{
    for (enum sample_kind kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        g_clear_pointer(&((struct survey_job *)job)->types[kind], g_ptr_array_unref);
}

static const struct job_ops survey_ops = {.run = survey_run, .clear = survey_clear};

void flame_survey_now(struct flame *flame, struct snapshot *snapshot,
                      const struct selection *selection)
{
    struct survey_job *survey = g_new0(struct survey_job, 1);
    survey->job = (struct job){
        .ops = &survey_ops, .snapshot = snapshot_ref(snapshot), .selection = *selection};
    survey_run(&survey->job);
    flame->survey.answer = &survey->job;
}

const struct survey_job *flame_survey(const struct flame *flame)
{
    return (const struct survey_job *)flame->survey.answer;
}

enum sample_kind flame_kind(const struct flame *flame)
{
    const struct survey_job *survey = flame_survey(flame);
    for (enum sample_kind kind = 0; survey && !flame->has_kind && kind < SAMPLE_KIND_COUNT; kind++)
        if (survey->types[kind]->len > 0)
            return kind;
    return flame->has_kind ? flame->options.kind : SAMPLE_CPU;
}

static void shared_profile_clear(gpointer pointer)
{
    g_clear_pointer(&((struct shared_profile *)pointer)->profile, profile_free);
}

void profile_job_clear(struct job *job)
{
    g_rc_box_release_full(((struct profile_job *)job)->shared, shared_profile_clear);
}

void profile_job_ask(struct profile_job *job, const struct job_ops *ops, struct slot *slot,
                     struct flame *flame, struct app *app)
{
    job->flame = flame;
    job->shared = g_rc_box_acquire(((struct profile_job *)flame->profile.answer)->shared);
    slot_ask(slot, app, &job->job, ops);
}

static void compute_run(struct job *job)
{
    struct compute_job *compute = (struct compute_job *)job;
    compute->base.shared->profile = profile_compute(
        job->snapshot, &job->selection, &compute->options, compute->book, &job->progress);
}

static void compute_clear(struct job *job)
{
    frame_book_unref(((struct compute_job *)job)->book);
    profile_job_clear(job);
}

const struct profile *flame_profile(const struct flame *flame)
{
    const struct profile_job *job = (const struct profile_job *)flame->profile.answer;
    return job ? job_profile(job) : NULL;
}

/* Spares those that are at work or are about `kept`, unless that is NULL. */
static void clear_pane_slots(struct flame *flame, const struct profile *kept)
{
    struct slot *slots[] = {&flame->graph.tree, &flame->graph.strip, &flame->methods.rows,
                            &flame->calls.calls, &flame->heat.cells};
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        const struct profile_job *answer = (const struct profile_job *)slots[i]->answer;
        if (!kept || (!slots[i]->pending && answer && job_profile(answer) != kept))
            slot_clear(slots[i]);
    }
}

static void request_compute(struct flame *flame, struct app *app)
{
    static const struct job_ops ops = {.run = compute_run, .clear = compute_clear};
    struct profile_options options = flame->options;
    options.kind = flame_kind(flame);
    options.has_objects = true;
    options.now = focus_span(&app->focus, app->snapshot).to;
    if (!slot_is_stale(&flame->profile, app, "%u %u %d %d %" PRId64, options.kind, options.roots,
                       options.has_lines, options.folds_platform, options.half_life))
        return;
    /* A pane that is out of sight must not keep an old profile and its book in memory. */
    clear_pane_slots(flame, flame_profile(flame));
    frame_book_renew(&flame->book);
    struct compute_job *job = g_new0(struct compute_job, 1);
    job->base.shared = g_rc_box_new0(struct shared_profile);
    job->options = options;
    job->book = frame_book_ref(flame->book);
    flame->profile_number++;
    slot_ask(&flame->profile, app, &job->base.job, &ops);
}

static void search_job_run(struct job *job)
{
    struct search_job *search = (struct search_job *)job;
    g_autoptr(Pattern) pattern = search_compile(search->text, NULL, NULL);
    if (pattern)
        search->search =
            search_run(job_profile(&search->base), pattern, search->is_inverted, &job->progress);
}

static void search_job_clear(struct job *job)
{
    struct search_job *search = (struct search_job *)job;
    g_clear_pointer(&search->search, search_free);
    g_free(search->text);
    profile_job_clear(job);
}

static void request_search(struct flame *flame, struct app *app)
{
    static const struct job_ops ops = {.run = search_job_run, .clear = search_job_clear};
    if (!flame->search_text) {
        slot_clear(&flame->search);
    } else if (slot_is_stale(&flame->search, app, "%u %d %s", flame->profile_number,
                             flame->is_inverted, flame->search_text)) {
        struct search_job *job = g_new0(struct search_job, 1);
        job->text = g_strdup(flame->search_text);
        job->is_inverted = flame->is_inverted;
        flame->graph.hit = 0;
        profile_job_ask(&job->base, &ops, &flame->search, flame, app);
    }
}

const struct search *flame_search(const struct flame *flame, const struct profile *profile)
{
    const struct search_job *job = (const struct search_job *)flame->search.answer;
    return job && flame->search_text && job_profile(&job->base) == profile ? job->search : NULL;
}

bool flame_request_profile(struct flame *flame, struct app *app)
{
    if (slot_is_stale_at_any_range(&flame->survey, app, "kinds")) {
        struct survey_job *job = g_new0(struct survey_job, 1);
        slot_ask(&flame->survey, app, &job->job, &survey_ops);
    }
    if (flame->survey.pending)
        return false;
    request_compute(flame, app);
    if (flame->profile.pending)
        return false;
    request_search(flame, app);
    return true;
}

void flame_clear_questions(struct flame *flame)
{
    clear_pane_slots(flame, NULL);
    slot_clear(&flame->survey);
    slot_clear(&flame->profile);
    slot_clear(&flame->search);
    g_clear_pointer(&flame->book, frame_book_unref);
}

struct spelling spell_share(double part, double whole)
{
    return spell_percent(whole > 0 ? part / whole : 0);
}

static char *explain(const struct flame *flame, const struct app *app, enum sample_kind kind)
{
    const struct survey_job *survey = flame_survey(flame);
    const struct focus *focus = &app->focus;
    if (app->indexer)
        return g_strdup("Nothing yet: the trace is still being read.");
    if (survey->types[kind]->len > 0 && (focus->is_zoomed || focus->filter || focus->feedlets))
        return g_strdup_printf("The selection has no %s samples. %s", sample_kinds[kind].name,
                               with_keys("{zoom-out} zooms out, {clear} drops the selection, and "
                                         "{sample-kind} chooses another kind."));
    if (survey->has_edges && kind == SAMPLE_CPU)
        return g_strdup(
            with_keys("A call graph has no stacks to draw, but {next-pane} shows its methods and "
                      "calls. Open the run's AOSLog.txt with it for the samples."));
    return g_strdup_printf("The trace has no %s samples%s. %s\n%s", sample_kinds[kind].name,
                           focus->types ? " among the --events" : "", sample_kinds[kind].remedy,
                           with_keys("{sample-kind} chooses another kind."));
}

bool flame_draw_if_empty(const struct flame *flame, const struct app *app, struct canvas canvas)
{
    const struct profile *profile = flame_profile(flame);
    if (profile && profile->paths->len == 0) {
        g_autofree char *text = explain(flame, app, profile->options.kind);
        canvas_notice(canvas, text);
    }
    return !profile || profile->paths->len == 0;
}
