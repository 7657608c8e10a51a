#include "viewer/screen/views/memory/sampled.h"

#include "viewer/screen/narrowing.h"
#include "viewer/screen/views/memory/history.h"
#include "viewer/screen/views/memory/listing.h"
#include "viewer/screen/widgets/pager.h"

enum {
    WIDTH_FOR_DETAILS = 150
};

static const char *const tab_titles[LISTING_KINDS] = {
    "Classes", "Sites", "Threads", "Old objects", "Live", "Footprint", "malloc"};
static const char *const tab_keys[LISTING_KINDS] = {
    "classes", "sites", "threads", "old-objects", "live", "footprint", "malloc"};

struct sampled_view {
    struct view view;
    struct slot history, listing;
    struct listing_question question;
    bool is_kind_chosen, is_jvm_chosen; /* otherwise each is the first that has data */
    unsigned snapshot_number;           /* that this was judged on */
    bool has_data, has_opened;
    struct list list;
};

/* Each of the two slots fills in its own part. */
struct sampled_job {
    struct job job;
    struct listing_question question;
    struct axis axis;
    struct history history;
    struct listing listing;
};

static void compute_history(struct job *base)
{
    struct sampled_job *job = (struct sampled_job *)base;
    job->history = history_compute(base, job->question.jvm_id, &job->axis);
}

static void compute_listing(struct job *base)
{
    struct sampled_job *job = (struct sampled_job *)base;
    job->listing = listing_compute(base, &job->question);
}

static void question_clear(struct listing_question *question)
{
    g_free(question->group);
    g_clear_pointer(&question->book, frame_book_unref);
}

static void job_clear(struct job *base)
{
    struct sampled_job *job = (struct sampled_job *)base;
    question_clear(&job->question);
    history_clear(&job->history);
    listing_clear(&job->listing);
}

static void ask(struct sampled_view *memory, struct slot *slot, struct app *app,
                const struct job_ops *ops)
{
    struct sampled_job *job = g_new0(struct sampled_job, 1);
    frame_book_renew(&memory->question.book);
    job->question = memory->question;
    job->question.group = g_strdup(memory->question.group);
    job->question.book = frame_book_ref(memory->question.book);
    job->axis = chart_axis(app);
    slot_ask(slot, app, &job->job, ops);
}

/* LISTING_KINDS if the JVM has nothing to list. */
static enum listing_kind first_listing(const struct snapshot *snapshot, uint32_t jvm_id)
{
    static const enum listing_kind order[] = {LISTING_SITES, LISTING_MALLOC, LISTING_FOOTPRINT,
                                              LISTING_OLD, LISTING_LIVE};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (listing_exists(snapshot, jvm_id, order[i]))
            return order[i];
    return LISTING_KINDS;
}

/* Goes round to the first JVM with data, from the one after `jvm_id`. */
static void choose_jvm(struct sampled_view *memory, const struct snapshot *snapshot,
                       uint32_t jvm_id)
{
    enum listing_kind kind = LISTING_KINDS;
    for (unsigned tries = 0; tries < snapshot->jvms->len && kind == LISTING_KINDS; tries++) {
        jvm_id = jvm_id % snapshot->jvms->len + 1;
        kind = first_listing(snapshot, jvm_id);
    }
    memory->has_data = kind != LISTING_KINDS;
    if (memory->has_data)
        memory->question.jvm_id = jvm_id;
    if (memory->has_data && !memory->is_kind_chosen)
        memory->question.kind = kind;
}

static void request(struct view *view, struct app *app)
{
    static const struct job_ops history_ops = {.run = compute_history, .clear = job_clear};
    static const struct job_ops listing_ops = {.run = compute_listing, .clear = job_clear};
    struct sampled_view *memory = (struct sampled_view *)view;
    const struct listing_question *question = &memory->question;
    if (memory->snapshot_number != app->snapshot_number)
        choose_jvm(memory, app->snapshot, memory->is_jvm_chosen ? question->jvm_id - 1 : 0);
    memory->snapshot_number = app->snapshot_number;
    if (!memory->has_data)
        return;
    if (!memory->has_opened && !app->indexer)
        focus_leave_start(&app->focus, app->snapshot);
    memory->has_opened |= !app->indexer;
    if (slot_is_stale(&memory->history, app, "%u %d", question->jvm_id, app->body.width))
        ask(memory, &memory->history, app, &history_ops);
    if (slot_is_stale(&memory->listing, app, "%u %d %s", question->jvm_id, question->kind,
                      question->group ? question->group : ""))
        ask(memory, &memory->listing, app, &listing_ops);
}

/* NULL until it is the one that was asked for. */
static const struct listing *shown_listing(const struct sampled_view *memory)
{
    const struct sampled_job *job = (const struct sampled_job *)memory->listing.answer;
    bool is_it = job && memory->has_data && job->question.kind == memory->question.kind &&
                 job->question.jvm_id == memory->question.jvm_id &&
                 g_strcmp0(job->question.group, memory->question.group) == 0;
    return is_it ? &job->listing : NULL;
}

/* The row under the cursor; negative if there is none. */
static int64_t current_row(const struct sampled_view *memory)
{
    const struct listing *listing = shown_listing(memory);
    return listing ? MIN(memory->list.row, (int64_t)listing->page.row_count - 1) : -1;
}

static const struct lead *current_lead(const struct sampled_view *memory)
{
    int64_t row = current_row(memory);
    return row < 0 ? NULL : &g_array_index(shown_listing(memory)->leads, struct lead, row);
}

static int chart_height(struct canvas body)
{
    return CLAMP(body.height * 9 / 20, 4, 20);
}

static void draw_details(const struct lead *lead, struct canvas canvas)
{
    g_auto(GStrv) lines = g_strsplit(lead->details, "\n", -1);
    for (int row = 0; row < canvas.height; row++)
        canvas_text(canvas, row, 0, ROLE_BORDER, "│");
    for (int row = 0; row < canvas.height && lines[row]; row++) {
        bool is_heading = g_str_has_prefix(lines[row], PAGER_HEADING);
        canvas_cell(canvas, row, 2, canvas.width - 2,
                    is_heading           ? ROLE_HEADING
                    : *lines[row] == ' ' ? ROLE_DIM
                                         : ROLE_TEXT,
                    lines[row] + is_heading, FIT_KEEP_BOTH);
    }
}

static void draw_listing(struct sampled_view *memory, const struct listing *listing,
                         struct canvas canvas)
{
    g_autofree char *why_empty = listing->remedy
                                     ? g_strconcat("This was not recorded. ", listing->remedy, NULL)
                                     : g_strdup("Nothing in this selection.");
    if (canvas.width >= WIDTH_FOR_DETAILS && current_lead(memory))
        draw_details(current_lead(memory), canvas_take_right(&canvas, canvas.width * 2 / 5));
    page_draw(&listing->page, &memory->list, canvas, why_empty);
}

static const char *charted_level(const struct sampled_view *memory)
{
    if (memory->question.kind != LISTING_FOOTPRINT || current_row(memory) < 0)
        return NULL;
    const struct page_table *page = &shown_listing(memory)->page;
    return page->cells->pdata[current_row(memory) * page->column_count];
}

static void draw(struct view *view, const struct app *app, struct canvas canvas)
{
    struct sampled_view *memory = (struct sampled_view *)view;
    const struct sampled_job *job = (const struct sampled_job *)memory->history.answer;
    if (!memory->has_data) {
        canvas_notice(canvas, app->indexer
                                  ? "Reading the trace."
                                  : "This trace says nothing of memory. Record with "
                                    "-XX:StartFlightRecording=settings=profile, log with -Xlog:gc, "
                                    "or run Jikes RVM's GCTrace collector.");
        return;
    }
    struct canvas chart = canvas_take_top(&canvas, chart_height(canvas));
    if (job)
        history_draw(&job->history, charted_level(memory), app, chart);
    if (app->snapshot->jvms->len > 1) {
        canvas_printf(chart, 0, 0, ROLE_ACCENT, "JVM %u", memory->question.jvm_id);
        canvas_text(chart, 1, 0, ROLE_DIM, with_keys("{next-jvm} next"));
    }
    page_draw_tabs(tab_titles, LISTING_KINDS, memory->question.kind, canvas_take_top(&canvas, 1));
    if (shown_listing(memory))
        draw_listing(memory, shown_listing(memory), canvas);
}

static void go_to(struct sampled_view *memory, enum listing_kind kind, const char *group)
{
    g_free(memory->question.group);
    memory->question.group = g_strdup(group);
    memory->question.kind = kind;
    memory->list = (struct list){0};
}

/* Old objects are listed by when they were allocated, but their events lie at the dump. */
static void show_events(const struct sampled_view *memory, struct app *app, const struct lead *lead)
{
    if (!lead->term)
        app_remember(app);
    else if (!narrow_as_step(app, lead->term))
        return;
    if (memory->question.kind == LISTING_OLD)
        focus_set_range(&app->focus, app->snapshot, whole_span(app->snapshot));
    show_events_of(app, lead->type);
}

static void copy_details(struct app *app, const struct lead *lead)
{
    g_autoptr(GString) text = g_string_new(lead->details);
    g_string_replace(text, PAGER_HEADING, "", 0);
    app_copy(app, text->str);
}

static bool act_on_row(struct sampled_view *memory, struct app *app, enum action action)
{
    const struct lead *lead = current_lead(memory);
    if (!lead)
        return false;
    const struct page_table *page = &shown_listing(memory)->page;
    bool drills_in = action == ACTION_OPEN || action == ACTION_LIST_EVENTS;
    if (drills_in && lead->group) {
        app_remember(app);
        go_to(memory, LISTING_OLD, lead->group);
    } else if (drills_in) {
        show_events(memory, app, lead);
    } else if (action == ACTION_DETAILS) {
        pager_open(app, tab_titles[memory->question.kind], lead->details);
    } else if (action == ACTION_COPY_EVENT) {
        copy_details(app, lead);
    } else if (action == ACTION_COPY) {
        page_copy_row(page, app, current_row(memory));
    } else {
        return list_act(&memory->list, action, page->row_count,
                        app->body.height - chart_height(app->body) - PAGE_HEADINGS);
    }
    return true;
}

static bool act(struct view *view, struct app *app, enum action action)
{
    struct sampled_view *memory = (struct sampled_view *)view;
    if (!memory->has_data)
        return false;
    if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE) {
        unsigned step = action == ACTION_NEXT_PANE ? 1 : LISTING_KINDS - 1;
        memory->is_kind_chosen = true;
        go_to(memory, (memory->question.kind + step) % LISTING_KINDS, NULL);
    } else if (action == ACTION_NEXT_JVM) {
        memory->is_jvm_chosen = true;
        choose_jvm(memory, app->snapshot, memory->question.jvm_id);
        go_to(memory, memory->question.kind, NULL);
    } else {
        return chart_move_cursor(app, action) || act_on_row(memory, app, action);
    }
    return true;
}

static const struct hint *hints(const struct view *view)
{
    static const struct hint usual[] = {
        {ACTION_NEXT_PANE, "pane", "[/]"},       {ACTION_OPEN, "drill in", NULL},
        {ACTION_DETAILS, "details", NULL},       {ACTION_LEFT, "cursor", "h/l"},
        {ACTION_ZOOM_IN, "zoom", "w/s"},         {ACTION_FILTER, "filter", NULL},
        {ACTION_COPY, "copy row, stack", "y/Y"}, {0}};
    static const struct hint empty[] = {{ACTION_REPORTS, "reports", NULL}, {0}};
    return ((const struct sampled_view *)view)->has_data ? usual : empty;
}

static void save(const struct view *view, GKeyFile *state)
{
    const struct sampled_view *memory = (const struct sampled_view *)view;
    g_key_file_set_string(state, VIEW_STATE, "list", tab_keys[memory->question.kind]);
    g_key_file_set_uint64(state, VIEW_STATE, "jvm", memory->question.jvm_id);
    g_key_file_set_uint64(state, VIEW_STATE, "row", (uint64_t)memory->list.row);
    if (memory->question.group)
        g_key_file_set_string(state, VIEW_STATE, "group", memory->question.group);
}

const char *sampled_list_choice(unsigned place)
{
    return place < LISTING_KINDS ? tab_keys[place] : NULL;
}

/* LISTING_KINDS if it names none. */
static enum listing_kind saved_kind(GKeyFile *state)
{
    g_autofree char *tab = g_key_file_get_string(state, VIEW_STATE, "list", NULL);
    enum listing_kind kind = 0;
    while (kind < LISTING_KINDS && g_strcmp0(tab, tab_keys[kind]) != 0)
        kind++;
    return kind;
}

static void restore(struct view *view, G_GNUC_UNUSED struct app *app, GKeyFile *state)
{
    struct sampled_view *memory = (struct sampled_view *)view;
    g_autofree char *group = g_key_file_get_string(state, VIEW_STATE, "group", NULL);
    enum listing_kind kind = saved_kind(state);
    memory->is_kind_chosen = kind < LISTING_KINDS;
    go_to(memory, kind % LISTING_KINDS, kind == LISTING_OLD ? group : NULL);
    memory->question.jvm_id = (uint32_t)saved_number(state, "jvm", INT_MAX);
    memory->is_jvm_chosen = memory->question.jvm_id > 0;
    memory->list.row = (int64_t)saved_number(state, "row", INT_MAX);
    memory->snapshot_number = 0;
    memory->has_opened = true;
}

static void clear(struct view *view)
{
    struct sampled_view *memory = (struct sampled_view *)view;
    slot_clear(&memory->history);
    slot_clear(&memory->listing);
    question_clear(&memory->question);
}

static bool tabulate(const struct tabulation *table, GError **error)
{
    struct sampled_view memory = {0};
    restore(&memory.view, NULL, table->state);
    choose_jvm(&memory, table->snapshot, MAX(memory.question.jvm_id, 1) - 1);
    frame_book_renew(&memory.question.book);
    struct job job = {.snapshot = table->snapshot,
                      .selection = *table->selection,
                      .time_style = table->time_style};
    struct span whole = whole_span(table->snapshot);
    focus_set_range(&job.focus, table->snapshot,
                    (struct span){MAX(table->selection->from, whole.from),
                                  MIN(table->selection->to, whole.to)});
    struct listing listing = {.remedy = "The trace says nothing of memory."};
    if (memory.has_data)
        listing = listing_compute(&job, &memory.question);
    bool exists = !listing.remedy ||
                  fail(error, TINE_ERROR_FAILED, "no such table was recorded. %s", listing.remedy);
    if (exists)
        page_tabulate(&listing.page, table);
    listing_clear(&listing);
    clear(&memory.view);
    return exists;
}

const struct view_ops sampled_memory_view = {
    .state_size = sizeof(struct sampled_view),
    .request = request,
    .draw = draw,
    .act = act,
    .hints = hints,
    .save = save,
    .restore = restore,
    .clear = clear,
    .tabulate = tabulate,
};
