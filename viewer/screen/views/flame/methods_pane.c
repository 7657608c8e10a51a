#include "index/profile/edges.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/views/flame/names.h"
#include "viewer/screen/views/flame/questions.h"
#include "viewer/screen/views/flame/tables.h"
#include "viewer/screen/widgets/grid.h"

enum {
    SHARES_WIDTH = 18, /* with the gaps and margins */
    NARROW_TABLE = 70  /* has only the shares */
};

struct methods_job {
    struct profile_job base;
    struct methods_question question;
    GArray *methods;
    double whole;
};

static void keep_matches(GArray *all, const struct profile *profile, const char *search_text)
{
    g_autoptr(Pattern) pattern = search_compile(search_text, NULL, NULL);
    struct method_weight *methods = &g_array_index(all, struct method_weight, 0);
    unsigned kept = 0;
    enum match match = MATCH_NO;
    for (unsigned i = 0; pattern && match != MATCH_FAILED && i < all->len; i++) {
        const char *name = profile_frame(profile, methods[i].frame)->name;
        match = pattern_match(pattern, name, strlen(name), NULL);
        if (match == MATCH_YES)
            methods[kept++] = methods[i];
    }
    g_array_set_size(all, kept);
}

GArray *methods_find(const struct snapshot *snapshot, const struct profile *profile,
                     const struct methods_question *question, double *whole,
                     struct progress *progress)
{
    GArray *methods = question->is_of_edges ? edges_methods(snapshot, profile->book, progress)
                                            : methods_compute(profile, progress);
    if (!methods || methods->len == 0)
        return methods;
    for (unsigned i = 0; i < methods->len; i++)
        *whole += g_array_index(methods, struct method_weight, i).self.weight;
    if (question->search_text)
        keep_matches(methods, profile, question->search_text);
    if (question->is_by_total)
        methods_sort_by_total(methods);
    return methods;
}

struct methods_question methods_question_of(const struct flame *flame)
{
    const struct survey_job *survey = flame_survey(flame);
    bool is_of_edges =
        survey->has_edges && flame_kind(flame) == SAMPLE_CPU && !survey->types[SAMPLE_CPU]->len;
    return (struct methods_question){flame->search_text, flame->methods.is_by_total, is_of_edges};
}

static void methods_run(struct job *base)
{
    struct methods_job *job = (struct methods_job *)base;
    job->methods = methods_find(base->snapshot, job_profile(&job->base), &job->question,
                                &job->whole, &base->progress);
}

static void methods_clear(struct job *base)
{
    struct methods_job *job = (struct methods_job *)base;
    g_clear_pointer(&job->methods, g_array_unref);
    g_free(job->question.search_text);
    profile_job_clear(base);
}

void methods_request(struct flame *flame, struct app *app)
{
    static const struct job_ops ops = {.run = methods_run, .clear = methods_clear};
    if (!slot_is_stale(&flame->methods.rows, app, "%u %d %s", flame->profile_number,
                       flame->methods.is_by_total, flame->search_text ? flame->search_text : ""))
        return;
    struct methods_job *job = g_new0(struct methods_job, 1);
    job->question = methods_question_of(flame);
    job->question.search_text = g_strdup(flame->search_text);
    profile_job_ask(&job->base, &ops, &flame->methods.rows, flame, app);
}

static const struct methods_job *answer(const struct flame *flame)
{
    return (const struct methods_job *)flame->methods.rows.answer;
}

static const struct named_frame *subject(const struct flame *flame)
{
    const struct methods_job *job = answer(flame);
    if (!job || job->methods->len == 0)
        return NULL;
    const struct profile *profile = job_profile(&job->base);
    int64_t row = MIN(flame->methods.list.row, job->methods->len - 1);
    uint32_t frame = g_array_index(job->methods, struct method_weight, row).frame;
    return profile_frame(profile, profile_frame(profile, frame)->method);
}

char *table_name(const struct named_frame *frame, int width)
{
    g_autofree char *safe = safe_text(frame->name);
    return text_width(safe) <= width ? g_steal_pointer(&safe) : frame_short_name(frame, width);
}

int table_weight_width(enum sample_kind kind, double whole)
{
    return (int)strlen(sample_kinds[kind].unit == UNIT_NONE ? spell_weight(kind, whole).text
                                                            : "1.00 MiB") +
           2;
}

void flame_draw_title(struct canvas canvas, const char *name)
{
    g_autofree char *safe = safe_text(name);
    const char *tail = text_tail(safe, MAX(canvas.width - 5, 0));
    g_autofree char *title = g_strconcat(tail == safe ? "" : "…", tail, NULL);
    canvas_rule(canvas, 0, title);
}

static void add_figures(GPtrArray *cells, const struct methods_job *job, double weight,
                        bool has_weights)
{
    g_ptr_array_add(cells, g_strdup(spell_share(weight, job->whole).text));
    if (has_weights)
        g_ptr_array_add(cells,
                        g_strdup(spell_weight(job_profile(&job->base)->options.kind, weight).text));
}

static unsigned list_columns(const struct methods_job *job, bool has_weights,
                             struct grid_column *columns)
{
    unsigned count = 0;
    columns[count++] =
        (struct grid_column){job->question.is_of_edges ? "Calls" : "Self", FIT_RIGHT,
                             job->question.is_by_total && !job->question.is_of_edges ? 0 : -1};
    if (has_weights)
        columns[count++] = (struct grid_column){"", FIT_RIGHT, 0};
    if (!job->question.is_of_edges)
        columns[count++] =
            (struct grid_column){"Total", FIT_RIGHT, job->question.is_by_total ? -1 : 0};
    if (!job->question.is_of_edges && has_weights)
        columns[count++] = (struct grid_column){"", FIT_RIGHT, 0};
    columns[count++] = (struct grid_column){"Method", FIT_KEEP_END, 0};
    return count;
}

void methods_draw(struct flame *flame, struct canvas canvas, bool has_cursor)
{
    const struct methods_job *job = answer(flame);
    if (!job)
        return;
    struct list *list = has_cursor ? &flame->methods.list : &(struct list){0};
    list_fit(list, job->methods->len, canvas.height - 1);
    bool has_weights = canvas.width >= NARROW_TABLE;
    int name_width =
        canvas.width - SHARES_WIDTH -
        (has_weights ? 2 * table_weight_width(job_profile(&job->base)->options.kind, job->whole)
                     : 0);
    struct grid_column columns[5];
    struct grid grid = {columns, list_columns(job, has_weights, columns), .cursor_column = -1,
                        .cursor_row = has_cursor ? (int)(list->row - list->top) : -1};
    grid.row_count = (unsigned)CLAMP(canvas.height - 1, 0, job->methods->len - list->top);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (unsigned row = 0; row < grid.row_count; row++) {
        const struct method_weight *method =
            &g_array_index(job->methods, struct method_weight, list->top + row);
        add_figures(cells, job, method->self.weight, has_weights);
        if (!job->question.is_of_edges)
            add_figures(cells, job, method->total.weight, has_weights);
        g_ptr_array_add(
            cells, table_name(profile_frame(job_profile(&job->base), method->frame), name_width));
    }
    grid.cells = (char **)cells->pdata;
    grid_draw(&grid, canvas, &(unsigned){0});
}

/* Takes what is below the table off the canvas. */
static struct canvas take_details(struct canvas *canvas)
{
    return canvas_take_bottom(canvas, flame_is_roomy(*canvas) ? canvas->height / 3 : 1);
}

static void request(struct flame *flame, struct app *app, struct canvas canvas)
{
    methods_request(flame, app);
    if (flame_is_roomy(canvas))
        calls_request(flame, app, subject(flame) ? subject(flame)->name : NULL);
}

static void draw(struct flame *flame, const struct app *app, struct canvas canvas)
{
    if (!answer(flame) ||
        (!answer(flame)->question.is_of_edges && flame_draw_if_empty(flame, app, canvas)))
        return;
    struct canvas details = take_details(&canvas);
    methods_draw(flame, canvas, true);
    if (!subject(flame))
        canvas_notice(canvas, with_keys("No method matches. {search} changes the search."));
    else if (details.height > 1)
        calls_draw(flame, details, false);
    else
        flame_draw_title(details, subject(flame)->name);
}

static bool act(struct flame *flame, struct app *app, enum action action, struct canvas canvas)
{
    struct methods_pane *pane = &flame->methods;
    take_details(&canvas);
    if (action == ACTION_LEFT || action == ACTION_RIGHT || action == ACTION_SORT_LEFT ||
        action == ACTION_SORT_RIGHT) {
        pane->is_by_total = action == ACTION_RIGHT || action == ACTION_SORT_RIGHT;
        pane->list = (struct list){0};
        return true;
    }
    if (action == ACTION_OPEN)
        return app_act(app, ACTION_CALLS);
    return answer(flame) &&
           list_act(&pane->list, action, answer(flame)->methods->len, canvas.height - 1);
}

const struct flame_pane_ops flame_methods_pane = {
    .name = "Methods",
    .request = request,
    .draw = draw,
    .act = act,
    .subject = subject,
    .hints = (const struct hint[]){{ACTION_OPEN, "calls", NULL},
                                   {ACTION_SORT_LEFT, "self/total", "</>"},
                                   {ACTION_NEXT_PANE, "pane", "[/]"},
                                   {ACTION_SAMPLE_KIND, "kind", NULL},
                                   {ACTION_SEARCH, "find", NULL},
                                   {ACTION_WHEN, "when", NULL},
                                   {ACTION_LIST_EVENTS, "events", NULL},
                                   {ACTION_LINES, "lines", NULL},
                                   {ACTION_FOLD_JDK, "fold JDK", NULL},
                                   {0}},
};
