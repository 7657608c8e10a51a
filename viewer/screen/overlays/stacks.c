#include "viewer/screen/overlays/stacks.h"

#include "viewer/screen/overlays/stacks/browser.h"
#include "viewer/screen/overlays/stacks/report.h"
#include "viewer/screen/overlays/stacks/tabulate.h"
#include "viewer/screen/widgets/prompt.h"

enum {
    STEPS_ACROSS = 100, /* the range */
    LONG_STEP = 10
};

const struct stack_group *browser_group(const struct browser *browser)
{
    const GPtrArray *shown = browser->shown;
    return shown->len > 0 ? shown->pdata[MIN(browser->groups.row, shown->len - 1)] : NULL;
}

const struct thread_sighting *browser_sighting(const struct browser *browser)
{
    const struct stack_group *group = browser_group(browser);
    return group ? &g_array_index(group->sightings, struct thread_sighting, browser->threads.row)
                 : NULL;
}

static const struct stack_set *set_of(const struct browser *browser)
{
    const struct stacks_job *job = (const struct stacks_job *)browser->slot.answer;
    return job ? job->set : NULL;
}

/* Within the group under the cursor, shows the thread that was searched for. */
static void enter_row(struct browser *browser)
{
    const struct stack_group *group = browser_group(browser);
    int place = group ? group_find_name(group, browser->search) : 0;
    browser->threads = (struct list){.row = MAX(place, 0)};
    browser->stack = (struct list){0};
}

static void show_matches(struct browser *browser)
{
    const struct stack_set *set = set_of(browser);
    g_ptr_array_set_size(browser->shown, 0);
    for (unsigned i = 0; set && i < set->groups->len; i++)
        if (group_has_text(set->groups->pdata[i], browser->search))
            g_ptr_array_add(browser->shown, set->groups->pdata[i]);
    browser->groups = (struct list){0};
    browser->is_in_group = false;
    enter_row(browser);
}

static void search_for(struct browser *browser, const char *text)
{
    g_free(browser->search);
    browser->search = g_strdup(text);
    show_matches(browser);
}

static void gather(struct job *base)
{
    struct stacks_job *job = (struct stacks_job *)base;
    job->set = job->is_of_dump
                   ? stacks_of_dump(base->snapshot, &base->selection, &job->place)
                   : stacks_at(base->snapshot, &base->selection, job->place.ts, &base->progress);
}

static void take_answer(struct job *job, G_GNUC_UNUSED struct app *app)
{
    show_matches(((struct stacks_job *)job)->browser);
}

static void job_clear(struct job *job)
{
    g_clear_pointer(&((struct stacks_job *)job)->set, stack_set_free);
}

static void ask(struct browser *browser, struct app *app)
{
    static const struct job_ops ops = {.run = gather, .apply = take_answer, .clear = job_clear};
    struct stacks_job *job = g_new0(struct stacks_job, 1);
    job->browser = browser;
    job->is_of_dump = browser->dumps != NULL;
    job->place = browser->dumps ? g_array_index(browser->dumps, struct dump_place, browser->dump)
                                : (struct dump_place){.ts = app->focus.cursor};
    slot_ask(&browser->slot, app, &job->job, &ops);
}

struct search_prompt {
    struct prompt prompt;
    struct browser *browser;
};

static void search_as_typed(struct prompt *prompt, G_GNUC_UNUSED struct app *app)
{
    search_for(((struct search_prompt *)prompt)->browser, prompt->editor.text->str);
}

static void drop_search(struct prompt *prompt, G_GNUC_UNUSED struct app *app)
{
    search_for(((struct search_prompt *)prompt)->browser, "");
}

static bool keep_search(G_GNUC_UNUSED struct prompt *prompt, G_GNUC_UNUSED struct app *app)
{
    return true;
}

static void open_search(struct browser *browser, struct app *app)
{
    static const struct prompt_ops ops = {
        .accept = keep_search, .cancel = drop_search, .changed = search_as_typed};
    struct search_prompt *search = g_new0(struct search_prompt, 1);
    search->browser = browser;
    prompt_open(&search->prompt, app, &ops, "Thread, frame or state:", browser->search);
}

static bool step_in_time(struct browser *browser, struct app *app, enum action action)
{
    static const int steps[ACTION_COUNT] = {
        [ACTION_LEFT] = -1, [ACTION_PREVIOUS_ITEM] = -1, [ACTION_FAR_LEFT] = -LONG_STEP,
        [ACTION_RIGHT] = 1, [ACTION_NEXT_ITEM] = 1,      [ACTION_FAR_RIGHT] = LONG_STEP};
    int64_t step = MAX(span_length(focus_span(&app->focus, app->snapshot)) / STEPS_ACROSS, 1);
    if (steps[action] == 0)
        return false;
    if (browser->dumps)
        browser->dump =
            (unsigned)CLAMP((int64_t)browser->dump + steps[action], 0, browser->dumps->len - 1);
    else
        focus_move_cursor(&app->focus, app->snapshot, app->focus.cursor + steps[action] * step);
    ask(browser, app);
    return true;
}

static bool move(struct browser *browser, enum action action)
{
    if (browser->is_in_stack)
        return list_act(&browser->stack, action, browser->stack_positions, browser->stack_height);
    if (browser->is_in_group)
        return list_act(&browser->threads, action, browser_group(browser)->sightings->len,
                        browser->list_height);
    if (!list_act(&browser->groups, action, browser->shown->len, browser->list_height))
        return false;
    enter_row(browser);
    return true;
}

static void go_to_holder(struct browser *browser, struct app *app)
{
    const struct dump_thread *thread = browser_sighting(browser)->dumped;
    const GPtrArray *groups = set_of(browser)->groups;
    for (unsigned row = 0; thread && thread->holder && row < groups->len; row++) {
        const GArray *sightings = ((const struct stack_group *)groups->pdata[row])->sightings;
        for (unsigned i = 0; i < sightings->len; i++) {
            if (g_array_index(sightings, struct thread_sighting, i).dumped != thread->holder)
                continue;
            search_for(browser, "");
            browser->groups.row = row;
            browser->threads.row = i;
            return;
        }
    }
    app_say(app, ROLE_TEXT, "%s",
            thread && thread->holder ? "The holder is not shown as the dump has it."
                                     : "No thread is known to hold this one up.");
}

static void copy_current(const struct browser *browser, struct app *app)
{
    const struct stack_group *group = browser_group(browser);
    g_autoptr(GString) text = g_string_new(NULL);
    if (browser->is_in_group)
        append_report(text, group, browser_sighting(browser), 1, &app->time_style);
    else
        append_report(text, group, (const struct thread_sighting *)group->sightings->data,
                      group->sightings->len, &app->time_style);
    app_copy(app, text->str);
}

static void copy_all(const struct browser *browser, struct app *app)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < browser->shown->len; i++) {
        const struct stack_group *group = browser->shown->pdata[i];
        append_report(g_string_append(text, i > 0 ? "\n" : ""), group,
                      (const struct thread_sighting *)group->sightings->data, group->sightings->len,
                      &app->time_style);
    }
    app_copy(app, text->str);
}

static void drill_in(struct browser *browser, struct app *app)
{
    const struct thread_sighting *sighting = browser_sighting(browser);
    if (browser->is_in_group) {
        app_show_moment(app, sighting->ts, sighting->dur, sighting->feedlet);
        app_close_overlay(app, &browser->overlay);
    }
    browser->is_in_group = true;
    browser->is_in_stack = false;
}

static void go_back(struct browser *browser, struct app *app)
{
    if (browser->is_in_stack)
        browser->is_in_stack = false;
    else if (browser->is_in_group)
        browser->is_in_group = false;
    else if (*browser->search)
        search_for(browser, "");
    else
        app_close_overlay(app, &browser->overlay);
}

static bool act_on_row(struct browser *browser, struct app *app, enum action action)
{
    if (action == ACTION_OPEN)
        drill_in(browser, app);
    else if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE ||
             action == ACTION_DETAILS)
        browser->is_in_stack = !browser->is_in_stack;
    else if (action == ACTION_HOLDER)
        go_to_holder(browser, app);
    else if (action == ACTION_COPY)
        copy_current(browser, app);
    else if (action == ACTION_COPY_EVENT)
        copy_all(browser, app);
    else
        return move(browser, action);
    return true;
}

static bool act(struct overlay *overlay, struct app *app, enum action action)
{
    struct browser *browser = (struct browser *)overlay;
    if (action == ACTION_BACK)
        go_back(browser, app);
    else if (action == ACTION_FILTER)
        open_search(browser, app);
    else
        return cover_pass_on(overlay, app, action) || step_in_time(browser, app, action) ||
               (browser->shown->len > 0 && act_on_row(browser, app, action));
    return true;
}

static void save(const struct overlay *overlay, GKeyFile *state)
{
    const struct browser *browser = (const struct browser *)overlay;
    g_key_file_set_string(state, VIEW_STATE, STATE_COVER, stacks_cover.name);
    if (browser->dumps)
        g_key_file_set_uint64(state, VIEW_STATE, STATE_DUMP, browser->dump + 1);
    if (*browser->search)
        g_key_file_set_string(state, VIEW_STATE, STATE_SEARCH, browser->search);
}

static void clear(struct overlay *overlay)
{
    struct browser *browser = (struct browser *)overlay;
    slot_clear(&browser->slot);
    g_clear_pointer(&browser->dumps, g_array_unref);
    g_ptr_array_unref(browser->shown);
    g_free(browser->search);
}

/* Takes `dumps`. */
static void open_browser(struct app *app, GArray *dumps, unsigned dump, const char *search)
{
    static const struct overlay_ops ops = {.draw = browser_draw,
                                           .key = cover_take_key,
                                           .act = act,
                                           .save = save,
                                           .hints = browser_hints,
                                           .clear = clear};
    struct browser *browser = g_new(struct browser, 1);
    *browser = (struct browser){
        .dumps = dumps, .dump = dump, .search = g_strdup(search), .shown = g_ptr_array_new()};
    app_open_overlay(app, &browser->overlay, &ops);
    ask(browser, app);
}

void stacks_open(struct app *app)
{
    focus_leave_start(&app->focus, app->snapshot);
    open_browser(app, NULL, 0, "");
}

void thread_dumps_open(struct app *app)
{
    g_autoptr(GArray) dumps = dumps_list(app->snapshot, INT64_MIN, INT64_MAX);
    const struct dump_place *places = (const struct dump_place *)dumps->data;
    unsigned nearest = 0;
    for (unsigned i = 1; i < dumps->len; i++)
        if (ABS(places[i].ts - app->focus.cursor) < ABS(places[nearest].ts - app->focus.cursor))
            nearest = i;
    if (dumps->len > 0)
        open_browser(app, g_steal_pointer(&dumps), nearest, "");
    else
        app_say(app, ROLE_WARNING,
                "No thread dump%s. Record with jdk.ThreadDump#period=10s, or press %s.",
                app->indexer ? " yet" : "", with_keys("{stacks}"));
}

static void restore(struct app *app, GKeyFile *state)
{
    g_autofree char *search = g_key_file_get_string(state, VIEW_STATE, STATE_SEARCH, NULL);
    unsigned dump = 0;
    GArray *dumps = saved_dump(state, app->snapshot, &dump);
    open_browser(app, dumps, dump, search ?: "");
}

const struct cover stacks_cover = {"stacks", restore, stacks_tabulate};
